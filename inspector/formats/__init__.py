"""Chat formats: each lays a `Conversation` out as a prompt."""

"""OpenAI does not publish how it lays a conversation out. This layout was worked out from recorded bills."""

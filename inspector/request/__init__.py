"""Readers that turn each wire format into one `Conversation`."""

"""Logs: many requests, what they cost, and which content caused that."""

"""What every layer shares: errors, limits, notes, tracing and the conversation itself."""

"""A count with its working: sources, segments and notes."""

"""The stated limits on input."""

MAX_RATE = 1e6  # Dollars for a million tokens.
MAX_TEXT_BYTES = 4_000_000
MAX_BODY_BYTES = 32 * 1024 * 1024
MAX_NESTING = 128
MAX_CODE_ITEMS = 300_000  # Commas and lines in pasted code, whose parsers take far more memory than JSON's does.

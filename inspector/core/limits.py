"""The stated limits on input."""

MAX_RATE = 1e6  # Dollars for a million tokens.
MAX_TEXT_BYTES = 4_000_000
MAX_BODY_BYTES = 32 * 1024 * 1024
MAX_NESTING = 128
MAX_JSON_MARKS = 2_000_000  # Commas and opening brackets. No other thread runs while JSON is parsed.
MAX_VALUES = 1_000_000  # In a request, and again in the arguments that its calls give as strings.
LEVELS_PER_VALUE = 16  # A value counts again for each so many levels around it, since tracing keeps its whole path.
MAX_MESSAGES = 100_000
MAX_TOOLS = 10_000
MAX_QUALIFIED_NAME = 1_000  # Characters. Each function of a namespace repeats the namespace's name.
MAX_REPEATED = 4_000_000  # Characters of call names and tools that a format may write again for results.
MAX_LOOKUPS = 1_000_000  # References to deferred tools × tools. A template searches all the tools for each.
# The parsers of pasted code take far more time and memory than JSON's does.
MAX_CODE_ITEMS = 300_000  # Commas and lines.
MAX_CODE_TOKENS = 200_000  # Strings, words and signs.
# Of a log.
MAX_BAD_RECORDS = 100_000
MAX_HISTORY = 10_000  # Entries of a transcript that lead to one call. Each call repeats them all.

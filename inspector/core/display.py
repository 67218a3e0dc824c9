"""The user's text, made safe to show."""


def visible(text: str) -> str:
    """One line, with no escape sequence that a terminal would obey."""
    return "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in text)


def printable(text: object) -> str:
    """A short form of the user's text, safe to put in a one-line message."""
    return repr(str(text)[:200])[1:-1]

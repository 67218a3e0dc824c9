"""The user's text, made safe to show."""


def visible(text: str) -> str:
    """One line, with no escape sequence that a terminal would obey."""
    return "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in text)

"""The user's text, made safe to show."""

from collections.abc import Sequence


def visible(text: str) -> str:
    """One line, with no escape sequence that a terminal would obey."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in text)


def printable(text: object) -> str:
    """A short form of the user's text, safe to put in a one-line message."""
    return repr(str(text)[:200])[1:-1]


def some(items: Sequence[str], most: int = 3) -> str:
    """The first of `items`, and how many more there are."""
    shown = ", ".join(items[:most])
    return f"{shown} and {len(items) - most:,} more" if len(items) > most else shown


def several(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length] + "…"

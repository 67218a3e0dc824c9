"""What an unwrapper gives back."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

from inspector.core.display import printable
from inspector.core.errors import InputError, TooLargeError
from inspector.core.limits import MAX_BODY_BYTES
from inspector.request.usage import Billed


class Found(NamedTuple):
    value: Any
    wrappings: tuple[str, ...] = ()  # Innermost first.
    url: str = ""  # Where it was to be sent.
    billed: Billed | None = None  # By a response that came with it.

    def within(self, wrapping: str, url: str = "") -> "Found":
        return self._replace(wrappings=(*self.wrappings, wrapping), url=self.url or url)


class Unknown:
    """What only running the code would tell."""

    def __init__(self, source: str, line: int | None = None) -> None:
        self.source, self.line = source, line

    def error(self) -> InputError:
        place = f" on line {self.line}" if self.line else ""
        return InputError(
            f"The request needs the value of `{printable(self.source[:80])}`{place}, and nothing is run. "
            "Write the value out, or read the input as text."
        )


class UnreadableError(Exception):
    """The source is not in this language."""

    def __init__(self, line: int, column: int, reason: str) -> None:
        self.line, self.column, self.reason = line, column, reason


class Variables:
    """Those of pasted code. Each use is charged, because short code that reuses them can stand for a huge value."""

    def __init__(self, changed: Iterable[str | None]) -> None:
        self._changes = Counter(changed)
        self._values: dict[str, Any] = {}
        self._spent = 0

    def assign(self, name: str, value: Any, lines: range) -> "Expression":
        is_changed = self._changes[name] > 1
        self._values[name] = Unknown(name, lines[0]) if is_changed else value
        return Expression(value, lines, name, is_changed)

    def value(self, name: str, line: int) -> Any:
        value = self._values.get(name, Unknown(name, line))
        if isinstance(value, str | list | dict):
            self._spent += len(value) if isinstance(value, str) else 32 * len(value)
        if self._spent > 2 * MAX_BODY_BYTES:
            raise TooLargeError(f"With its variables written out, the code is over the limit by line {line}")
        return value


class Expression(NamedTuple):
    """A literal, an assignment or a call in pasted code."""

    value: Any  # For a call, its arguments by name.
    lines: range
    variable: str | None = None
    is_changed: bool = False  # The code changes that variable afterwards.
    callee: str | None = None
    url: str = ""


def joined(values: list[Any], line: int) -> Any:
    """`a + b + …`, of strings or of arrays."""
    if unknown := next((value for value in values if isinstance(value, Unknown)), None):
        return unknown
    if all(isinstance(value, str) for value in values):
        return "".join(values)
    if all(isinstance(value, list) for value in values):
        return [item for value in values for item in value]
    return Unknown("a sum", line)


def paired(text: str) -> str:
    """Join the surrogate pairs that escapes such as \\ud83d\\ude00 leave."""
    return text if text.isascii() else text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")

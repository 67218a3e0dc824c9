"""A file, cut into its records as it streams past: JSON Lines, or the arrays of a JSON document."""

import json
import re
from collections.abc import Iterator
from itertools import count
from typing import IO, Any

from inspector.analysis.logs.records import parsed
from inspector.core.errors import InputError, PlacedError
from inspector.core.json_values import LimitError, parse_prefix
from inspector.core.limits import MAX_BODY_BYTES, MAX_MESSAGES, MAX_NESTING
from inspector.request.signs import is_request

MAX_RECORD = 2 * MAX_BODY_BYTES  # Characters: a request and its response.
TOO_LARGE = f"This record is over the limit of {MAX_RECORD // 2**20} MiB, so the file was read no further"
# The fields that lead from the top of an export to its records.
HOLDERS = frozenset(
    {"log", "entries", "observations", "data", "requests", "interactions", "http_interactions"}
    | {"resourceSpans", "scopeSpans", "spans"}
)
_BLOCK = 2**20
_SPACE = re.compile(r"[\s,]*")


def records_in(value: Any, depth: int = 0) -> Iterator[Any]:
    """The records of a value that was parsed whole. An export may hold none, but an empty array alone is a bad one."""
    fields = value if isinstance(value, dict) and not HOLDERS.isdisjoint(value) else {}
    held = [field for key, field in fields.items() if _holds_records(key, _opener(field))]
    inner = value if isinstance(value, list) else [field for field in held if field != []]
    if (inner or held) and depth < MAX_NESTING and not _is_request(value):
        for item in inner:
            yield from records_in(item, depth + 1)
    else:
        yield value


def _is_request(value: Any) -> bool:
    """One that is too odd to tell is left for its reader to refuse."""
    try:
        return is_request(value)
    except (TypeError, RecursionError):
        return True


def _opener(value: Any) -> str:
    return "[" if isinstance(value, list) else "{" if isinstance(value, dict) else ""


def _holds_records(key: Any, opener: str) -> bool:
    return key in HOLDERS and opener == ("{" if key == "log" else "[")


def split(text: IO[str]) -> Iterator[tuple[int, str]]:
    """The line and the text of each record."""
    is_document = _is_document(text)
    text.seek(0)
    return _Document(text).records() if is_document else _lines(text)


def _is_document(text: IO[str]) -> bool:
    """Whether a value runs past its line, or is a long export on one line."""
    lines = (line for line in iter(lambda: text.readline(8 * _BLOCK), "") if not line.isspace())
    line = next(lines, "")
    if not re.match(r'\s*(?:\{\s*(?:"|\Z)|\[\s*(?:[\[{\]]|\Z))', line):
        return False
    if len(line) == 8 * _BLOCK or line.lstrip().startswith("["):
        return True
    try:
        parsed(line)
    except InputError:  # In JSON Lines whose first record is broken, the next one starts afresh.
        return line.rstrip().endswith("[") or not next(lines, "{").startswith("{")
    return False


def _lines(text: IO[str]) -> Iterator[tuple[int, str]]:
    for number in count(1):
        if not (line := text.readline(MAX_RECORD + 1)):
            return
        if len(line) > MAX_RECORD:
            raise PlacedError(TOO_LARGE, number)
        if not line.isspace():
            yield number, line.lstrip("\ufeff")  # Files that were joined keep their marks.


class _Gathered(list[str]):
    """The fields or the turns of the one record that starts on `line`."""

    def __init__(self, line: int) -> None:
        self.line, self.size = line, 0

    def add(self, source: str) -> None:
        self.append(source)
        self.size += len(source)
        if self.size > MAX_RECORD:
            raise PlacedError(TOO_LARGE, self.line)
        if len(self) > MAX_MESSAGES:
            problem = f"This record has over {MAX_MESSAGES:,} messages or fields, so the file was read no further"
            raise PlacedError(problem, self.line)


class _Document:
    """Walks down to the records, and holds only a few of them at a time."""

    def __init__(self, text: IO[str]) -> None:
        self.text, self.buffer, self.position, self.line = text, "", 0, 1

    def records(self) -> Iterator[tuple[int, str]]:
        while self.peek():
            yield from self.walk(0)

    def walk(self, depth: int) -> Iterator[tuple[int, str]]:
        opener = self.peek()
        if depth > MAX_NESTING:
            raise PlacedError(f"Nesting deeper than {MAX_NESTING} levels", self.line)
        if opener == "[":
            yield from self.array(depth)
        elif opener == "{":
            yield from self.object(depth)
        else:
            yield self.line, self.value()[1]

    def array(self, depth: int) -> Iterator[tuple[int, str]]:
        """An array of messages is one request."""
        line, turns = self.line, _Gathered(self.line)
        self.advance(1)
        while self.peek() != "]":
            if re.match(
                r'\{\s*"(?:resource|scope|scopeSpans|spans)"', self.buffer[self.position : self.position + 200]
            ):
                yield from self.walk(depth + 1)  # OpenTelemetry nests its arrays.
                continue
            start, (value, source) = self.line, self.value()
            if turns or (depth == 0 and _is_request([value])):
                turns.add(source)
            else:
                yield start, source
        self.advance(1)
        if turns:
            yield line, f"[{','.join(turns)}]"

    def object(self, depth: int) -> Iterator[tuple[int, str]]:
        """One that holds no records is a record itself."""
        line, fields, is_holder = self.line, _Gathered(self.line), False
        self.advance(1)
        while self.peek() != "}":
            key, source = self.value()
            if not isinstance(key, str) or self.peek() != ":":
                raise PlacedError("Invalid JSON: a key and a colon were expected", self.line)
            self.advance(1)
            if _holds_records(key, self.peek()):
                is_holder = True
                yield from self.walk(depth + 1)
            else:
                fields.add(f"{source}:{self.value()[1]}")
        self.advance(1)
        if not is_holder:
            yield line, f"{{{','.join(fields)}}}"

    def peek(self) -> str:
        """The next character that is no space or comma, or nothing at the end."""
        while True:
            space = _SPACE.match(self.buffer, self.position)
            self.advance(len(space[0]) if space else 0)
            if self.position < len(self.buffer) or not self.read_more():
                return self.buffer[self.position : self.position + 1]

    def value(self) -> tuple[Any, str]:
        while True:
            try:
                value, end = parse_prefix(self.buffer, self.position)
            except json.JSONDecodeError as error:
                may_be_cut = error.msg.startswith("Unterminated") or error.pos > len(self.buffer) - 20
                line = self.line + self.buffer.count("\n", self.position, error.pos)
                if isinstance(error, LimitError) or not (may_be_cut and self.read_more()):
                    problem = f"Invalid JSON: {error.msg.removesuffix(' at')}. The file was read no further."
                    raise PlacedError(problem, line) from None
                continue
            if end < len(self.buffer) or not self.read_more():  # A number may go on.
                source = self.buffer[self.position : end]
                self.advance(len(source))
                return value, source

    def advance(self, length: int) -> None:
        self.line += self.buffer.count("\n", self.position, self.position + length)
        self.position += length

    def read_more(self) -> bool:
        held = len(self.buffer) - self.position
        if held > MAX_RECORD:
            raise PlacedError(TOO_LARGE, self.line)
        if more := self.text.read(max(_BLOCK, held)):
            self.buffer, self.position = self.buffer[self.position :] + more, 0
        return bool(more)

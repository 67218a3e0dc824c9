"""Parsing and checking JSON, with errors that name the place."""

import json
import re
from collections.abc import Iterator
from typing import Any, NoReturn

from inspector.core.conversation import Json
from inspector.core.errors import FieldError, InputError, PlacedError, TooLargeError
from inspector.core.limits import LEVELS_PER_VALUE, MAX_JSON_MARKS, MAX_NESTING, MAX_TEXT_BYTES, MAX_VALUES
from inspector.core.paths import JsonPath, path_of

_TYPE_NAMES = {
    str: "a string",
    list: "an array",
    dict: "an object",
    bool: "a boolean",
    int: "a number",
    float: "a number",
    type(None): "null",
}
_SCALARS = (int, float, bool, type(None))
_WEIGHTS = [1 + (MAX_NESTING - left) // LEVELS_PER_VALUE for left in range(MAX_NESTING + 1)]  # By the levels left.
_STRING_OR_MARK = re.compile(r'"(?:[^"\\]++|\\.)*+"|[\[\]{}]|NaN|Infinity|[0-9]{4300,}|[0-9]+')
_TOO_MANY_MARKS = re.compile(rf'(?:(?:[^",\[{{]++|"(?:[^"\\]++|\\.)*+")*+[,\[{{]){{{MAX_JSON_MARKS + 1}}}+')


class LimitError(json.JSONDecodeError):
    """Well-formed, but past what JSON or we can hold."""


def _refuse(constant: str) -> NoReturn:
    raise ValueError(constant)


_DECODER = json.JSONDecoder(parse_constant=_refuse)


def parse_prefix(text: str, start: int = 0) -> tuple[Any, int]:
    """The JSON value at `start`, and where it ends. Every failure is a JSONDecodeError with a position."""
    try:
        return _DECODER.raw_decode(text, start)
    except json.JSONDecodeError:
        raise
    except (RecursionError, ValueError):
        raise _unplaced_failure(text, start) from None


def _unplaced_failure(text: str, start: int) -> json.JSONDecodeError:
    depth = 0
    for match in _STRING_OR_MARK.finditer(text, start):
        mark = match[0]
        depth += (mark in "[{") - (mark in "]}")
        if depth > MAX_NESTING:
            return LimitError(f"Nesting deeper than {MAX_NESTING} levels", text, match.start())
        if mark in ("NaN", "Infinity") or (len(mark) >= 4300 and mark.isdigit()):
            return LimitError(f"{mark[:20]} is not a number that JSON can hold", text, match.start())
    return json.JSONDecodeError("Unreadable value", text, start)


def check_marks(text: str) -> None:
    """Refuse, unparsed, a text with too many values. One that is short enough to count as plain text passes."""
    if len(text) > MAX_TEXT_BYTES and sum(map(text.count, ",[{")) > MAX_JSON_MARKS and _TOO_MANY_MARKS.match(text):
        raise TooLargeError(f"The input has over {MAX_JSON_MARKS:,} commas and opening brackets outside strings")


def parse_json(text: str) -> Any:
    check_marks(text)
    try:
        value, end = parse_prefix(text, len(text) - len(text.lstrip()))
        if rest := text[end:].lstrip():
            raise json.JSONDecodeError("Extra data", text, len(text) - len(rest))
    except json.JSONDecodeError as error:
        raise broken_json(error) from None
    return value


def broken_json(error: json.JSONDecodeError, advice: str = "") -> PlacedError:
    message = f"Invalid JSON at line {error.lineno}, column {error.colno}: {error.msg.removesuffix(' at')}"
    return PlacedError(f"{message}. {advice}" if advice else message, error.lineno, error.colno)


def decode(data: bytes) -> str:
    """Text from UTF-8, or from the UTF-16 or UTF-32 that its first bytes show."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise InputError(f"Not valid {error.encoding.upper()} at byte {error.start:,}. Save it as UTF-8.") from None


def optional(parent: Json, key: str, path: JsonPath, *types: type) -> Any:
    """A field of one of `types`. Null is the same as absent."""
    value = parent.get(key)
    return value if value is None or isinstance(value, types) else expect(value, path / key, *types)


def required(parent: Json, key: str, path: JsonPath, *types: type) -> Any:
    value = parent.get(key)
    if isinstance(value, types):
        return value
    if value is None:
        raise FieldError(f"{path + ': ' if path else ''}missing field `{key}`")
    return expect(value, path / key, *types)


def objects(parent: Json, key: str, path: JsonPath) -> Iterator[tuple[Json, JsonPath]]:
    """Each object of an optional array, with its path."""
    if items := optional(parent, key, path, list):
        array = path / key
        for index, item in enumerate(items):
            place = array / index
            yield item if isinstance(item, dict) else expect(item, place, dict), place


def expect(value: Any, path: str, *types: type) -> Any:
    if isinstance(value, types):
        return value
    wanted = " or ".join(dict.fromkeys(_TYPE_NAMES[kind] for kind in types))
    raise FieldError(f"{path}: expected {wanted}, not {_TYPE_NAMES.get(type(value), type(value).__name__)}")


def check(value: Any, path: str = "", room: int = MAX_VALUES) -> int:
    """Refuse deep nesting, half a surrogate pair, Python values that JSON does not have, and more than `room` values.

    Returns the room that is left.
    """
    try:
        return _check(value, MAX_NESTING, room)
    except _FlawError as flaw:
        problem, *keys = flaw.args
        place = path_of(*keys[::-1][:8])
        name = f"{path}.{place}" if path and place[:1] not in ("", "[") else path + place
        raise flaw.error(f"{name or 'request'}{'…' if len(keys) > 8 else ''}: {problem}") from None


class _FlawError(Exception):
    """The problem, then the keys that lead to it, innermost first."""

    error: type[InputError] = InputError


class NotJsonError(InputError):
    """A Python value that JSON does not have."""


class _ForeignFlawError(_FlawError):
    error = NotJsonError


class _SizeFlawError(_FlawError):
    error = TooLargeError


def _check(value: Any, levels: int, room: int) -> int:
    is_object = isinstance(value, dict)
    if not (is_object or isinstance(value, list)):
        _check_scalar(value)
        return room
    if not levels:
        raise _FlawError(f"nesting deeper than {MAX_NESTING} levels")
    room -= len(value) * _WEIGHTS[levels]
    if room < 0:
        raise _SizeFlawError(f"over the limit of {MAX_VALUES:,} values, where deeply nested ones count as several")
    key: Any = None
    try:
        for key, item in value.items() if is_object else enumerate(value):
            if is_object and not (type(key) is str and key.isascii()):
                if not isinstance(key, str):
                    raise _FlawError("an object's key must be a string")
                _check_scalar(key)
            if type(item) is not str:
                room = _check(item, levels - 1, room)
            elif not item.isascii():
                _check_scalar(item)
    except _FlawError as flaw:
        flaw.args += (key,)
        raise
    return room


def _check_scalar(value: Any) -> None:
    if isinstance(value, str):
        try:
            value.encode()
        except UnicodeEncodeError as error:
            half = ord(value[error.start])
            raise _FlawError(f"half a surrogate pair (U+{half:X}) at character {error.start:,}") from None
    elif not isinstance(value, _SCALARS):
        raise _ForeignFlawError(f"{type(value).__name__} is not a JSON value")

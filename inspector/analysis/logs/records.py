"""What a log's reader gives for each call, and the small readings that all formats share."""

import hashlib
import math
import re
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import msgspec
from msgspec import Struct

from inspector.core.conversation import Json
from inspector.core.errors import InputError, TooLargeError
from inspector.core.json_values import check_marks, parse_json
from inspector.core.limits import MAX_BAD_RECORDS
from inspector.request.usage import billed_in, written_in

_EVENT = re.compile(r"^[^{\n]*+\{.*", re.MULTILINE)
_MAX_TOKENS = 10**12  # Sums of such figures still fit in 64 bits.
_SECONDS_IN_RANGE = 8e9  # The year 2223. A larger number is in a finer unit.


class Bill(Struct, gc=False):
    input: int  # All of it, with what was read from a cache or written to one.
    cached: int | None = None
    written: int | None = None
    output: int | None = None
    written_long: int | None = None  # Of `written`, what is kept for an hour.

    def __post_init__(self) -> None:
        for figure in msgspec.structs.astuple(self):
            if figure is not None and (type(figure) is not int or not 0 <= figure <= _MAX_TOKENS):
                raise InputError("Its usage holds something that is no number of tokens")


class Record(Struct):
    """One call, as its log has it."""

    body: Json | None  # None where the log has only the usage.
    model: str | None = None
    time: float | None = None
    bill: Bill | None = None
    cost: float | None = None  # The log's own.
    called: tuple[str, ...] = ()  # The tools that its response calls.
    identity: str | None = None  # Records that share one are the same call,
    is_original: bool = False  # but for those that are known to be no copy.
    batch_id: str | None = None  # Joins a batch's request to its result.
    answers_last: bool = False  # It is a bare response, to the request in the record before it.
    thread: str | None = None  # A transcript says which. Other calls are linked by their content.
    is_training: bool = False
    remarks: tuple[str, ...] = ()  # What the log holds for this call that is not counted.


class Problem(Struct):
    file: str
    line: int
    message: str


def check_errors(number: int) -> None:
    if number > MAX_BAD_RECORDS:
        raise TooLargeError(f"Over {MAX_BAD_RECORDS:,} records of this log cannot be read. Keep only those of calls.")


def parsed(text: str) -> Any:
    """As `parse_json`, which is slower, and is left to explain what is wrong."""
    check_marks(text)
    try:
        return msgspec.json.decode(text)
    except UnicodeEncodeError:
        raise InputError("Not valid UTF-8. Save the file as UTF-8.") from None
    except (ValueError, RecursionError):
        return parse_json(text)


def unpacked(value: Any) -> Any:
    """Exports often hold JSON as a string."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        with suppress(InputError):
            return parsed(value)
    return value


def responses_in(value: Any) -> list[Any]:
    """A response, or the events of a stream."""
    value = unpacked(value)
    if isinstance(value, str):
        return [unpacked(line.removeprefix("data:")) for line in _EVENT.findall(value)]
    return value if isinstance(value, list) else [value]


def bill_in(*responses: Any) -> Bill | None:
    if (billed := billed_in(*responses)) is None:
        return None
    written, written_long = written_in(*responses)
    return Bill(billed.input, billed.cached, written, billed.output, written_long)


def tools_called_in(value: Any) -> tuple[str, ...]:
    """In a response of any format."""
    names, waiting = [], [value]
    for item in waiting:
        if isinstance(item, list):
            waiting += item
        elif isinstance(item, dict):
            is_call = item.get("type") in ("tool_use", "toolCall", "custom_tool_call", "tool_call")
            if (is_call or item.keys() & {"arguments", "args", "toolUseId"}) and isinstance(item.get("name"), str):
                names.append(item["name"])
            else:
                waiting += [inner for key, inner in item.items() if key not in ("tools", "logprobs")]
    return tuple(names)


def first(fields: Any, *keys: str) -> Any:
    """Of several spellings, the one that is there."""
    if isinstance(fields, dict):
        for key in keys:
            if fields.get(key) is not None:
                return fields[key]
    return None


def seconds(value: Any) -> float | None:
    """Since 1970, from ISO 8601 or from a number in any usual unit. A time with no zone is UTC."""
    if isinstance(value, str) and not value.isdecimal():
        try:
            moment = datetime.fromisoformat(value)
        except ValueError:
            return None
        number = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
        return number if 0 < number < _SECONDS_IN_RANGE else None
    if not isinstance(value, str | int | float) or not 0 < (number := float(value)) < math.inf:
        return None
    while number >= _SECONDS_IN_RANGE:
        number /= 1000
    return number


def amount(value: Any) -> float | None:
    """A cost. Tools write 0 where they know no price, so that is unknown."""
    return float(value) if type(value) in (int, float) and 0 < value < _MAX_TOKENS else None


def digest(value: Any) -> bytes:
    """Tells apart what Python holds equal: the order of keys, and 1 from 1.0."""
    data = value.encode(errors="replace") if isinstance(value, str) else spelled(value)
    return hashlib.sha1(data, usedforsecurity=False).digest()[:12]


def spelled(value: Any) -> bytes:
    """As compact JSON. Half a surrogate pair is left for the request's reader to name."""
    try:
        return msgspec.json.encode(value)
    except UnicodeEncodeError:
        return ascii(value).encode()

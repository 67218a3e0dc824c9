"""Which wire format a body is in, and reading it as that."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import combinations
from typing import Any

from inspector.core.conversation import Conversation, Json, Reading, Rules, Text
from inspector.core.display import printable
from inspector.core.errors import InputError, TextTooLongError
from inspector.core.json_values import NotJsonError, check, expect
from inspector.core.limits import MAX_TEXT_BYTES
from inspector.core.paths import JsonPath, Step, path_of
from inspector.request.objects import as_json
from inspector.request.reader import WireFormat
from inspector.request.sizes import check_sizes
from inspector.request.wires import WIRES

Value = str | Json | list[Any]
Steps = tuple[Step, ...]

_OWNERS = {"messages": WIRES["chat"]} | {mark: wire for wire in reversed(WIRES.values()) for mark in wire.marks}
_MARKS = frozenset(_OWNERS) - WIRES["tools"].marks  # MCP's tools are at home in any body.
_SIGNS = _OWNERS.keys() | {hint for wire in WIRES.values() for hint in wire.hints}


def read(value: Value, wire: str | None = None, rules: Rules = "hosted") -> Text | Conversation:
    """What there is to count in `value`. A string is text, and a list is a bare array of turns or tools."""
    if wire not in (None, *WIRES):
        raise InputError(f"Unknown wire format `{printable(wire)}`; use one of {', '.join(WIRES)}")
    content: Text | Conversation
    if isinstance(value, str):
        if wire not in (None, "text"):
            raise InputError("A str is always text. Give a request as a dict.")
        content = Text(value)
    else:
        body = _checked_body(value, wire)
        chosen = WIRES[wire or recognise(body)]
        content = chosen(rules).content(body)
        content.reading = reading_of(body, chosen.name)
    if isinstance(content, Text):
        _check_text(content.text)
    else:
        check_sizes(content)
    return content


def reading_of(value: Value, wire: str) -> Reading:
    is_text_field = wire == "text" and not isinstance(value, str)
    return Reading(wire, WIRES[wire].title, ("the field `text`",) if is_text_field else ())


def _checked_body(value: Any, wire: str | None) -> Json:
    if isinstance(value, dict | list):
        with suppress(NotJsonError):  # Converting would double the cost of the usual body, which needs none.
            check(body := as_body(value, wire))
            return body
    check(body := as_body(as_json(value), wire))
    return body


def as_body(value: Any, wire: str | None = None) -> Json:
    """`value` as an object. A bare array is the turns of `wire`, or of the format that its items show."""
    if isinstance(expect(value, "request", dict, list, str), dict):
        return dict(value)
    items = [item for item in value if isinstance(item, dict)]
    shown = (own for own in WIRES.values() if any(map(own.claims, items)))
    return {(WIRES[wire] if wire else next(shown, WIRES["chat"])).turns: value}


def recognise(body: Json) -> str:
    """The name of the format that reads all the marks of `body`."""
    holding = [wire for wire in WIRES.values() if wire.holds(body)]
    if not holding or holding[0].name in ("text", "tools"):
        return holding[0].name if holding else "chat"
    signs: dict[str, Steps] = {}
    for sign, steps in marks_in(body):
        signs.setdefault(sign, steps)
    if chosen := _fitting(tuple(wire.name for wire in holding), frozenset(signs)):
        return chosen.name
    raise _mixed({sign: steps for sign, steps in signs.items() if sign in _MARKS})


@lru_cache(maxsize=256)
def _fitting(holding: tuple[str, ...], signs: frozenset[str]) -> type[WireFormat] | None:
    marks = signs & _MARKS
    fitting = [WIRES[name] for name in holding if _reads(WIRES[name]) >= marks and name != "tools"]
    shown = [wire for wire in fitting if wire.marks & signs]
    hinted = [wire for wire in fitting if wire.hints & signs]
    if shown and not (hinted and issubclass(hinted[0], shown[0])):
        return shown[0]
    if hinted or (fitting and marks <= {"messages"}):
        return (hinted or fitting)[0]
    return None


def _reads(wire: type[WireFormat]) -> frozenset[str]:
    return wire.marks | wire.borrows


def _mixed(marks: dict[str, Steps]) -> InputError:
    def clash(one: str, other: str) -> bool:
        return other not in _reads(_OWNERS[one]) and one not in _reads(_OWNERS[other])

    pair = next((pair for pair in combinations(marks, 2) if clash(*pair)), [*marks][-2:])
    places = ", and ".join(f"{path_of(*marks[mark])} is {_OWNERS[mark].title}" for mark in pair)
    return InputError(f"The body mixes two formats: {places}. Remove one, or choose the format.")


def foreign_fields(body: Json, wire: str) -> Iterator[tuple[JsonPath, type[WireFormat]]]:
    """The fields of `body` that carry content and belong to another format than `wire`, each with that format."""
    own = _reads(WIRES[wire])
    return ((path_of(*steps), _OWNERS[mark]) for mark, steps in marks_in(body) if mark in _OWNERS and mark not in own)


def marks_in(body: Json) -> list[tuple[str, Steps]]:
    """What sets a format apart, and where.

    A sign is spelled `FIELD`, `tool.FIELD`, `message.FIELD`, `block=TYPE` or, for a block with no type, `block.FIELD`.
    """
    found: list[tuple[str, Steps]] = [(key, (key,)) for key, value in body.items() if value or value is False]
    if body.get("system") == []:
        found.append(("system=[]", ("system",)))
    for index, tool in _items(body, "tools"):
        for key, value in tool.items():
            if value is not None and key not in ("type", "name", "description"):
                found.append((f"tool.{key}", ("tools", index, key)))
    for index, message in _items(body, "messages"):
        for key, value in message.items():
            if value and key not in ("role", "content"):
                found.append((f"message.{key}", ("messages", index, key)))
        if type(message.get("content")) is str:
            continue
        for position, block in _items(message, "content"):
            sign = f"block={block['type']}" if "type" in block else f"block.{next(iter(block), '')}"
            found.append((sign, ("messages", index, "content", position)))
    return [(sign, steps) for sign, steps in found if sign in _SIGNS]


def _items(parent: Json, key: str) -> list[tuple[int, Json]]:
    """The objects of an array. Whatever is malformed is left for the reader to report."""
    items = parent.get(key)
    return [(index, item) for index, item in enumerate(items) if isinstance(item, dict)] if type(items) is list else []


def _check_text(text: str) -> None:
    try:
        size = len(text) if text.isascii() else len(text.encode())
    except UnicodeEncodeError:
        check(text, "text")
        raise
    if size > MAX_TEXT_BYTES:
        raise TextTooLongError(f"text too long: {size:,} bytes of UTF-8, and the limit is {MAX_TEXT_BYTES:,}")

"""Which wire format a body is in, and reading it as that."""

from collections.abc import Iterator
from typing import Any

from inspector.core.conversation import Conversation, Json
from inspector.core.errors import InputError, TooLargeError
from inspector.core.json_values import check, expect, required
from inspector.core.limits import MAX_TEXT_BYTES
from inspector.core.paths import ROOT, JsonPath, Step, path_of
from inspector.request.wires import WIRES

Input = str | Json | list[Any]

WIRE_NAMES = {"text": "Text"} | {name: wire.title for name, wire in WIRES.items()}
_OWNERS = {mark: wire.name for wire in reversed(WIRES.values()) for mark in wire.marks}


def read(value: Input, wire: str | None = None) -> str | Conversation:
    """The text or the conversation to count. A string is text, and a list is a bare `messages` array."""
    if wire not in (None, *WIRE_NAMES):
        raise InputError(f"Unknown wire format `{wire}`; use one of {', '.join(WIRE_NAMES)}")
    if isinstance(value, str):
        if wire not in (None, "text"):
            raise InputError("A str is always text. Give a request as a dict.")
        return _read_text(value)
    body = as_body(value, wire)
    check(body)
    chosen = wire or recognise(body)
    if chosen == "text":
        return _read_text(required(body, "text", ROOT, str))
    reader = WIRES[chosen]()
    reader.read(body)
    conversation = reader.conversation
    if wire:
        noted = {note.path for note in conversation.notes}
        for path, owner in foreign_fields(body, wire):
            if path not in noted:
                reader.skip(path, f"this field of {WIRE_NAMES[owner]}, in a body read as {WIRE_NAMES[wire]},")
    if not conversation.messages:
        skipped = f" ({conversation.notes[0]})" if conversation.notes else ""
        raise InputError(f"No messages are left to count: a message needs content or a tool call{skipped}")
    return conversation


def as_body(value: Any, wire: str | None = None) -> Json:
    """`value` as an object. A bare array is the turns of `wire`."""
    if isinstance(expect(value, "request", dict, list, str), dict):
        return dict(value)
    return {WIRES.get(wire or "", WIRES["chat"]).turns: value}


def recognise(body: Json) -> str:
    """The name of the format that reads all the marks of `body`."""
    if isinstance(body.get("text"), str):
        return "text"
    candidates = [wire for wire in WIRES.values() if any(body.get(key) is not None for key in wire.fields)]
    if len(candidates) < 2:
        return candidates[0].name if candidates else "chat"
    found = dict(reversed([*marks_in(body)]))
    marks = found.keys() & _OWNERS.keys()
    if fitting := [wire for wire in candidates if marks <= wire.marks]:
        return next((wire for wire in fitting if wire.hints & found.keys() and not marks), fitting[0]).name
    first = next(mark for mark in reversed(found) if mark in marks)
    other = next(mark for mark in reversed(found) if mark in marks - WIRES[_OWNERS[first]].marks)
    one, two = (f"{path_of(*found[mark])} is {WIRE_NAMES[_OWNERS[mark]]}" for mark in (first, other))
    raise InputError(f"The body mixes two formats: {one}, and {two}. Remove one, or choose the format.")


def foreign_fields(body: Json, wire: str) -> list[tuple[JsonPath, str]]:
    """The fields that carry content and belong to another format. Read as `wire`, they would vanish."""
    own = WIRES[wire]
    if own.turns != "messages":
        return [(ROOT / key, _OWNERS.get(key, "chat")) for key in ("messages", "system") if body.get(key)]
    foreign = _OWNERS.keys() - own.marks
    return [(path_of(*steps), _OWNERS[mark]) for mark, steps in marks_in(body) if mark in foreign]


def marks_in(body: Json) -> Iterator[tuple[str, tuple[Step, ...]]]:
    """What could set a format apart, and where: `FIELD`, `tool.FIELD`, `message.FIELD` and `block=TYPE`."""
    yield from ((key, (key,)) for key, value in body.items() if value)
    for index, tool in _items(body, "tools"):
        yield from ((f"tool.{key}", ("tools", index)) for key, value in tool.items() if value is not None)
    for index, message in _items(body, "messages"):
        for key, value in message.items():
            if value and key not in ("role", "content"):
                yield f"message.{key}", ("messages", index, key)
        for position, block in _items(message, "content"):
            yield f"block={block.get('type')}", ("messages", index, "content", position)


def _items(parent: Json, key: str) -> list[tuple[int, Json]]:
    """The objects of an array. Whatever is malformed is left for the reader to report."""
    items = parent.get(key)
    return [(index, item) for index, item in enumerate(items) if isinstance(item, dict)] if type(items) is list else []


def _read_text(text: str) -> str:
    try:
        size = len(text) if text.isascii() else len(text.encode())
    except UnicodeEncodeError:
        check(text, "text")
        raise
    if size > MAX_TEXT_BYTES:
        raise TooLargeError(f"text too long: {size:,} bytes of UTF-8, and the limit is {MAX_TEXT_BYTES:,}")
    return text

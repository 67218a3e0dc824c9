"""Which wire format a body is in, and reading it as that."""

from collections.abc import Iterator
from typing import Any, Literal

from inspector.core.conversation import Conversation, Json
from inspector.core.errors import InputError, TooLargeError
from inspector.core.json_values import check, expect, required
from inspector.core.limits import MAX_TEXT_BYTES
from inspector.core.paths import ROOT, JsonPath, path_of
from inspector.request.chat import ChatReader
from inspector.request.messages import MessagesReader
from inspector.request.responses import ResponsesReader

Wire = Literal["text", "chat", "messages", "responses"]
Input = str | Json | list[Any]

WIRE_NAMES: dict[Wire, str] = {
    "text": "Text",
    "chat": "Chat Completions",
    "messages": "Anthropic Messages",
    "responses": "OpenAI Responses",
}
_READERS = {"chat": ChatReader, "messages": MessagesReader, "responses": ResponsesReader}
_BLOCK_MARKS: dict[str, Wire] = {
    "tool_use": "messages",
    "tool_result": "messages",
    "image": "messages",
    "image_url": "chat",
}
# Only Anthropic defines these, but no format counts them, so they are no error beside Chat Completions' marks.
_ANTHROPIC_BLOCKS = ("thinking", "redacted_thinking", "document")


def read(value: Input, wire: Wire | None = None) -> str | Conversation:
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
    reader = _READERS[chosen]()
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


def as_body(value: Any, wire: Wire | None = None) -> Json:
    if isinstance(expect(value, "request", dict, list, str), dict):
        return dict(value)
    return {"input" if wire == "responses" else "messages": value}


def recognise(body: Json) -> Wire:
    if isinstance(body.get("text"), str):
        return "text"
    if body.get("messages") is None and any(body.get(key) is not None for key in ("input", "instructions")):
        return "responses"
    first = {owner: path for path, owner in reversed([*_marks(body)])}
    if "chat" in first and "messages" in first:
        raise InputError(
            f"The body mixes two formats: {first['messages']} is {WIRE_NAMES['messages']}, and {first['chat']} is "
            f"{WIRE_NAMES['chat']}. Remove one, or choose the format."
        )
    if "chat" in first:
        return "chat"
    blocks = (block for message, _ in _items(body, "messages") for block, _ in _items(message, "content"))
    return "messages" if first or any(block.get("type") in _ANTHROPIC_BLOCKS for block in blocks) else "chat"


def foreign_fields(body: Json, wire: Wire) -> list[tuple[JsonPath, Wire]]:
    """The fields that carry content and belong to another format. Read as `wire`, they would vanish."""
    if wire == "responses":
        return [
            (ROOT / key, "chat" if key == "messages" else "messages") for key in ("messages", "system") if body.get(key)
        ]
    return [(path, owner) for path, owner in _marks(body) if owner != wire]


def _marks(body: Json) -> Iterator[tuple[JsonPath, Wire]]:
    if body.get("system"):
        yield ROOT / "system", "messages"
    if body.get("functions"):
        yield ROOT / "functions", "chat"
    for tool, index in _items(body, "tools"):
        if tool.get("input_schema") is not None:
            yield path_of("tools", index), "messages"
        elif tool.get("function") is not None:
            yield path_of("tools", index), "chat"
    for message, index in _items(body, "messages"):
        if len(message) > 2 or "content" not in message:
            for key in ("tool_calls", "function_call", "tool_call_id", "reasoning_content", "reasoning", "tools"):
                if message.get(key):
                    yield path_of("messages", index, key), "chat"
        for block, position in _items(message, "content"):
            if isinstance(kind := block.get("type"), str) and (owner := _BLOCK_MARKS.get(kind)):
                yield path_of("messages", index, "content", position), owner


def _items(parent: Json, key: str) -> list[tuple[Json, int]]:
    """The objects of an array. Whatever is malformed is left for the reader to report."""
    items = parent.get(key)
    return [(item, index) for index, item in enumerate(items) if isinstance(item, dict)] if type(items) is list else []


def _read_text(text: str) -> str:
    try:
        size = len(text) if text.isascii() else len(text.encode())
    except UnicodeEncodeError:
        check(text, "text")
        raise
    if size > MAX_TEXT_BYTES:
        raise TooLargeError(f"text too long: {size:,} bytes of UTF-8, and the limit is {MAX_TEXT_BYTES:,}")
    return text

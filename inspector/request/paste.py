"""What people paste, upload or pass: text, or a request in any wrapping."""

import os
import re
from dataclasses import dataclass, replace
from typing import Any

from inspector.core.conversation import Conversation, Reading, Rules, Text
from inspector.core.display import printable
from inspector.core.errors import InputError, TooLargeError
from inspector.core.json_values import decode
from inspector.core.limits import MAX_BODY_BYTES
from inspector.core.notes import Note
from inspector.request import binary
from inspector.request.leftovers import SETTINGS, holds_text
from inspector.request.recognise import Value, as_body, foreign_fields, read, reading_of, recognise
from inspector.request.signs import first_turn_or_tool
from inspector.request.usage import Billed
from inspector.request.wires import WIRES
from inspector.request.wrappings import unwrap


@dataclass(frozen=True, eq=False)
class Paste:
    """It equals only itself: bodies that differ in key order, or in 1 and 1.0, are equal to Python."""

    value: Value
    wire: str | None  # None if the value's own marks are still to decide.
    model: str | None = None  # The body's own.
    wrappings: tuple[str, ...] = ()
    notes: tuple[Note, ...] = ()
    billed: Billed | None = None  # By a response that was pasted with the request.

    @property
    def reading(self) -> Reading:
        return self._wrapped(reading_of(self.value, self.wire or "text"))

    def read(self, rules: Rules = "hosted") -> Text | Conversation:
        content = read(self.value, self.wire, rules)
        content.notes += self.notes
        content.reading = self._wrapped(content.reading)
        content.model = self.model
        return content

    def _wrapped(self, reading: Reading) -> Reading:
        return reading._replace(wrappings=(*reading.wrappings, *self.wrappings))


Input = Value | tuple[Any, ...] | os.PathLike[str] | Paste


def as_paste(input: Input, wire: str | None = None) -> Paste:
    """What a program passes. A str is text, and a path is read as the command line reads a file."""
    if isinstance(input, Paste):
        return input if wire is None else replace(input, wire=wire)
    if isinstance(input, os.PathLike):
        return read_file(input, wire or "auto")
    if isinstance(input, dict) and wire is None:
        _refuse_other_json(input)
    return Paste([*input] if isinstance(input, tuple) else input, wire, _own_model(input))


def read_file(path: str | os.PathLike[str], read_as: str = "auto") -> Paste:
    try:
        with open(path, "rb") as file:
            data = file.read(MAX_BODY_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}") from None
    return read_paste(text_of(data), read_as)


def text_of(data: bytes) -> str:
    """The text of a file. One that is not text is refused by name."""
    check_size(len(data))
    try:
        text = decode(data)
    except InputError:
        binary.refuse_known(data)
        raise
    if b"\0" in data[:8192] and not data.startswith((b"\xff\xfe", b"\xfe\xff")):
        binary.refuse_known(data)
    return text


def read_paste(text: str, read_as: str = "auto") -> Paste:
    """Recognise a request, or take the text exactly as it is. `read_as` is `auto`, `request` or a wire format."""
    check_size(len(text) if text.isascii() else len(text.encode(errors="replace")))
    if read_as == "text":
        return Paste(text, "text")
    binary.refuse_pasted(text)
    found = unwrap(text, insist=read_as != "auto")
    if found is None:
        return Paste(text, "text", notes=offer_of_request(text, "read it as a request"))
    if not isinstance(found.value, dict | list):
        raise InputError("A request must be a JSON object, or an array of messages")
    wire = _wire_of(as_body(found.value), found.url) if read_as in ("auto", "request") else read_as
    return Paste(
        found.value, wire, _own_model(found.value) or model_in(found.url), found.wrappings, billed=found.billed
    )


def offer_of_request(text: str, how: str) -> tuple[Note, ...]:
    """A note for a text that seems to hold a request."""
    if (place := first_turn_or_tool(text)) is None:
        return ()
    line = text.count("\n", 0, place) + 1
    return (
        Note(
            "reading",
            None,
            f"Counted as text, but line {line:,} looks like part of a request. To count only that, {how}.",
        ),
    )


def check_size(size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise TooLargeError(f"The input is over the limit of {MAX_BODY_BYTES // 2**20} MiB")


def _wire_of(body: dict[str, Any], url: str) -> str:
    """The address settles what the marks leave open."""
    for wire in WIRES.values():
        if wire.url and re.search(wire.url, url) and wire.holds(body) and not any(foreign_fields(body, wire.name)):
            return wire.name
    return recognise(body)


def _own_model(value: Any) -> str | None:
    name = value.get("model", value.get("modelId")) if isinstance(value, dict) else None
    return name if isinstance(name, str) else None


def model_in(url: str) -> str | None:
    """Gemini and Bedrock name it in the address."""
    match = re.search(r"/models/([\w.-]+):|/model/([\w.:%-]+)/", url)
    return match and (match[1] or match[2])


def _refuse_other_json(body: dict[str, Any]) -> None:
    """`count` has no notes, so it must not count one field of a record as if that were all."""
    if isinstance(body.get("text"), str) and not body.keys() & {"model", "messages"}:
        for key, value in body.items():
            if key != "text" and key not in SETTINGS and holds_text(value):
                raise InputError(
                    f"This dict is no request: it has `{printable(key)}` beside `text`. "
                    'Give it as a str to count all of it, or pass wire="text" to count that field.'
                )

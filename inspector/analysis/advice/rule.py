"""What a rule of advice is, and what the rules share."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from inspector.analysis.excerpts import Excerpt, excerpt
from inspector.analysis.subject import Subject
from inspector.core.conversation import Json
from inspector.core.errors import InputError
from inspector.core.json_values import parse_json
from inspector.core.paths import JsonPath
from inspector.request.edits import Edit, place_of, value_at
from inspector.request.tools import places_in


class Finding(NamedTuple):
    path: JsonPath
    edits: list[Edit]
    old: str
    new: str
    at_risk: int = 0

    @property
    def size(self) -> int:
        """It only decides which findings are counted alone, and is never shown."""
        return len(self.old) - len(self.new)

    @property
    def preview(self) -> Excerpt:
        return excerpt(self.old, self.new)


class Rule(NamedTuple):
    reason: str
    find: Callable[[Subject], Iterable[Finding]]
    lossless: bool = False


def rewriting(subject: Subject, source: JsonPath, text: str, change: Callable[[str], str]) -> Iterator[Finding]:
    """A finding if `change` alters the `text` of a `source`, and that stands in the request as a string."""
    if (new := change(text)) != text and (place := place_of(text, subject.body, source)):
        yield Finding(source, [Edit(place, change)], text, new)


def json_texts(subject: Subject) -> Iterator[tuple[JsonPath, str]]:
    """The results and arguments that are a string of JSON."""
    for message in subject.conversation.messages:
        yield from ((call.path, call.raw) for call in message.calls if call.raw and call.arguments)
        if message.role == "tool":
            yield from ((part.path, part.text) for part in message.parts if is_json(part.text))


def is_json(text: str) -> bool:
    try:
        return text.lstrip().startswith(("{", "[")) and parse_json(text) is not None
    except InputError:
        return False


class Definition(NamedTuple):
    path: JsonPath
    function: JsonPath
    schema: JsonPath | None


def definitions(subject: Subject) -> Iterator[Definition]:
    for tool in subject.conversation.tools:
        yield Definition(tool.path, *places_in(value_at(subject.body, tool.path), tool.path))


def schemas_in(schema: Any, path: JsonPath) -> Iterator[tuple[Json, JsonPath]]:
    """A schema and each one inside it. Values, such as a `default`, are no schemas."""
    if not isinstance(schema, dict):
        return
    yield schema, path
    for key, value in schema.items():
        if key in ("properties", "$defs", "definitions") and isinstance(value, dict):
            inner = [(item, path / key / name) for name, item in value.items()]
        elif key in ("anyOf", "oneOf", "allOf", "prefixItems") and isinstance(value, list):
            inner = [(item, path / key / index) for index, item in enumerate(value)]
        else:
            inner = [(value, path / key)] if key in ("items", "additionalProperties") else []
        for item, place in inner:
            yield from schemas_in(item, place)

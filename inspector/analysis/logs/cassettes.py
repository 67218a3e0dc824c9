"""A YAML cassette, one interaction at a time."""

import re
from collections.abc import Iterator
from typing import IO, Any

import yaml

from inspector.analysis.logs.splitting import HOLDERS, MAX_RECORD, TOO_LARGE
from inspector.core.errors import PlacedError
from inspector.core.limits import MAX_NESTING

START = re.compile(r"^(?:http_)?interactions:\s+[-\[]", re.MULTILINE)
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_TYPED = {f"tag:yaml.org,2002:{name}" for name in ("null", "bool", "int", "float", "binary")}
_SMALLEST_VALUE = 32  # What a value weighs beside its text, so that aliases cannot stand for millions of them.


def interactions(text: IO[str]) -> Iterator[tuple[int, Any]]:
    """The line and the value of each."""
    cassette = _Cassette(text)
    try:
        yield from cassette.interactions()
    except (yaml.YAMLError, ValueError, TypeError, KeyError) as error:
        if isinstance(error, PlacedError):
            raise
        mark = getattr(error, "problem_mark", None)  # The whole message would quote the line, which may be a header.
        problem = getattr(error, "problem", None) or "a value cannot be read"
        raise PlacedError(f"Invalid YAML: {problem}", mark.line + 1 if mark else cassette.line) from None


class _Cassette:
    def __init__(self, text: IO[str]) -> None:
        self.loader: Any = _LOADER(text)
        self.anchors: dict[str, tuple[Any, int]] = {}
        self.line, self.size = 1, 0

    def interactions(self) -> Iterator[tuple[int, Any]]:
        loader = self.loader
        while event := loader.get_event():
            if getattr(event, "value", None) in HOLDERS and loader.check_event(yaml.SequenceStartEvent):
                loader.get_event()
                while not loader.check_event(yaml.SequenceEndEvent):
                    self.line, self.size = loader.peek_event().start_mark.line + 1, 0
                    yield self.line, self.value(0)

    def value(self, depth: int) -> Any:
        event, before = self.loader.get_event(), self.size
        if depth > MAX_NESTING:
            raise PlacedError(f"Nesting deeper than {MAX_NESTING} levels", self.line)
        if isinstance(event, yaml.AliasEvent):
            value, size = self.anchors[event.anchor or ""]
            self.grow(size)
            return value
        self.grow(_SMALLEST_VALUE + len(getattr(event, "value", "")))
        if isinstance(event, yaml.ScalarEvent):
            value = self.scalar(event)
        else:
            items = []
            while not self.loader.check_event(yaml.SequenceEndEvent, yaml.MappingEndEvent):
                items.append(self.value(depth + 1))
            self.loader.get_event()
            is_list = isinstance(event, yaml.SequenceStartEvent)
            value = items if is_list else dict(zip(map(str, items[::2]), items[1::2], strict=True))
        if event.anchor:
            self.anchors[event.anchor] = value, self.size - before
        return value

    def scalar(self, event: yaml.ScalarEvent) -> Any:
        """Any other tag gives its text: a date stays as it was sent, and no object is built."""
        tag = event.tag or self.loader.resolve(yaml.ScalarNode, event.value, event.implicit)
        tag = "tag:yaml.org,2002:binary" if tag == "!binary" else tag
        if tag not in _TYPED:
            return event.value
        return self.loader.yaml_constructors[tag](self.loader, yaml.ScalarNode(tag, event.value))

    def grow(self, size: int) -> None:
        self.size += size
        if self.size > MAX_RECORD:
            raise PlacedError(TOO_LARGE, self.line)

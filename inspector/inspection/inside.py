"""Inside a tool: the tokens of its description and of each parameter, and likewise of a call's arguments."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from inspector.core.paths import JsonPath
from inspector.core.tracing import KEY, Label, Span
from inspector.inspection.result import Inspection
from inspector.inspection.segments import Segment

Keys = tuple[Any, ...]
Range = tuple[int, int, Keys]

# Each of these names a share of a tool's or a call's tokens.
NAME, DESCRIPTION, MARKUP = "name", "description", "markup"
PARAMETER_DESCRIPTION, ENUM, SCHEMA, ARGUMENT = "parameter description", "enum", "parameter name and type", "argument"
_STRING = r""""(?:[^"\\]++|\\.)*+"|'(?:[^'\\]++|\\.)*+'"""  # Some templates print Python's repr.
_JSON_PIECE = re.compile(rf"""(?P<key>{_STRING})\s*+:|{_STRING}|[\[\]{{}}]|[^\s,:\[\]{{}}]++""")


class Piece(NamedTuple):
    path: JsonPath  # Of the definition or the call.
    kind: str
    tool: str
    parameter: str | None
    part: str
    tokens: int


def inside(inspection: Inspection) -> list[Piece]:
    """The pieces of each definition and call. They add up to its segments' tokens."""
    sizes: Counter[tuple[JsonPath, str, str, str | None, str]] = Counter()
    starts, offset, byte = [start for start, _, _ in inspection.spans], 0, 0
    for segment in inspection.segments:
        end = offset + len(segment.text)
        if segment.path and segment.kind in ("tool_definition", "tool_call"):
            spans = inspection.spans[bisect_left(starts, offset) : bisect_left(starts, end)]
            ranges = [each for span in spans if span[2][0] == segment.path for each in _fields(span, inspection.prompt)]
            for keys, tokens in _tokens(
                segment, [(a - offset, b - offset, keys) for a, b, keys in ranges], byte, inspection
            ):
                sizes[segment.path, segment.kind, segment.tool or "", *_classified(segment.kind, keys)] += tokens
        offset, byte = end, byte + len(segment.text.encode())
    return [Piece(*place, tokens) for place, tokens in sizes.items() if tokens]


def shares(pieces: list[Piece], kind: str = "tool_definition") -> list[tuple[str, int]]:
    """The tokens of each part, over all tools, the largest first."""
    sizes: Counter[str] = Counter()
    for piece in pieces:
        if piece.kind == kind:
            sizes[piece.part] += piece.tokens
    return sizes.most_common()


def _fields(span: Span, prompt: str) -> Iterator[Range]:
    """A span is one field, or a whole object that the format wrote as JSON, which is then read for its fields.

    A field has its key and its quotes, since they go when it goes.
    """
    start, end, label = span
    if not prompt.startswith(("{", "["), start) or _is_text(label):
        yield start, end, tuple(key for key in label[1:] if key is not KEY)
        return
    keys = [*label[1:]]
    depths: list[int] = []
    for piece in _JSON_PIECE.finditer(prompt, start, end):
        if piece["key"] and depths:
            keys[depths[-1] :] = [piece["key"][1:-1]]
            yield *piece.span(), tuple(keys)
        elif piece[0] in "{[":
            depths.append(len(keys))
        elif piece[0] in "}]":
            del keys[depths.pop() if depths else 0 :]
        else:
            yield *piece.span(), tuple(keys)


def _is_text(label: Label) -> bool:
    return bool(label[-1] == "description" and label[-2] != "properties")


def _tokens(
    segment: Segment, ranges: list[Range], first_byte: int, inspection: Inspection
) -> Iterator[tuple[Keys, int]]:
    """A token belongs to the first field that it reaches into, and otherwise to the markup."""
    own = slice(segment.first_token, segment.first_token + segment.tokens)
    starts, ends = inspection.boundaries.starts[own] - first_byte, inspection.boundaries.ends[own] - first_byte
    edges = np.array([edge for start, end, _ in ranges for edge in (start, end)], np.int64)
    if not segment.text.isascii():
        data = np.frombuffer(segment.text.encode() + b" ", np.uint8)
        edges = np.flatnonzero(data & 0xC0 != 0x80)[edges.clip(0, len(segment.text))]
    firsts, lasts = np.searchsorted(ends, edges[::2], "right"), np.searchsorted(starts, edges[1::2], "left")
    taken = given = 0
    for (_, _, keys), first, last in zip(ranges, firsts.tolist(), lasts.tolist(), strict=True):
        tokens = max(0, last - max(first, taken))
        taken, given = max(taken, last), given + tokens
        yield keys, tokens
    yield (), segment.tokens - given


def _classified(kind: str, keys: Keys) -> tuple[str | None, str]:
    """The parameter that a field is of, and which part it is."""
    if keys[:1] == ("function",):
        keys = keys[1:]
    if keys in (("name",), ("description",)):
        return None, NAME if keys == ("name",) else DESCRIPTION
    if kind == "tool_call":
        name = keys[1] if len(keys) > 1 and keys[0] == "arguments" else None
        return name, ARGUMENT if keys[:1] == ("arguments",) else MARKUP
    if len(keys) < 3 or keys[0] != "parameters" or keys[1] not in ("properties", "$defs"):
        return None, MARKUP
    *_, holder, last = keys
    if last == "description" and holder != "properties":
        return keys[2], PARAMETER_DESCRIPTION
    return keys[2], ENUM if "enum" in keys[3:] else SCHEMA

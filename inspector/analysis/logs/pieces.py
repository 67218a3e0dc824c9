"""A request as the report sees it: its pieces, each with its tokens, and the tokens in order."""

import zlib
from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np
from msgspec import Struct

from inspector.analysis.logs.records import digest
from inspector.core.conversation import Conversation, Source, Text
from inspector.core.notes import Note
from inspector.core.paths import JsonPath
from inspector.inspection.result import Inspection
from inspector.inspection.segments import OVERHEAD
from inspector.vocabulary.vocabulary import Ids

# `template` also holds the opener of the reply, and any tokens that are not published.
KINDS = (
    *("system", "tool_definition", "user", "assistant", "reasoning", "tool_call", "tool_result", "image", "text"),
    *("untraced", "template"),
)
TOKEN = np.dtype(np.int32)
UNPUBLISHED = -1
HEAD = -1  # The turn of whatever stands outside the array of turns.
EXCERPT = 120
_LOSSES = ("dropped", "uncounted", "untraced")


class Piece(Struct, array_like=True, gc=False):
    """A source of the request, or an image."""

    path: str
    kind: str
    turn: int
    digest: bytes
    excerpt: str
    tool: str | None = None  # The one that it defines, calls or is the result of.
    tokens: int = 0


class Loss(Struct, array_like=True, gc=False):
    """Content that a count leaves out, where that first happens."""

    path: str
    gist: str
    turn: int


class Run(Struct, array_like=True):
    """A request, which earlier ones that it only adds to can share."""

    pieces: list[Piece]  # By turn, so that an earlier request has the first of them.
    tokens: bytes = b""  # An image is a negative number, once for each of its tokens.


class Count(Struct, array_like=True, gc=False):
    total: int
    kinds: tuple[int, ...]  # By `KINDS`.
    shared: int  # Its tokens up to the end of its last piece, which are those of its run.
    ending: bytes  # The tokens after that.
    losses: tuple[Loss, ...] = ()


def turn_of(path: str | None) -> int:
    steps = path.steps if isinstance(path, JsonPath) else ()
    is_turn = len(steps) > 1 and steps[0] in ("messages", "input", "contents")
    return steps[1] if is_turn and isinstance(steps[1], int) else HEAD


def pieces_of(content: Text | Conversation) -> list[Piece]:
    """With no tokens yet: a call that cannot be counted has them too."""
    if isinstance(content, Text):
        return [Piece(str(content.path or "text"), "text", 0, digest(content.text), content.text[:EXCERPT])]
    tools = content.tool_names()
    pieces = [_piece(source, tools.get(source.path)) for source in content.sources()]
    for image in content.images:
        pieces.append(
            Piece(str(image.path), "image", turn_of(image.path), digest(image.url), "", tools.get(image.path))
        )
    return sorted(pieces, key=lambda piece: piece.turn)


def _piece(source: Source, tool: str | None) -> Piece:
    value = source.value
    excerpt = value[:EXCERPT] if isinstance(value, str) else tool or ""
    return Piece(str(source.path), source.kind, turn_of(source.path), digest(value), excerpt, tool)


def counted(inspection: Inspection, pieces: list[Piece]) -> tuple[Run, Count]:
    """The plain way, which every short cut must equal. It fills in the tokens of `pieces`."""
    by_path, by_kind = Counter[str](), Counter[str]()
    shared = position = 0
    for segment in inspection.segments:
        position += segment.tokens
        by_kind["template" if segment.kind in OVERHEAD else segment.kind] += segment.tokens
        if segment.kind not in OVERHEAD:
            by_path[segment.path or segment.kind] += segment.tokens
            shared = position
    for piece in pieces:
        piece.tokens = by_path.pop(piece.path, 0)
    tokens = _sequence(inspection, shared).astype(TOKEN)
    ending = tokens[shared:].tobytes()
    count = Count(inspection.total, tuple(by_kind[kind] for kind in KINDS), shared, ending, losses_in(inspection.notes))
    return Run(pieces, tokens[:shared].tobytes()), count


def _sequence(inspection: Inspection, shared: int) -> Ids:
    urls: dict[str | None, str] = {image.path: image.url for image in inspection.images}
    places, symbols, position = list[int](), list[int](), 0
    for segment in inspection.segments:
        if segment.kind in ("image", "unpublished"):
            url = urls.get(segment.path)
            places += [segment.first_token if position < shared else len(inspection.id_array)] * segment.tokens
            symbols += [UNPUBLISHED if url is None else -2 - zlib.crc32(url.encode()) // 4] * segment.tokens
        position += segment.tokens
    ids = inspection.id_array
    return np.insert(ids, places, symbols) if places else ids


def losses_in(notes: Iterable[Note]) -> tuple[Loss, ...]:
    return tuple(_firsts(sorted((note for note in notes if note.kind in _LOSSES), key=lambda note: turn_of(note.path))))


def _firsts(notes: list[Note]) -> Iterator[Loss]:
    seen = set()
    for note in notes:
        if note.gist not in seen:
            seen.add(note.gist)
            yield Loss(str(note.path or ""), note.gist, turn_of(note.path))

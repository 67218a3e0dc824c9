"""What changed between two versions of a request, and what a prefix cache could keep."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from inspector.inspection.result import Inspection
from inspector.inspection.segments import OVERHEAD, Segment
from inspector.vocabulary.vocabulary import shared_length


class Change(NamedTuple):
    change: str  # added, removed or changed
    kind: str
    path: str | None
    before: int
    after: int
    text: str


class Difference(NamedTuple):
    changes: list[Change]  # Their differences add up to that of the totals.
    shared_tokens: int
    breaks_at: Segment | None  # In the second version. None if all of it is shared.
    breaks_before: Segment | None  # The request's next own field, where the break is in the template's text.
    cache_saving: float | None  # USD, if the shared tokens are read from a cache.


def difference(before: Inspection, after: Inspection) -> Difference:
    """How `after` differs from `before`, both on one model."""
    shared, index = _shared_prefix(before, after)
    rest = after.segments[index:]
    own = next((segment for segment in rest if segment.path), None)
    return Difference(
        [*_changes(before, after)], shared, rest[0] if rest else None, own, after.price.cache_saving(shared)
    )


def _changes(before: Inspection, after: Inspection) -> Iterator[Change]:
    """Segments with the same content match wherever they moved. Of the rest, those with the same path changed."""
    old, new = _contents(before), _contents(after)
    gone: defaultdict[tuple[str | None, str], deque[Segment]] = defaultdict(deque)
    for segment in _unmatched(old, new):
        gone[segment.path, segment.kind].append(segment)
    for segment in _unmatched(new, old):
        twins = gone[segment.path, segment.kind]
        verb, tokens = ("changed", twins.popleft().tokens) if twins else ("added", 0)
        yield Change(verb, segment.kind, segment.path, tokens, segment.tokens, segment.text)
    for segment in (segment for twins in gone.values() for segment in twins):
        yield Change("removed", segment.kind, segment.path, segment.tokens, 0, segment.text)
    if before.overhead != after.overhead:
        yield Change("changed", "template", None, before.overhead, after.overhead, "")


def _contents(inspection: Inspection) -> list[tuple[object, Segment]]:
    urls: dict[str | None, str] = {image.path: image.url for image in inspection.images}
    return [
        ((segment.kind, segment.text, segment.tokens, urls.get(segment.path)), segment)
        for segment in inspection.segments
        if segment.kind not in OVERHEAD
    ]


def _unmatched(contents: list[tuple[object, Segment]], others: list[tuple[object, Segment]]) -> Iterator[Segment]:
    """Of several with the same content, one that kept its path matches first."""
    in_place = Counter((content, segment.path) for content, segment in others)
    in_place &= Counter((content, segment.path) for content, segment in contents)
    spare = Counter(content for content, _ in others)
    for (content, _), times in in_place.items():
        spare[content] -= times
    for content, segment in contents:
        if in_place[content, segment.path] > 0:
            in_place[content, segment.path] -= 1
        elif spare[content] > 0:
            spare[content] -= 1
        else:
            yield segment


def _shared_prefix(before: Inspection, after: Inspection) -> tuple[int, int]:
    """How many tokens both start with, images included, and the index of the segment in which that ends."""
    symbols: dict[str, int] = {}
    old, new = _sequence(before, symbols), _sequence(after, symbols)
    shared = shared_length(old, new)
    ends = np.cumsum([1 if segment.kind == "image" else segment.tokens for segment in after.segments])
    index = int(np.searchsorted(ends, shared, "right"))
    return shared + sum(segment.tokens - 1 for segment in after.segments[:index] if segment.kind == "image"), index


def _sequence(inspection: Inspection, symbols: dict[str, int]) -> np.ndarray:
    """The ids, with one negative number for each distinct image."""
    urls: dict[str | None, str] = {image.path: image.url for image in inspection.images}
    images = [segment for segment in inspection.segments if segment.kind == "image"]
    numbers = [-1 - symbols.setdefault(urls[segment.path], len(symbols)) for segment in images]
    return np.insert(inspection.id_array, np.array([segment.first_token for segment in images], int), numbers)

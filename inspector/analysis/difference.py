"""What changed between two versions of a request, and what a prefix cache could keep."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, takewhile
from typing import NamedTuple

import numpy as np

from inspector.analysis.excerpts import Excerpt, excerpt
from inspector.core.conversation import Json
from inspector.inspection.audit import longest_rising
from inspector.inspection.result import Inspection, inspect
from inspector.inspection.segments import OVERHEAD, Segment
from inspector.models.catalog import ModelName, choose_model
from inspector.request.paste import Input, as_paste
from inspector.vocabulary.vocabulary import shared_length

_TEXTLESS = ("image", "unpublished")


class Change(NamedTuple):
    change: str  # added, removed, changed or moved
    kind: str
    path: str | None
    before: int
    after: int
    text: str  # For a changed segment, its new text from just before the change.


@dataclass(frozen=True)
class Difference:
    before: int
    after: int
    changes: list[Change]  # Their differences add up to that of the totals.
    shared_tokens: int
    missed_tokens: int  # Those after the break, but for new turns at the end, which no cache could have held.
    breaks_at: str | None  # The second version's path at or after the break. None if it only adds to the first.
    at_break: Excerpt | None
    miss_cost: float | None  # USD: the missed tokens at the input price, less what a cache would have charged.
    cache_saving: float | None  # USD: the same for the shared tokens.


def diff(
    before: Input,
    after: Input,
    model: ModelName | None = None,
    *,
    thinking: str | bool | None = None,
    template_args: Json | None = None,
    wire: str | None = None,
) -> Difference:
    """What changed between two versions of a request, and what that costs in cache misses.

    Args:
        before: Text or a request, as `count` takes it. So are `after` and the keyword arguments.
        model: The default is the first that either body names.

    Raises:
        InspectorError: An input is bad, or the model cannot be had.
    """
    pastes = as_paste(before, wire), as_paste(after, wire)
    entry = choose_model(pastes[0].model or pastes[1].model, model)
    return difference(*(inspect(paste, entry, thinking=thinking, template_args=template_args) for paste in pastes))


def difference(before: Inspection, after: Inspection) -> Difference:
    """How `after` differs from `before`, both on one model."""
    changes = [*_changes(before, after)]
    shared = _shared_prefix(before, after)
    broken, missed = _miss(after, shared, changes) if _content_end(before) > shared else (None, 0)
    price = after.price
    return Difference(
        before=before.total,
        after=after.total,
        changes=changes,
        shared_tokens=shared,
        missed_tokens=missed,
        breaks_at=broken and (broken.path or broken.kind),
        at_break=broken and excerpt(before.prompt, after.prompt),
        miss_cost=price.cache_saving(missed),
        cache_saving=price.cache_saving(shared),
    )


def _content_end(inspection: Inspection) -> int:
    """The tokens before the template's closing text."""
    closing = takewhile(lambda segment: segment.kind in OVERHEAD, reversed(inspection.segments))
    return inspection.total - sum(segment.tokens for segment in closing)


def _miss(after: Inspection, shared: int, changes: list[Change]) -> tuple[Segment | None, int]:
    """The first of the request's own segments that is not wholly shared, and the tokens that were missed."""
    ends = accumulate(segment.tokens for segment in after.segments)
    rest = [segment for segment, end in zip(after.segments, ends, strict=True) if end > shared]
    broken = next((segment for segment in rest if segment.kind not in OVERHEAD), None)
    if broken is None:
        return None, 0
    added = {change.path for change in changes if change.change == "added"}
    closing = [*takewhile(lambda segment: segment.kind in OVERHEAD or segment.path in added, reversed(rest))]
    has_new_turns = len(closing) < len(rest) and any(segment.kind not in OVERHEAD for segment in closing)
    new = sum(segment.tokens for segment in closing) if has_new_turns else 0
    return broken, after.total - shared - new


def _changes(before: Inspection, after: Inspection) -> Iterator[Change]:
    """Segments with the same content match wherever they moved. Of the rest, those with the same path changed."""
    old, new = _contents(before), _contents(after)
    removed, added = [*_unmatched(old, new)], [*_unmatched(new, old)]
    gone: defaultdict[tuple[str | None, str], deque[Segment]] = defaultdict(deque)
    for segment in removed:
        gone[segment.path, segment.kind].append(segment)
    for segment in added:
        if twins := gone[segment.path, segment.kind]:
            twin = twins.popleft()
            lead, _, text, tail = excerpt(twin.text, segment.text)
            yield Change("changed", segment.kind, segment.path, twin.tokens, segment.tokens, lead + text + tail)
        else:
            yield Change("added", segment.kind, segment.path, 0, segment.tokens, segment.text)
    for segment in (segment for twins in gone.values() for segment in twins):
        yield Change("removed", segment.kind, segment.path, segment.tokens, 0, segment.text)
    for segment in _moved(_without(old, removed), _without(new, added)):
        yield Change("moved", segment.kind, segment.path, segment.tokens, segment.tokens, segment.text)
    if before.overhead != after.overhead:
        yield Change("changed", "template", None, before.overhead, after.overhead, "")


def _without(contents: list[tuple[object, Segment]], segments: list[Segment]) -> list[tuple[object, Segment]]:
    unwanted = set(map(id, segments))
    return [(content, segment) for content, segment in contents if id(segment) not in unwanted]


def _moved(old: list[tuple[object, Segment]], new: list[tuple[object, Segment]]) -> list[Segment]:
    """Of the same contents in two orders, those outside the longest run that kept its order."""
    places: defaultdict[object, deque[int]] = defaultdict(deque)
    for index, (content, _) in enumerate(old):
        places[content].append(index)
    in_order = longest_rising([places[content].popleft() for content, _ in new])
    return [segment for index, (_, segment) in enumerate(new) if index not in in_order]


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


def _shared_prefix(before: Inspection, after: Inspection) -> int:
    """How many tokens both start with, images and unpublished tokens included."""
    symbols: dict[object, int] = {}
    old, new = _sequence(before, symbols), _sequence(after, symbols)
    shared = shared_length(old, new)
    textless = [segment for segment in after.segments if segment.kind in _TEXTLESS]
    passed = [segment for index, segment in enumerate(textless) if segment.first_token + index < shared]
    return shared + sum(segment.tokens - 1 for segment in passed)


def _sequence(inspection: Inspection, symbols: dict[object, int]) -> np.ndarray:
    """The ids, with one negative number for each distinct segment that has none."""
    urls: dict[str | None, str] = {image.path: image.url for image in inspection.images}
    textless = [segment for segment in inspection.segments if segment.kind in _TEXTLESS]
    numbers = [-1 - symbols.setdefault((urls.get(each.path), each.tokens), len(symbols)) for each in textless]
    return np.insert(inspection.id_array, np.array([segment.first_token for segment in textless], int), numbers)

"""Where two texts part, with a little of what stands around it."""

import re
from bisect import bisect_left
from typing import NamedTuple

from inspector.core.display import shortened

CONTEXT, MOST = 60, 160


class Excerpt(NamedTuple):
    lead: str  # What both have just before.
    old: str
    new: str
    tail: str  # What both have just after, if they agree again within the excerpt.


def excerpt(before: str, after: str) -> Excerpt:
    start = shared_start(before, after)
    shared_end = shared_start(before[start:][::-1], after[start:][::-1])
    # Whole words read better than the letters in which they differ.
    start -= len(re.split(r"\W", before[max(0, start - 20) : start], flags=re.ASCII)[-1])
    old, new = before[start : len(before) - shared_end], after[start : len(after) - shared_end]
    lead = ("…" if start > CONTEXT else "") + before[max(0, start - CONTEXT) : start]
    if max(len(old), len(new)) > MOST:
        return Excerpt(lead, shortened(old, MOST), shortened(new, MOST), "")
    return Excerpt(lead, old, new, shortened(before[len(before) - shared_end :], CONTEXT))


def shared_start(one: str, other: str) -> int:
    """How many characters both start with."""
    return bisect_left(range(min(len(one), len(other))), True, key=lambda index: one[: index + 1] != other[: index + 1])

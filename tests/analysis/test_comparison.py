"""One input on several models."""

from inspector import compare, inspect
from inspector.analysis.comparison import differing_ends
from tests.samples import system, user


def test_a_lossy_count_is_flagged_and_never_cheapest():
    tiny, lossy, missing = compare([system("S"), user("Hi")], ["tiny", "Lossy", "Missing"])
    assert (tiny.total, tiny.overhead, tiny.ratio, tiny.cheapest, tiny.fits) == (20, 17, 1, True, True)
    assert (lossy.total, lossy.cheapest, len(lossy.dropped)) == (2, False, 1) and lossy.cost < tiny.cost
    assert missing.total is None and "unavailable" in missing.error


def test_differing_boundaries():
    marks = differing_ends([inspect("hello", model) for model in ("Tiny", "Lossy")])
    assert [own.tolist() for own in marks] == [[False, False, True, False, False], [False] * 4]

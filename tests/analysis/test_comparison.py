"""One input on several models."""

import pytest

from inspector import compare, inspect
from inspector.analysis.comparison import differing_ends
from tests.samples import parts, system, user


def test_a_lossy_count_is_flagged_and_never_cheapest():
    tiny, lossy, missing = compare([system("S"), user("Hi")], ["tiny", "Lossy", "Missing"])
    assert (tiny.total, tiny.overhead, tiny.ratio, tiny.cheapest, tiny.fits) == (20, 17, 1, True, True)
    assert (lossy.total, lossy.cheapest, len(lossy.dropped)) == (2, False, 1) and lossy.cost < tiny.cost
    assert missing.total is None and "unavailable" in missing.error


def test_differing_boundaries():
    marks = differing_ends([inspect("hello", model) for model in ("Tiny", "Lossy")])
    assert [own.tolist() for own in marks] == [[False, False, True, False, False], [False] * 4]


def test_a_model_that_is_too_small_is_not_cheapest_and_nor_is_any_on_empty_input():
    (tiny,) = compare("a" * 5001, ["Tiny"])
    assert (tiny.cheapest, tiny.remark) == (False, "does not fit")
    assert not any(row.cheapest for row in compare("", ["Tiny", "Lossy"]))


def test_what_is_not_counted_is_shown():
    (tiny,) = compare([user([*parts("Hi"), {"type": "document"}])], ["Tiny"])
    assert "`document` is not counted" in tiny.remark and tiny.cheapest


def test_costs_with_a_cache_output_and_a_bill():
    billed, tiny = compare("a" * 1000, ["Tiny"], cached_share=0.5, output_tokens=100, billed=("Tiny", 2000))
    assert tiny.cost == pytest.approx((500 * 2 + 500 * 0.5 + 100 * 8) / 1e6)
    assert (billed.cost, billed.ratio, billed.cheapest) == (pytest.approx((2000 + 500 + 800) / 1e6), 2, False)

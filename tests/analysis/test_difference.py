"""Two versions of a request."""

import pytest

from inspector import diff, inspect
from inspector.analysis.difference import difference
from tests.samples import SEARCH, WEATHER, assistant, parts, system, user
from tests.support import image_url, png_header


def test_difference():
    before = inspect([system("Today is Monday"), user("same"), user("gone")], "Tiny")
    after = inspect([system("Today is Tuesday"), assistant("new"), user("same")], "Tiny")
    found = difference(before, after)
    assert [(change.change, change.path, change.before, change.after) for change in found.changes] == [
        ("changed", "messages[0].content", 15, 16),
        ("added", "messages[1].content", 0, 3),
        ("removed", "messages[2].content", 4, 0),
        ("changed", None, 24, 29),
    ]
    assert (found.shared_tokens, found.breaks_at) == (1 + len("system:Today is "), "messages[0].content")
    assert found.cache_saving == pytest.approx(17 * (2 - 0.5) / 1e6)
    same = difference(before, before)
    assert (same.changes, same.shared_tokens, same.breaks_at, same.miss_cost) == ([], before.total, None, 0)


def test_reordered_tools_have_moved():
    found = diff(
        *({"messages": [user("Hi")], "tools": tools} for tools in ([WEATHER, SEARCH], [SEARCH, WEATHER])), "Tiny"
    )
    assert [change.change for change in found.changes] == ["moved"]
    assert (found.breaks_at, found.missed_tokens) == ("tools[0]", found.after - found.shared_tokens)


@pytest.mark.parametrize("rest", [10, 1000])
def test_a_miss_costs_more_the_more_it_misses(rest):
    found = diff(*([system(f"{'word ' * 200}Day {day} {'x' * rest}"), user("Hi")] for day in (1, 2)), "Tiny")
    missed = len("2 ") + rest + len("user:Hi") + 4  # </s>, <s>, </s> and <s>
    assert (found.missed_tokens, found.miss_cost) == (missed, pytest.approx(missed * (2 - 0.5) / 1e6))
    assert (found.at_break.lead[-4:], found.at_break.old, found.at_break.new) == ("Day ", "1", "2")


def test_new_turns_are_no_miss():
    more = [assistant("Yes"), user("Why?")]
    found = diff([user("Hi")], [user("Hi"), *more], "Tiny")
    assert (found.breaks_at, found.missed_tokens, found.miss_cost) == (None, 0, 0)
    assert diff([user("Hi")], [user("Ho"), *more], "Tiny").missed_tokens == len("o")


def test_an_image_is_part_of_the_prefix():
    def with_image(width, text):
        return inspect([user([image_url(png_header(width, 28)), *parts(text)])], "Tiny")

    assert difference(with_image(56, "a"), with_image(56, "b")).shared_tokens == 6 + 2
    other = difference(with_image(56, "a"), with_image(55, "a"))
    assert (other.shared_tokens, other.breaks_at) == (6, "messages[0].content[0]")

"""Two versions of a request."""

import pytest

from inspector import inspect
from inspector.analysis.difference import difference
from tests.samples import assistant, parts, system, user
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
    assert (found.shared_tokens, found.breaks_at.path) == (1 + len("system:Today is "), "messages[0].content")
    assert found.cache_saving == pytest.approx(17 * (2 - 0.5) / 1e6)
    assert difference(before, before)[:3] == ([], before.total, None)


def test_an_image_is_part_of_the_prefix():
    def with_image(width, text):
        return inspect([user([image_url(png_header(width, 28)), *parts(text)])], "Tiny")

    assert difference(with_image(56, "a"), with_image(56, "b")).shared_tokens == 6 + 2
    other = difference(with_image(56, "a"), with_image(55, "a"))
    assert (other.shared_tokens, other.breaks_at.kind) == (6, "image")

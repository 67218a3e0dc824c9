"""Input at the limits gets a right count. The benchmark measures how the time grows."""

import pytest

from inspector import count, inspect
from tests.samples import assistant, call, result, tool, user
from tests.support import HOSTED, assert_adds_up, image_url, need, png_header


@pytest.mark.parametrize("character", ["a", " ", "7", "😀"])
def test_four_million_bytes_of_one_character(character):
    text = character * (4_000_000 // len(character.encode()))
    inspection = inspect(text, "Tiny")
    assert inspection.total == inspection.boundaries.ends[-1] == 4_000_000


def test_twenty_thousand_messages():
    inspection = inspect([user("a")] * 20_000, "Tiny")
    assert inspection.total == 20_000 * 8 + 1 and not inspection.notes
    assert inspection.segments[-3].path == "messages[19999].content"


def test_five_hundred_images():
    assert count([user([image_url(png_header(56, 28 * n)) for n in range(1, 501)])], "Tiny") == 8 + 500 * 501


@pytest.mark.parametrize("model", HOSTED)
def test_a_thousand_tools_and_two_thousand_messages(model):
    need(model)
    turns = [
        turn for n in range(1000) for turn in (assistant("", call(str(n), f"f{n}", {"n": n})), result(str(n), "ok"))
    ]
    inspection = inspect(
        {"messages": [user("Go"), *turns], "tools": [tool(f"f{n}", "Does it") for n in range(1000)]}, model
    )
    assert_adds_up(inspection)
    for kind in ("tool_definition", "tool_call"):
        assert len({segment.path for segment in inspection.segments if segment.kind == kind}) == 1000

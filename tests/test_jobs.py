"""Comparing, trimming, diffing and exporting."""

import copy
import csv
import io

import pytest

from inspector import compare, inspect
from inspector.breakdown import by_message, by_tool
from inspector.comparison import differing_ends
from inspector.difference import difference
from inspector.export import to_csv
from inspector.request.wire import read
from inspector.trimming import units, without
from tests.generate import as_messages
from tests.samples import SEARCH, WEATHER, assistant, call, parts, result, system, user
from tests.support import image_url, png_header

AGENT = {
    "model": "any",
    "messages": [
        system("S"),
        user("Go"),
        assistant(None, call("1", "get_weather", "{}")),
        result("1", "Rain"),
        user("So?"),
    ],
    "tools": [WEATHER, SEARCH],
    "stream": True,
}


def test_a_lossy_count_is_flagged_and_never_cheapest():
    tiny, lossy, missing = compare([system("S"), user("Hi")], ["tiny", "Lossy", "Missing"])
    assert (tiny.total, tiny.overhead, tiny.ratio, tiny.cheapest, tiny.fits) == (20, 17, 1, True, True)
    assert (lossy.total, lossy.cheapest, len(lossy.dropped)) == (2, False, 1) and lossy.cost < tiny.cost
    assert missing.total is None and "unavailable" in missing.error


def test_differing_boundaries():
    marks = differing_ends([inspect("hello", model) for model in ("Tiny", "Lossy")])
    assert [own.tolist() for own in marks] == [[False, False, True, False, False], [False] * 4]


def test_groups():
    inspection = inspect(AGENT, "Tiny")
    sizes = {segment.path: segment.tokens for segment in inspection.segments}
    assert [(group.label, group.tokens) for group in by_tool(inspection)] == [
        ("get_weather", sizes["tools[0]"] + len("get_weather{}") + len("Rain")),
        ("find_trains", sizes["tools[1]"]),
    ]
    assert [group.label for group in by_message(inspection)] == [
        "tools",
        "template",
        *(f"messages[{n}]" for n in range(5)),
    ]


def trimmed(body, *kinds):
    before = copy.deepcopy(body)
    after = without(body, [unit for unit in units(read(body)) if unit.kind in kinds])
    assert body == before
    return after


def test_a_call_and_its_result_go_together():
    assert trimmed(AGENT, "call and result") == AGENT | {"messages": [system("S"), user("Go"), user("So?")]}
    assert trimmed(AGENT["messages"], "call and result", "system") == [user("Go"), user("So?")]
    assert [*trimmed(AGENT, "tool")] == ["model", "messages", "stream"]


def test_trimming_keeps_the_wire_format():
    body = as_messages(AGENT)
    assert trimmed(body, "call and result", "system") == {
        "messages": [user(parts("Go")), user(parts("So?"))],
        "tools": body["tools"],
    }
    body["messages"][2]["content"] += parts("And this")
    assert trimmed(body, "call and result")["messages"][1] == user(parts("And this"))
    made = {"type": "function_call", "call_id": "1", "name": "f", "arguments": "{}"}
    items = [user("Go"), assistant("Wait"), made, {"type": "function_call_output", "call_id": "1", "output": "r"}]
    assert trimmed({"input": items}, "call and result") == {"input": [user("Go")]}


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
    assert difference(before, before)[:3] == ([], before.total, None)


def test_an_image_is_part_of_the_prefix():
    def with_image(width, text):
        return inspect([user([image_url(png_header(width, 28)), *parts(text)])], "Tiny")

    assert difference(with_image(56, "a"), with_image(56, "b")).shared_tokens == 6 + 2
    other = difference(with_image(56, "a"), with_image(55, "a"))
    assert (other.shared_tokens, other.breaks_at.kind) == (6, "image")


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", " \n=1"])
def test_no_csv_cell_runs_as_a_formula(text):
    rows = [*csv.reader(io.StringIO(to_csv(inspect([user(text)], "Tiny")), newline=""))]
    assert rows[2] == ["user", "messages[0].content", str(len(text)), f"'{text}"]

"""Segments added up by message and by tool."""

from inspector import inspect
from inspector.inspection.groups import by_message, by_tool
from tests.samples import AGENT, assistant, call


def test_groups():
    inspection = inspect(AGENT, "Tiny")
    sizes = {segment.path: segment.tokens for segment in inspection.segments}
    assert {group.label: group.tokens for group in by_tool(inspection)} == {
        "get_weather": sizes["tools[0]"] + len("get_weather{}") + len("Rain"),
        "find_trains": sizes["tools[1]"],
        "template": inspection.overhead - 1,
        "system": len("S"),
        "user": len("Go") + len("So?"),
        "generation_prompt": 1,
    }
    turns = [f"messages[{n}]" for n in range(5)]
    assert [group.label for group in by_message(inspection)] == ["tools", "template", *turns, "generation_prompt"]


def test_a_result_with_no_call_id_is_its_tools():
    turns = [
        assistant(None, call("1", "f", "{}"), call("2", "g", "{}")),
        *({"role": "tool", "content": text} for text in ("a", "bbbb")),
    ]
    sizes = {group.label: group.tokens for group in by_tool(inspect(turns, "Tiny"))}
    assert (sizes["f"], sizes["g"]) == (len("f{}a"), len("g{}bbbb"))

"""Segments added up by message and by tool."""

from inspector import inspect
from inspector.inspection.groups import by_message, by_tool
from tests.samples import AGENT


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

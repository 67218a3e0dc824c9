"""Inside a tool, and inside a call."""

import json
from collections import Counter

import pytest

from inspector import inspect
from inspector.inspection.export import to_json
from inspector.inspection.inside import inside, shares
from tests.samples import assistant, call, result, tool, user
from tests.support import DEEPSEEK, GLM, NEMOTRON, need, shared

BODY = {
    "messages": [user("Go"), assistant(None, call("1", "f", '{"unit": "°C", "n": [1]}')), result("1", "ok")],
    "tools": [tool("f", "Fürs Wetter", unit={"type": "string", "description": "{Grad} °", "enum": ["°C", "K"]})],
}


def test_a_field_has_its_key_and_its_value():
    inspection = inspect(BODY, "Tiny")
    sizes = {(piece.parameter, piece.part): piece.tokens for piece in inside(inspection)}
    assert sizes[None, "description"] == len('"description":"Fürs Wetter"'.encode())
    assert sizes["unit", "parameter description"] == len('"description":"{Grad} °"'.encode())
    assert sizes["unit", "enum"] == len('"enum":"°C""K"'.encode())
    assert sizes["unit", "argument"] == len('"unit":"°C"'.encode())
    named = {segment["kind"] for segment in json.loads(to_json(inspection))["segments"] if segment["tool"] == "f"}
    assert named == {"tool_definition", "tool_call", "tool_result"}


@pytest.mark.parametrize("model", [GLM, NEMOTRON, DEEPSEEK])
def test_the_pieces_add_up(model):
    need(model)
    inspection, left = inspect(BODY, model), Counter()
    for segment in inspection.segments:
        if segment.kind in ("tool_definition", "tool_call"):
            left[segment.path] += segment.tokens
    pieces = inside(inspection)
    for piece in pieces:
        left[piece.path] -= piece.tokens
    assert not any(left.values()) and all(piece.tokens > 0 for piece in pieces)
    assert {("unit", "parameter description"), ("unit", "enum"), ("unit", "argument")} <= {p[3:5] for p in pieces}


def test_parameter_descriptions_are_most_of_githubs_tools():
    need(GLM)
    inspection = inspect(json.loads(shared("samples/tools/github-tools-list.json")), GLM)
    part, tokens = shares(inside(inspection))[0]
    assert (part, tokens / inspection.total) == ("parameter description", pytest.approx(0.43, abs=0.02))

"""OpenAI's layout, against recorded bills."""

import random

import pytest

from inspector import count, inspect
from inspector.core.errors import FormatError
from inspector.formats.openai.format import OpenAI
from tests.bills import is_held_out, rates, total_of
from tests.samples import CONVERSATIONS, WEATHER, parts, system, tool, user
from tests.support import DEEPSEEK, GLM, assert_adds_up, image_url, need, noted, png_header, shared_rows, texts


@pytest.fixture(autouse=True)
def encodings():
    need("gpt-4o"), need("gpt-4")


@pytest.mark.parametrize("name", ["openai", "hosted"])
@pytest.mark.parametrize("held_out", [True, False])
def test_recorded_bills(name, held_out):
    need(GLM), need(DEEPSEEK)
    rows = [row for row in shared_rows(f"vectors/billed/{name}.jsonl") if is_held_out(row) == held_out]
    exact, near = rates([total_of(row) for row in rows], rows)
    assert exact >= 0.80 and near >= 0.92
    if held_out and name == "openai":
        assert OpenAI.match_rate == round(exact, 2)


def test_recorded_requests_are_traced_in_full():
    for row in shared_rows("vectors/billed/openai.jsonl")[::3]:
        inspection = inspect(row["body"])
        assert_adds_up(inspection)
        assert not noted(inspection, "untraced") and len(inspection.ids) == len(inspection.boundaries.ends)


def test_a_plain_message_is_its_text_and_four():
    inspection = inspect([system("Be brief."), user("Hello, world")], "gpt-4o")
    assert [(each.kind, each.text, each.tokens, each.first_token) for each in inspection.segments] == [
        ("unpublished", "", 4, 0),
        ("system", "Be brief.", 3, 0),
        ("unpublished", "", 4, 3),
        ("user", "Hello, world", 3, 3),
        ("unpublished", "", 3, 6),
    ]
    assert (inspection.overhead, count([user("Hello, world")], "gpt-5")) == (11, 3 + 4 + 2)


def test_only_a_conversation_is_marked_as_inexact():
    conversation, text = inspect([user("Hi")], "gpt-4o"), inspect("Hi", "gpt-4o")
    assert (conversation.exact, text.exact, text.match_rate) == (False, True, None)
    assert inspect([user("Hi")], "Tiny").exact


@pytest.mark.parametrize("model", ["gpt-4", "gpt-4o", "o3", "gpt-5"])
@pytest.mark.parametrize("title", CONVERSATIONS)
def test_every_source_has_its_own_text(title, model):
    body = CONVERSATIONS[title]
    inspection = inspect(body, model)
    found = texts(inspection)
    for index, message in enumerate(body["messages"]):
        assert found.get(f"messages[{index}].content", "") == message["content"]
        for place, call in enumerate(message.get("tool_calls", [])):
            assert found[f"messages[{index}].tool_calls[{place}]"].count(call["function"]["name"]) == 1
    for index, own in enumerate(body.get("tools", [])):
        assert own["function"]["description"] in found[f"tools[{index}]"]
    assert_adds_up(inspection)


def test_images_stand_inside_their_messages():
    picture = image_url(png_header(512, 512))
    inspection = inspect([user([picture, *parts("a"), picture]), user("b")], "gpt-4o")
    kinds = [segment.kind for segment in inspection.segments]
    assert kinds == ["unpublished", "image", "user", "image", "unpublished", "user", "unpublished"]
    assert inspection.total == 2 * (85 + 170) + 2 * (1 + 4) + 3


@pytest.mark.parametrize("model", ["gpt-4o", "gpt-5"])
def test_a_tool_list_counts_what_it_adds(model):
    inspection = inspect([WEATHER], model)
    added = count({"messages": [user("Hello")], "tools": [WEATHER]}, model) - count([user("Hello")], model)
    assert inspection.total == added and "get_weather" in texts(inspection)["tools[0]"]
    assert_adds_up(inspection)


def test_typed_control_text_is_plain_in_a_conversation():
    inspection = inspect([user("<|endoftext|>")], "gpt-4o")
    assert 199_999 not in inspection.ids and noted(inspection, "control") == ["messages[0].content"]


def test_references_that_loop_or_explode():
    looping = tool("walk", "", node={"$ref": "#/$defs/Node"})
    looping["function"]["parameters"]["$defs"] = {"Node": {"properties": {"next": {"$ref": "#/$defs/Node"}}}}
    assert "node: { next?: any }" in inspect([looping], "gpt-4o").prompt
    exploding = tool("burst", "", root={"$ref": "#/$defs/0"})
    levels = {str(n): {"properties": {key: {"$ref": f"#/$defs/{n + 1}"} for key in "ab"}} for n in range(40)}
    exploding["function"]["parameters"]["$defs"] = levels
    with pytest.raises(FormatError, match=r"tools\[0\].*too large"):
        count([exploding], "gpt-4o")


def test_loose_schemas_are_counted():
    rng = random.Random(1)
    keys = "type properties items anyOf enum const default required title description $ref $defs".split()  # noqa: SIM905

    def loose(depth):
        if not depth or rng.random() < 0.3:
            return rng.choice([None, True, 1.5, "", "array", "object", "#", "#/$defs", "#/properties/type", [], {}])
        fields = {key: loose(depth - 1) for key in rng.sample(keys, 3)}
        return fields if rng.random() < 0.8 else [*fields.values()]

    for _ in range(200):
        schema = {"properties": {"a": loose(4)}} | {key: loose(3) for key in rng.sample(keys, 2)}
        body = {
            "messages": [user("Hi")],
            "tools": [{"type": "function", "function": {"name": "f", "parameters": schema}}],
            "response_format": {"type": "json_schema", "json_schema": loose(3)},
            "tool_choice": {"function": loose(1)},
        }
        inspection = inspect(body, "gpt-4o")
        assert not noted(inspection, "untraced")
        assert_adds_up(inspection)

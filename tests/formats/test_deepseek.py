import json
import random

import deepseek_recipe
import pytest

from inspector import count, inspect
from inspector.core.errors import FormatError
from inspector.formats.deepseek import DeepSeekV4
from inspector.formats.thinking import Thinking
from inspector.models.catalog import known
from inspector.request.recognise import read
from tests import generate
from tests.samples import WEATHER, assistant, call, result, system, user
from tests.support import DEEPSEEK, DEEPSEEK_PRO, assert_adds_up, need, noted, shared, shared_rows, texts


def ours(body):
    conversation, chat_format = read(body), DeepSeekV4()
    arguments = Thinking(chat_format, known(DEEPSEEK).thinking, {}).arguments(conversation, None, None)
    prompt = chat_format.render(conversation, arguments).text
    assert chat_format.render(conversation.traced(), arguments).text == prompt
    return prompt


def theirs(body):
    request = deepseek_recipe.ChatCompletionRequest(json.dumps({"model": "DeepSeek-V4-Pro", **body}))
    conversation = request.convert(deepseek_recipe.ConversionOptions(default_thinking_mode=False)).conversation
    return deepseek_recipe.DeepseekV4Encoding().render_conversation(conversation).prompt


@pytest.mark.parametrize("model", [DEEPSEEK, DEEPSEEK_PRO])
def test_recorded_prompts(model):
    need(model)
    rows = shared_rows("vectors/deepseek-v4/recipe_prompts.jsonl")
    assert len(rows) == 44
    for row in rows:
        effort = {"reasoning_effort": "high"} if row["id"].endswith("/default") else {}
        inspection = inspect(row["request"] | effort, model)
        assert (inspection.prompt, inspection.total) == (row["prompt"], row["tokens"]), row["id"]
        assert_adds_up(inspection)


def test_billed_counts():
    need(DEEPSEEK)
    rows = json.loads(shared("vectors/deepseek-v4/api_prompt_tokens.json"))
    assert len(rows) == 5
    assert [count(row["request"], DEEPSEEK) for row in rows] == [row["prompt_tokens"] for row in rows]


def test_generated_conversations_match_deepseeks_encoder():
    for seed in range(600):
        rng = random.Random(seed)
        body = generate.conversation(rng)
        for message in body["messages"]:
            if message["role"] == "assistant" and rng.random() < 0.5:
                message["reasoning_content"] = generate.words(rng)
        effort = rng.choice([None, "none", "minimal", "low", "medium", "high", "xhigh", "max"])
        forced = ["required", {"type": "function", "function": {"name": "tool_0"}}] if effort in (None, "none") else []
        body |= {"reasoning_effort": effort, "tool_choice": rng.choice([None, "auto", "none", *forced])}
        if body["tool_choice"] not in forced and rng.random() < 0.2:
            body["response_format"] = {
                "type": "json_schema",
                "json_schema": {"name": "n", "schema": {"type": "object"}},
            }
        assert ours(body) == theirs(body), seed


STRICT = {
    "title": "Left out",
    "properties": {
        "b": {"description": "B", "type": "string", "enum": ["x"], "minLength": 1},
        "a": {"type": "array", "items": {"type": "object", "properties": {"n": {"maximum": 3, "type": "integer"}}}},
        "c": {"anyOf": [{"type": "null"}, {"type": "boolean", "title": "T"}], "description": "C"},
    },
    "type": "object",
}


@pytest.mark.parametrize(
    "body",
    [
        {"messages": [user("Reply in JSON")], "response_format": {"type": "json_object"}, "tools": [WEATHER]},
        {"messages": [user("a")], "tools": [{"type": "function", "function": {"name": "bare"}}]},
        {
            "messages": [user("a")],
            "tools": [{"type": "function", "function": {"name": "f", "strict": True, "parameters": STRICT}}],
        },
        {
            "messages": [
                user("a"),
                assistant("", call("1", "f", '{"cut'), call("2", "f", "")),
                result("1", ""),
                result("2", ""),
            ]
        },
        {"messages": [user("a"), assistant("Once", prefix=True)]},
        {"messages": [user("a"), assistant("", reasoning_content="Hm", prefix=True)], "reasoning_effort": "low"},
        {"messages": [system("x-anthropic-billing-header: v=1;\nYou are terse."), user("a")]},
        {"messages": [user("a")], "thinking": {"type": "disabled"}, "reasoning_effort": "max"},
    ],
)
def test_corners_match_deepseeks_encoder(body):
    assert ours(body) == theirs(body)


@pytest.mark.parametrize(
    ("body", "place"),
    [
        ({"messages": [user("a"), result("1", "x")]}, r"messages\[1\]"),
        ({"messages": [user("a"), assistant("", call("1", "f", "{}")), user("b")]}, r"messages\[1\].tool_calls\[0\]"),
        ({"messages": [user("a")], "reasoning_effort": "lots"}, "reasoning_effort"),
        (
            {"messages": [user("a")], "tools": [WEATHER], "tool_choice": "required", "reasoning_effort": "low"},
            "tool_choice",
        ),
    ],
)
def test_refuses_what_deepseeks_encoder_refuses(body, place):
    with pytest.raises((ValueError, deepseek_recipe.ConversionError)):
        theirs(body)
    with pytest.raises(FormatError, match=place):
        ours(body)


def test_breakdown_and_notes():
    need(DEEPSEEK)
    inspection = inspect([user("a"), assistant("b", reasoning_content="why"), system("late"), user("c")], DEEPSEEK)
    assert texts(inspection) == {f"messages[{n}].content": text for n, text in enumerate(["a", "b", "late", "c"])}
    assert noted(inspection, "moved") == ["messages[2]"]
    assert noted(inspection, "dropped") == ["messages[1].reasoning_content"]

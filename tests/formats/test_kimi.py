import json

import pytest

from inspector import count, inspect
from inspector.core.errors import FormatError
from inspector.core.prompt import Control
from inspector.counting import encode
from inspector.formats.kimi_k2 import declarations
from inspector.request.recognise import read
from tests.samples import assistant, call, result, system, user
from tests.support import KIMI_K2, KIMI_K3, assert_adds_up, need, noted, shared, shared_rows, texts

CITY = {"type": "object", "properties": {"city": {"type": "string"}}}
TOOLS = [{"type": "function", "function": {"name": "get_weather", "parameters": CITY}}]


def test_moonshots_counts():
    need(KIMI_K3)
    rows = shared_rows("vectors/kimi-k3/cases.jsonl")
    assert len(rows) == 44
    for row in rows:
        inspection = inspect(row["request"], KIMI_K3)
        assert inspection.total == row["expected_prompt_tokens"] + 3, row["id"]
        assert_adds_up(inspection)
        assert not noted(inspection, "untraced")


def test_pieces():
    need(KIMI_K3)
    weather = [user("weather?"), assistant("", call("1", "get_weather", {"city": "Paris"})), result("1", "sunny")]
    bodies = {
        "plain_user_thinking": ([user("Hi")], None, {}),
        "system_user_thinking": ([system("You are helpful"), user("Hi")], None, {}),
        "plain_user_no_thinking": ([user("Hi")], None, {"thinking": False}),
        "assistant_prior_turn": ([user("Hi"), assistant("Hello!"), user("Bye")], None, {}),
        "with_tools": ([user("weather in Paris?")], TOOLS, {}),
        "assistant_tool_call_then_result": (weather, TOOLS, {}),
        "thinking_effort_low": ([user("Hi")], None, {"thinking_effort": "low"}),
    }
    fixtures = json.loads(shared("vectors/kimi-k3/k3_render_fixtures.json"))
    assert fixtures.keys() == bodies.keys()
    for name, (messages, tools, arguments) in bodies.items():
        conversation = read({"messages": messages, "tools": tools})
        prompt = encode(conversation, need(KIMI_K3), template_args={"thinking_effort": None} | arguments).prompt
        pieces = [{"text": piece, "allow_special": isinstance(piece, Control)} for piece in prompt.pieces]
        assert [piece for piece in pieces if piece["text"]] == fixtures[name]["segments"], name


def test_k3_refusals():
    need(KIMI_K3)
    with pytest.raises(FormatError, match=r"messages\[1\]: .*name"):
        count([user("a"), result("1", "x")], KIMI_K3)
    with pytest.raises(FormatError, match="low, high or max"):
        count({"messages": [user("a")], "reasoning_effort": "medium"}, KIMI_K3)


def test_typescript_vectors():
    rows = shared_rows("vectors/kimi-k2.6/tools_ts.jsonl")
    assert len(rows) == 222
    for row in rows:
        assert declarations(json.loads(json.dumps(row["tools"], sort_keys=True))) == row["tools_ts_str"], row["tools"]


def test_k2_prompts_hold_the_declarations_or_fall_back_to_json():
    need(KIMI_K2)
    for row in shared_rows("vectors/kimi-k2.6/tools_ts.jsonl"):
        if row["tools"] and all(isinstance(tool.get("function", {}).get("parameters"), dict) for tool in row["tools"]):
            inspection = inspect({"messages": [user("Hi")], "tools": row["tools"]}, KIMI_K2)
            as_json = json.dumps(row["tools"], sort_keys=True, separators=(",", ":"), ensure_ascii=False)
            assert f"<|im_middle|>{row['tools_ts_str'] or as_json}<|im_end|>" in inspection.prompt
            assert row["tools"][0]["function"]["name"] in texts(inspection)["tools[0]"]

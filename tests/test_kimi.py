import base64
import json
import random
import re
from itertools import groupby

import pytest
import tiktoken

from inspector import count, inspect
from inspector.errors import FormatError
from inspector.formats.base import Control
from inspector.formats.kimi_k2 import declarations
from inspector.models import conversion
from tests.generate import WORDS
from tests.places import MODELS
from tests.samples import SCRIPTS, assistant, call, result, system, user
from tests.support import KIMI_K2, KIMI_K3, assert_adds_up, need, noted, shared, shared_rows, texts

RANKS = MODELS / "moonshotai/Kimi-K3/tiktoken.model"
CITY = {"type": "object", "properties": {"city": {"type": "string"}}}
TOOLS = [{"type": "function", "function": {"name": "get_weather", "parameters": CITY}}]


@pytest.fixture(scope="module")
def reference():
    need(KIMI_K3)
    pattern = re.search(r"^    (\[\\p\{Han\}.*)$", shared("MODELS.md"), re.MULTILINE)[1]
    ranks = {base64.b64decode(token): int(rank) for token, rank in map(bytes.split, RANKS.read_bytes().splitlines())}
    return tiktoken.Encoding("kimi", pat_str=pattern, mergeable_ranks=ranks, special_tokens={"<|open|>": 163587})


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
        inspection = inspect(
            {"messages": messages, "tools": tools}, KIMI_K3, template_args={"thinking_effort": None} | arguments
        )
        pieces = [
            {"text": piece, "allow_special": isinstance(piece, Control)} for piece in inspection.encoded.prompt.pieces
        ]
        assert [piece for piece in pieces if piece["text"]] == fixtures[name]["segments"], name


def test_typed_control_text_is_plain_in_a_k3_conversation_only(reference):
    inspection = inspect([user("<|open|>")], KIMI_K3)
    (segment,) = [segment for segment in inspection.segments if segment.path]
    assert inspection.ids[segment.first_token :][: segment.tokens] == reference.encode_ordinary("<|open|>")
    assert noted(inspection, "control") == ["messages[0].content"]
    assert inspect("<|open|><|reserved_token_163700|>", KIMI_K3).ids == [163587, 163700]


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


def test_ids_equal_tiktokens(reference):
    rng = random.Random(1)
    tokens = [reference.decode([rng.randrange(163584)]) for _ in range(20_000)]
    pool = [*WORDS, *tokens, *[SCRIPTS, "<|open|>", " ", "'S", "\r\n", "aaa", "===="] * 300]
    for _ in range(20):
        text = "".join(rng.choices(pool, k=3000))
        assert inspect(text, KIMI_K3).ids == reference.encode(text, allowed_special="all")


@pytest.mark.parametrize("text", ["ab" * 30_001, "x" + " " * 50_003 + "y", "word " * 79_999 + "straddling " * 9])
def test_long_input_is_cut_as_moonshot_cuts_it(reference, text):
    ids = []
    for offset in range(0, len(text), 400_000):
        pieces = [""]
        for _, run in groupby(text[offset : offset + 400_000], str.isspace):
            run = "".join(run)
            pieces[-1] += run[:25_000]
            pieces += [run[start : start + 25_000] for start in range(25_000, len(run), 25_000)]
        ids += [id for piece in pieces for id in reference.encode_ordinary(piece)]
    assert inspect(text, KIMI_K3).ids == ids


def test_conversion_is_cached_and_rebuilt_if_damaged(tmp_path, monkeypatch):
    tokens = [*(bytes([byte]) for byte in range(256)), b"ab", b"abc"]
    path = tmp_path / "tiktoken.model"
    path.write_bytes(b"".join(b"%s %d\n" % (base64.b64encode(token), rank) for rank, token in enumerate(tokens)))
    conversions, convert = [], conversion._convert
    monkeypatch.setattr(conversion, "_convert", lambda path: conversions.append(path) or convert(path))
    monkeypatch.setenv("TOKEN_INSPECTOR_CACHE", str(tmp_path / "cache"))

    def encode():
        return conversion.converted(path, "hash").compile().encode("abcab").ids

    assert encode() == encode() == [257, 256]
    assert len(conversions) == 1
    (cached,) = (tmp_path / "cache").iterdir()
    cached.write_bytes(cached.read_bytes().replace(b"257", b"258"))
    assert encode() == encode() == [257, 256]
    assert len(conversions) == 2
    monkeypatch.setenv("TOKEN_INSPECTOR_CACHE", str(path / "cannot-be-made"))
    assert encode() == [257, 256]

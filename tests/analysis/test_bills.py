"""Why a bill differs."""

import json

import pytest

from inspector import InspectorError, count, explain_bill
from inspector.cli import main
from inspector.request.paste import read_paste
from tests.samples import assistant, parts, user
from tests.support import DEEPSEEK, KIMI_K3, image_url, need, shared_rows

FRANCE = [user("What is the capital of France?")]  # DeepSeek bills 90 for it.
LINKED = [user([*parts("Hi"), image_url("https://example.com/a.png")])]


def found(*arguments, **options):
    gap = explain_bill(*arguments, **options)
    return [(cause.kind, cause.tokens) for cause in gap.causes], gap.unexplained


def test_a_bill_that_agrees_or_has_no_known_cause():
    assert found([user("Hi")], "Tiny", 10) == ([], 0)
    assert found([user("Hi")], "Tiny", 500) == ([], 490)
    assert "plain text" in explain_bill("Hi", "Tiny", 10).hints[0]


def test_the_thinking_mode():
    need(DEEPSEEK)
    assert found(FRANCE, DEEPSEEK, 90) == ([("thinking", 79)], 0)
    assert "thinking high, and we assumed off" in explain_bill(FRANCE, DEEPSEEK, 90).causes[0].sentence
    assert found(FRANCE, DEEPSEEK, 91) == ([("thinking", 79)], 1)
    assert found(FRANCE, DEEPSEEK, 90, thinking="high") == ([], 0)
    assert found(FRANCE, DEEPSEEK, 88) == ([("thinking", 79), ("opener", -2)], 0)


def test_the_other_rules():
    need(DEEPSEEK)
    rows = shared_rows("vectors/billed/hosted.jsonl")
    row = next(row for row in rows if row["billed"] == 348)  # Tools, and no system message.
    assert found(row["body"], DEEPSEEK, 348, thinking=False) == ([("rules", -1)], 0)


def test_moonshot_leaves_out_the_opener():
    need(KIMI_K3)
    assert found(FRANCE, "kimi-k3", count(FRANCE, "kimi-k3") - 3) == ([("opener", -3)], 0)


def test_uncounted_parts():
    document = {"type": "document", "source": {"type": "text", "data": "twelve bytes"}}
    messages = [user([document, *parts("Hi")]), assistant("Hello"), user("Go")]
    total = count(messages, "Tiny")
    assert found(messages, "Tiny", total + 12) == ([("uncounted", 12)], 0)
    assert found(messages, "Tiny", total + 50) == ([("uncounted", 12)], 38)
    assert "messages[0].content[0]" in explain_bill(messages, "Tiny", total + 50).hints[0]


def test_cached_tokens_that_are_billed_apart():
    body = {"messages": [user("a" * 292)]}
    usage = {"input_tokens": 100, "cache_read_input_tokens": 200}
    paste = read_paste(json.dumps({"request": body, "response": {"usage": usage}}))
    assert found(paste, "Tiny") == ([], 0)
    assert found(paste, "Tiny", 100) == ([("cached", -200)], 0)
    assert found(body, "Tiny", 100) == ([], -200)
    (cause,) = explain_bill(body, "Tiny", 300 - 128).causes
    assert (cause.kind, cause.measured) == ("cached", False)


def test_an_image_behind_a_url():
    assert found(LINKED, "Tiny", 10 + 414) == ([("image", 414 - 1024)], 0)
    need("gpt-4o")
    assert found(LINKED, "gpt-4o", 8 + 765) == ([("image", 765)], 0)
    assert found(LINKED, "gpt-4o", 8 + 766) == ([], 766)  # No number of tiles gives that.


@pytest.mark.parametrize("billed", [None, -1, "90", 1.5])
def test_a_bad_figure(billed):
    with pytest.raises(InspectorError, match="whole number"):
        explain_bill(FRANCE, "Tiny", billed)


def test_the_command_line(tmp_path, capsys):
    need(DEEPSEEK), need("gpt-4o")
    (file := tmp_path / "paste").write_text(json.dumps({"messages": FRANCE}) + '\n{"usage": {"prompt_tokens": 90}}')
    assert main(["inspect", str(file), "-m", DEEPSEEK]) == 0
    assert "+79: The provider counted with thinking high" in capsys.readouterr().out
    assert main(["inspect", str(file), "-m", "Tiny", "--billed", "1000", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["bill"] == {
        "billed": 1000,
        "causes": [],
        "unexplained": 962,
        "hints": [],
    }
    assert main(["inspect", str(file), "-m", "gpt-4o", "--billed", "14"]) == 0
    out, err = capsys.readouterr()
    assert "≈ 14 tokens on gpt-4o, under its maker's rules" in out and "equals our count" in out and "83%" in err

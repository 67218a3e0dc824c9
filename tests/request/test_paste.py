"""What people really paste."""

import json
import shlex

import pytest

from inspector import inspect
from inspector.core.errors import InputError
from inspector.core.json_values import decode
from inspector.request.paste import read_paste
from tests.samples import WEATHER, assistant, call, result, system, user
from tests.support import noted

BODY = {"model": "Tiny", "messages": [user('It\'s "$5" \\ é\n')]}
JSON = json.dumps(BODY, indent=2, ensure_ascii=False)
CURL = 'curl https://api.example.com/v1/chat/completions \\\n  -H "Authorization: Bearer $KEY" \\\n  '
ESCAPED = json.dumps(BODY).replace("\\", "\\\\")


def reading(text):
    paste = read_paste(text)
    return paste.value, paste.wire, paste.model


@pytest.mark.parametrize(
    "text",
    [
        f"\n\n  {JSON}\n",
        f"\ufeff{JSON}",
        JSON.replace("\n", "\r\n"),
        f"```json\n{JSON}\n```\n",
        f"```json\n{JSON}\n```\n".replace("\n", "\r"),
        f"~~~JSON\r\n{JSON}\r\n~~~",
        f"{CURL}-d {shlex.quote(JSON)}",
        f"$ {CURL}--data \\\n{shlex.quote(JSON)} | jq .".replace("\\\n", "\\\r\n"),
        f"```bash\n# Count it\n{CURL}--json={shlex.quote(JSON)}\n```",
        f"{CURL}--data-binary @- <<'EOF'\n{JSON}\nEOF",
        CURL + '-d "' + ESCAPED.replace('"', '\\"').replace("$", "\\$") + '"',
        CURL + "--data-raw $'" + ESCAPED.replace("'", "\\'") + "'",
        json.dumps({"custom_id": "1", "body": BODY}),
    ],
)
def test_a_body_however_it_is_wrapped(text):
    assert reading(text) == (BODY, "chat", "Tiny")


def test_a_bare_array():
    assert reading(json.dumps(BODY["messages"])) == (BODY["messages"], "chat", None)


def test_curls_url_settles_the_format():
    assert read_paste(f"curl https://api.example.com/v1/messages -d {shlex.quote(JSON)}").wire == "messages"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_encodings(encoding):
    assert decode(JSON.encode(encoding)) == JSON


def test_other_encodings_are_refused_with_the_place():
    with pytest.raises(InputError, match="UTF-8 at byte 3"):
        decode("café au lait".encode("cp1252"))


@pytest.mark.parametrize(
    "text",
    [
        "",
        " a\r\n",
        "{a}",
        "[1, 2]",
        '{"city": "Oslo"}',
        '{"cut": ',
        "curl is a tool",
        "# Title\n{a}",
        "```py\nx = 1\n```",
        f"See:\n{JSON}",
    ],
)
def test_anything_else_is_text_exactly_as_it_is(text):
    assert reading(text) == (text, "text", None)


def test_the_reading_can_be_forced():
    assert read_paste(JSON, "text").value == JSON
    with pytest.raises(InputError, match="line 1, column 1"):
        read_paste("Hello", "request")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"messages": [\n  {"role": "user" "content": "a"}]}', "line 2, column 19"),
        ('```json\n{"messages": [}\n```', "line 2, column 15"),
        ("{'messages': [\n{'role': 'user' 3}]}", "line 2, column"),
        ('// Saved today\n{"messages": [\n{"role": "user" 3}]}', "line 3, column"),
        ('"messages": []', "line 1, column 11"),
        ('{"messages": [], "x": NaN}', "column 23: NaN"),
        ('{"messages": ' + "[" * 100_000, "deeper than 128"),
        (f"{JSON} trailing", "Extra data"),
        (f"{json.dumps(BODY)}\n{json.dumps(BODY)}\n", "several requests"),
        (json.dumps([BODY, BODY]), "several requests"),
        (json.dumps({"requests": [{"params": BODY}]}), "several requests"),
        (f"```\n{JSON}\n```\n```\n{JSON}\n```", "several requests"),
        (f"{CURL}-d {shlex.quote(JSON)}\n" * 2, "several requests"),
        (f"{CURL}-d @body.json", "from a file"),
        (CURL + '-d \'{"messages": [', "unclosed quote on line 3"),
        (" " * (32 * 2**20 + 1), "32 MiB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_broken_request_is_not_counted_as_text(text, message):
    with pytest.raises(InputError, match=message):
        read_paste(text)


def test_a_responses_body_is_the_same_conversation():
    body = {
        "instructions": "S",
        "previous_response_id": "resp_1",
        "tools": [{"type": "function", **WEATHER["function"]}, {"type": "web_search"}],
        "input": [
            user([{"type": "input_text", "text": "Hi"}]),
            {"type": "reasoning", "id": "rs_1"},
            {"type": "function_call", "call_id": "1", "name": "f", "arguments": "{}"},
            {"type": "function_call", "call_id": "2", "name": "g", "arguments": "{}"},
            {"type": "function_call_output", "call_id": "1", "output": "r"},
            {"type": "item_reference", "id": "msg_1"},
        ],
    }
    same = [system("S"), user("Hi"), assistant(None, call("1", "f", {}), call("2", "g", {})), result("1", "r")]
    assert read_paste(json.dumps(body)).wire == "responses"
    inspection = inspect(body, "Tiny")
    assert inspection.prompt == inspect({"messages": same, "tools": [WEATHER]}, "Tiny").prompt
    assert noted(inspection, "uncounted") == ["previous_response_id", "tools[1]", "input[1]", "input[5]"]
    assert inspect({"model": "Tiny", "input": "Hi"}).prompt == "<s>user:Hi</s><s>"

"""Each format of log gives its calls, with their usage once. On Tiny, a user's "Hi" is 10 tokens."""

import base64
import gzip
import json

import pytest
import yaml

from inspector import count, report
from tests.analysis.logs.support import billed, column, exchange, log, report_of
from tests.samples import WEATHER, assistant, system, user
from tests.support import GLM, need, shared

BODY = {"model": "Tiny", "messages": [user("Hi")]}
OPENAI = {"usage": {"prompt_tokens": 12, "completion_tokens": 3, "prompt_tokens_details": {"cached_tokens": 4}}}
USAGE = {"input_tokens": 2, "cache_read_input_tokens": 4, "cache_creation_input_tokens": 6, "output_tokens": 1}
STREAM = "".join(
    f"event: x\r\ndata: {json.dumps(event)}\r\n\r\n"
    for event in ({"message": {"usage": USAGE}}, {"usage": {"output_tokens": 3}})
)
SECRET = {"Authorization": "Bearer sk-secret"}


def har(*texts, **content):
    entries = [
        {
            "startedDateTime": "2026-01-01T10:00:00+02:00",
            "request": {"url": "https://example.com/v1?key=sk-secret", "headers": [SECRET], "postData": {"text": text}},
            "response": {"content": content},
        }
        for text in texts
    ]
    return {"log": {"version": "1.2", "entries": entries}}


def otlp(*spans):
    def wrapped(value):
        return {"intValue": str(value)} if isinstance(value, int) else {"stringValue": value}

    written = [
        {"spanId": str(number), "attributes": [{"key": key, "value": wrapped(span[key])} for key in span]}
        for number, span in enumerate(spans)
    ]
    return {"resourceSpans": [{"resource": {}, "scopeSpans": [{"scope": {}, "spans": written}]}]}


SPAN = {"gen_ai.request.model": "Tiny", "gen_ai.usage.input_tokens": 12, "gen_ai.usage.output_tokens": 3}
SPAN |= {"gen_ai.usage.cache_read.input_tokens": 4}
PARTS = {"gen_ai.input.messages": json.dumps([{"role": "user", "parts": [{"type": "text", "content": "Hi"}]}])}
OBSERVATION = {"type": "GENERATION", "traceId": "t", "model": "Tiny", "input": json.dumps([user("Hi")])}
OBSERVATION |= {"usageDetails": {"input": 8, "input_cached_tokens": 4, "output": 3, "total": 15}}
CASSETTE = {
    "request": {"uri": "https://example.com", "headers": SECRET, "body": json.dumps(BODY)},
    "response": {"body": {"string": gzip.compress(json.dumps(OPENAI).encode())}},
}
WITH_ONE_CALL = {
    "beside": [{"request": BODY | {"api_key": "sk-secret", "x-token": "sk-secret"}, "response": OPENAI}],
    "inline": [BODY | OPENAI | {"extra_headers": SECRET}],
    "respelled": [BODY | {"usage": {"prompt_tokens": 12.0, "completion_tokens": 3.0, "cached_tokens": 4}}],
    "on the next line": [BODY, OPENAI],
    "array": json.dumps([{"request": BODY, "response": OPENAI}], indent=2),
    "har": json.dumps(har(json.dumps(BODY), text=json.dumps(OPENAI)), indent=1),
    "har in base64": [
        har(json.dumps(BODY), text=base64.b64encode(json.dumps(OPENAI).encode()).decode(), encoding="base64")
    ],
    "vcr": yaml.safe_dump({"interactions": [CASSETTE], "version": 1}),
    "openai batch": [
        {"custom_id": "b", "response": None, "error": {"code": "expired"}},
        {"custom_id": "a", "response": {"status_code": 200, "body": OPENAI}},
        {"custom_id": "a", "method": "POST", "url": "/v1/chat/completions", "body": BODY},
    ],
    "litellm": [
        {"id": "a", "call_type": "acompletion", "startTime": 1.7e9, "metadata": SECRET, "response": OPENAI, **BODY}
    ]
    * 2,
    "otlp": json.dumps(
        otlp(SPAN | PARTS, SPAN | {"gen_ai.operation.name": "invoke_agent"}, {"http.method": "GET"}), indent=1
    ),
    "flat otlp": [otlp(SPAN | {"gen_ai.prompt.0.role": "user", "gen_ai.prompt.0.content": "Hi"})],
    "langfuse": json.dumps({"data": [OBSERVATION, OBSERVATION | {"type": "SPAN"}], "meta": {}}, indent=1),
}


@pytest.mark.parametrize("name", WITH_ONE_CALL)
def test_a_request_and_its_usage(name):
    result = report_of(WITH_ONE_CALL[name])
    assert (result.errors, column(result, "total"), billed(result)) == ([], [10], [(12, 4, None, 3)])
    assert result.totals["billed_cost"] == pytest.approx((8 * 2 + 4 * 0.5 + 3 * 8) / 1e6)
    assert count(result.request(0)) == 10
    assert "sk-secret" not in str([result.request(0), result.notes, result.calls.to_csv()])


def test_anthropics_batches_and_streams():
    results = log([{"custom_id": "a", "result": {"type": "succeeded", "message": {"usage": USAGE}}}], "results.jsonl")
    requests = log([{"requests": [{"custom_id": name, "params": BODY} for name in "ba"]}])
    assert billed(report([results, requests])) == [(None,) * 4, (12, 4, 6, 1)]
    assert billed(report_of([har(json.dumps(BODY), text=STREAM)])) == [(12, 4, 6, 3)]


def test_other_traffic_is_passed_over_unless_it_was_billed():
    other = report_of([har("a=1", '{"event": 1}', None, text="<html>")])
    assert (other.totals["calls"], other.errors) == (0, [])
    assert billed(report_of([har(None, text=json.dumps(OPENAI))])) == [(12, 4, None, 3)]


def test_a_remote_tools_key_is_not_kept():
    tool = {"type": "mcp", "server_url": "https://example.com", "authorization": "sk-secret", "headers": SECRET}
    assert "sk-secret" not in str(report_of([{"model": "Tiny", "input": "Hi", "tools": [tool]}]).request(0))


def test_requests_in_any_format_or_wrapping():
    gemini = {"contents": [{"role": "user", "parts": [{"text": "Hi"}]}]}
    text = "\n".join([json.dumps(gemini), json.dumps({"model": "x", "input": "Hi"}), f"INFO body={BODY}"])
    assert column(report_of(text, "Tiny"), "total") == [10, 10, 10]


def test_training_rows():
    messages = [system("Be"), user("Hi"), assistant("Yo")]
    turns = [{"from": "human", "value": "Hi"}, {"from": "gpt", "value": "Yo"}]
    rows = [{"messages": messages}, {"system": "Be", "conversations": turns}, {"id": 7, "text": "four"}]
    result = report_of([*rows, {"messages": messages, "max_tokens": 5}], "Tiny")
    closed = len("system:Be" + "user:Hi" + "assistant:Yo") + 6
    assert column(result, "total") == [closed, closed, 4, closed + 1]
    assert column(result, "training") == [True, True, True, False]


def test_usage_with_no_request_is_still_billed():
    result = report_of([{"model": "Tiny", **OPENAI}, exchange([user("Hi")], tools=[WEATHER])])
    assert column(result, "billed_input") == [12, None] and column(result, "total")[0] is None


@pytest.mark.parametrize(
    ("file", "bills"),
    [("openai-agent.har", [65, 18]), ("langfuse-openai-agents.json", [55, 85]), ("vcr-crusoe-glm.yaml", [167, 214])],
)
def test_real_logs_are_counted_as_they_were_billed(file, bills):
    need(GLM), need("gpt-4o")
    result = report_of(shared(f"samples/logs/{file}"))
    assert (result.errors, column(result, "billed_input"), column(result, "total")) == ([], bills, bills)


def test_real_rows_and_messages():
    text = shared("samples/datasets/instructor-finetune.jsonl")
    rows = [json.loads(line) | {"add_generation_prompt": False} for line in text.splitlines()]
    assert column(report_of(text, "Tiny"), "total") == [count(row, "Tiny") for row in rows]
    messages = shared("samples/logs/otel-genai-input-messages.json")
    assert column(report_of(messages, "Tiny"), "total") == [count(json.loads(messages), "Tiny")]

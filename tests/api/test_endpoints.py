"""The endpoints, on real servers."""

import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from inspector import count
from tests.places import ROOT
from tests.samples import assistant, call, parts, user
from tests.servers import UVICORN, running
from tests.support import GLM, HOSTED, image_block, image_url, need, picture

TOKENIZE, COUNT = "/v1/tokenize", "/v1/messages/count_tokens"
HI = {"model": "tiny", "messages": [user("Hi")]}  # <s>user:Hi</s><s> is 10 tokens.
BAD_TYPE = "Failed to deserialize the JSON body into the target type: "
JSON_TYPE = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def plain():
    with running([*UVICORN[:-1], "--workers=2", "--port"], TOKEN_INSPECTOR_PRELOAD="Tiny") as server:
        yield server


@pytest.fixture(scope="module", params=["site", "plain"])
def client(request):
    with httpx.Client(base_url=request.getfixturevalue(request.param).url, timeout=60) as client:
        yield client


def test_counts(client):
    assert client.post(TOKENIZE + "?beta=true", json=HI).json() == {"model": "Tiny", "tokens": 10}
    assert client.post(TOKENIZE, json=HI | {"text": "abc"}).json() == {"model": "Tiny", "tokens": 3}
    assert client.post(TOKENIZE, json={"model": "Tiny", "text": ""}).json()["tokens"] == 0
    assert client.post(COUNT, json=HI | {"max_tokens": 5, "stream": True}).json() == {"input_tokens": 10}


@pytest.mark.parametrize(
    ("path", "body", "status", "message"),
    [
        (
            TOKENIZE,
            HI | {"model": "gpt-4"},
            400,
            "tokenize is available for the hosted open models; unknown model: gpt-4$",
        ),
        (TOKENIZE, HI | {"model": "glm-5.2"}, 400, ".*unknown model: glm-5.2$"),
        (TOKENIZE, HI | {"model": "SmolLM2"}, 400, ".*unknown model: SmolLM2$"),
        (TOKENIZE, HI | {"model": "google-t5/t5-base"}, 400, ".*unknown model"),
        (TOKENIZE, HI | {"model": "."}, 400, ".*unknown model"),
        (COUNT, HI | {"model": "x"}, 400, "count_tokens is available for the hosted open models; unknown model: x$"),
        (
            COUNT,
            {"messages": [user("Hi")]},
            400,
            "count_tokens is available for the hosted open models; unknown model: $",
        ),
        (TOKENIZE, {"model": "Tiny"}, 400, "send `text` or `messages`$"),
        (TOKENIZE, {"model": "Tiny", "text": "é" * 2_000_001}, 413, "text too long$"),
        (TOKENIZE, HI | {"functions": [{"name": "f"}] * 10_001}, 413, r"functions\[10000\]: over the limit of 10,000"),
        (TOKENIZE, {"text": "a"}, 422, BAD_TYPE + "missing field `model`"),
        (TOKENIZE, {"model": "Tiny", "text": 1}, 422, BAD_TYPE + "text: expected a string"),
        (TOKENIZE, [], 422, BAD_TYPE),
        (COUNT, {"model": "Tiny"}, 422, BAD_TYPE + "missing field `messages`"),
        (COUNT, HI | {"system": 1}, 422, BAD_TYPE + "system"),
        (TOKENIZE, HI | {"model": "Missing"}, 503, "token counting is temporarily unavailable for this model$"),
        (COUNT, HI | {"model": "Missing"}, 503, "token counting is temporarily unavailable for this model$"),
        (TOKENIZE, HI | {"messages": [user([{"type": "input_image"}])]}, 400, r"messages\[0\].content\[0\] belongs"),
        (TOKENIZE, HI | {"tools": [{"name": "f", "inputSchema": {}}]}, 400, r"tools\[0\].inputSchema belongs"),
        (TOKENIZE, HI | {"messages": [{"role": "user", "parts": parts("a")}]}, 400, r"messages\[0\].parts belongs"),
        (TOKENIZE, HI | {"system": "S"}, 400, f"system .*{COUNT}"),
        (
            COUNT,
            HI | {"messages": [assistant("", call("1", "f", "{}"))]},
            400,
            rf"messages\[0\].tool_calls .*{TOKENIZE}",
        ),
        (TOKENIZE, HI | {"messages": [user([image_url("ftp://x")])]}, 400, r"messages\[0\].content\[0\]: an image"),
        (COUNT, HI | {"messages": [user("\ud83d")]}, 400, r"messages\[0\].content: half a surrogate"),
        (COUNT, HI | {"messages": []}, 400, "No messages"),
        (COUNT, '{"model": }', 400, "Invalid JSON at line 1, column 11"),
        (TOKENIZE, "[" * 100_000, 400, ".*deeper than 128"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_errors(client, path, body, status, message):
    reply = client.post(path, content=body if isinstance(body, str) else json.dumps(body), headers=JSON_TYPE)
    error = reply.json()["error"]
    assert reply.status_code == status and re.match(message, error["message"])
    assert error == {"type": "api_error" if status == 503 else "invalid_request_error", "message": error["message"]}
    assert reply.json() == {"error": error} | ({"type": "error"} if path == COUNT and status in (400, 503) else {})


def test_a_header_says_how_many_parts_went_uncounted(client):
    assert client.post(TOKENIZE, json=HI).headers["X-Uncounted-Parts"] == "0"
    reply = client.post(COUNT, json=HI | {"messages": [user([*parts("Hi"), *[{"type": "document"}] * 2])]})
    assert (reply.json(), reply.headers["X-Uncounted-Parts"]) == ({"input_tokens": 10}, "2")


def test_content_type_and_paths(client):
    reply = client.post(COUNT, content=json.dumps(HI))
    error = {"type": "invalid_request_error", "message": "Expected request with `Content-Type: application/json`"}
    assert (reply.status_code, reply.json()) == (415, {"error": error})
    assert client.post(
        COUNT, content=json.dumps(HI), headers={"Content-Type": "Application/JSON; charset=utf-8"}
    ).is_success
    for path, status in (("/v1", 404), ("/v1/chat/completions", 404), (TOKENIZE, 405)):
        reply = client.get(path)
        assert reply.status_code == status and "error" in reply.json()


def test_the_body_limit_with_and_without_a_length(client):
    at_limit = json.dumps(HI).encode().ljust(32 * 2**20)
    assert client.post(TOKENIZE, content=at_limit, headers=JSON_TYPE).json()["tokens"] == 10
    for content in (at_limit + b" ", iter([at_limit, b" "])):
        reply = client.post(COUNT, content=content, headers=JSON_TYPE)
        assert (reply.status_code, [*reply.json()]) == (413, ["error"])


@pytest.mark.parametrize("header", [{"Host": "example.com"}, {"X-Forwarded-For": "127.0.0.1"}, {"Forwarded": "for=a"}])
def test_with_no_keys_only_a_local_caller_is_served(client, header):
    reply = client.post(COUNT, json=HI, headers=header)
    error = {"type": "authentication_error", "message": "Missing authentication"}
    assert (reply.status_code, reply.json()) == (401, {"error": error})
    assert client.get("/v1/models", headers=header | {"x-api-key": "k"}).json()["error"]["message"] == "Invalid API key"


def test_nobody_is_local_to_a_server_on_every_interface():
    with running([*UVICORN[:-1], "--host=0.0.0.0", "--port"]) as server:
        assert httpx.post(server.url + TOKENIZE, json=HI).status_code == 401


def test_keys():
    with running(UVICORN, TOKEN_INSPECTOR_API_KEYS="one, two,") as server:

        def answer(headers):
            reply = httpx.post(server.url + TOKENIZE, json=HI, headers=headers).json()
            return reply.get("tokens") or reply["error"]["message"]

        assert answer({}) == answer({"x-api-key": ""}) == "Missing authentication"
        assert answer({"x-api-key": "on"}) == answer({"x-api-key": "é".encode()}) == "Invalid API key"
        assert answer({"Authorization": "bearer one"}) == answer({"x-api-key": "two", "Host": "example.com"}) == 10


def test_both_sdks_list_the_models(site):
    import anthropic
    import openai

    theirs = [model.id for model in anthropic.Anthropic(base_url=site.url, api_key="k").models.list()]
    listed = [*openai.OpenAI(base_url=site.url + "/v1", api_key="k").models.list()]
    assert theirs == [model.id for model in listed] and len(theirs) == 12 + 5 and set(HOSTED) < set(theirs)
    assert listed[0].endpoints == [TOKENIZE, COUNT]


@pytest.mark.parametrize("model", ["Tiny", GLM])
def test_a_coding_agents_body_through_anthropics_sdk(site, model):
    import anthropic

    need(model)
    schema = {"type": "object", "properties": {"path": {"type": "string"}}}
    thought = {"type": "thinking", "thinking": "Look first.", "signature": "abc"}
    use = {"type": "tool_use", "id": "toolu_1", "name": "tool_1", "input": {"path": "a.png"}}
    answer = {
        "type": "tool_result",
        "tool_use_id": "toolu_1",
        "content": [*parts("Read"), image_block(picture(1024, 768))],
    }
    body = {
        "model": model,
        "system": [{"type": "text", "text": "You write code.", "cache_control": {"type": "ephemeral"}}],
        "tools": [{"name": f"tool_{n}", "description": "Does things", "input_schema": schema} for n in range(40)],
        "thinking": {"type": "enabled", "budget_tokens": 2000},
        "messages": [user("Open it"), assistant([thought, use]), user([answer])],
    }
    functions = [{"name": f"tool_{n}", "description": "Does things", "parameters": schema} for n in range(40)]
    same_without_the_image = {
        "tools": [{"type": "function", "function": function} for function in functions],
        "messages": [
            {"role": "system", "content": "You write code."},
            user("Open it"),
            assistant(None, call("toolu_1", "tool_1", '{"path":"a.png"}')),
            {"role": "tool", "tool_call_id": "toolu_1", "content": "Read"},
        ],
    }
    sdk = anthropic.Anthropic(base_url=site.url, api_key="k")
    for messages in (sdk.messages, sdk.beta.messages):
        assert messages.count_tokens(**body).input_tokens == count(same_without_the_image, model) + 1036
    with pytest.raises(anthropic.BadRequestError, match="unknown model"):
        sdk.messages.count_tokens(model="x", messages=[user("Hi")])


def test_others_are_answered_while_a_runaway_is_stopped_and_no_input_is_logged(site):
    with ThreadPoolExecutor() as pool, httpx.Client(base_url=site.url, timeout=60) as client:
        assert client.post(TOKENIZE, json=HI).is_success
        runaway = pool.submit(client.post, TOKENIZE, json={"model": "Runaway", "messages": [user("my secret")]})
        for _ in range(20):
            assert client.post(TOKENIZE, json=HI).json()["tokens"] == 10
        assert not runaway.done()
        assert runaway.result().status_code == 400 and "stopped" in runaway.result().text
    assert "my secret" not in (log := site.log.read_text()) and "Traceback" not in log, log


def test_the_plain_app_does_not_import_streamlit():
    code = "import sys, inspector.api, inspector.inspection; sys.exit('streamlit' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0


def test_the_page_is_not_served_to_a_foreign_host(site):
    assert httpx.get(site.url, headers={"Host": "example.com"}).status_code == 403


def test_no_framing_site_can_command_the_page(site):
    assert httpx.get(f"{site.url}/_stcore/host-config").json()["allowedOrigins"] == []

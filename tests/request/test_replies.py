"""A request that is pasted with its response."""

import json

import pytest

from inspector import count
from inspector.core.errors import InputError
from inspector.request.paste import read_paste
from inspector.request.usage import Billed, billed_in
from tests.samples import user

BODY = {"model": "Tiny", "messages": [user("Hi")]}
USAGE = {"prompt_tokens": 100, "completion_tokens": 7, "prompt_tokens_details": {"cached_tokens": 64}}
REPLY = {"choices": [{"message": {"role": "assistant", "content": "It's {here}{}"}}], "usage": USAGE}
REQUEST, RESPONSE = json.dumps(BODY), json.dumps(REPLY)
CURL = f"curl https://example.com/v1/chat/completions -d '{REQUEST}'"
PASTES = {
    "two lines": f"{REQUEST}\n{RESPONSE}\n",
    "touching": REQUEST + RESPONSE,
    "indented": f"{json.dumps(BODY, indent=2)}\n\n{json.dumps(REPLY, indent=2)}",
    "fenced": f"```json\n{REQUEST}\n```\n```json\n{RESPONSE}\n```",
    "labelled": f"Request: {REQUEST}\nResponse: {RESPONSE}",
    "curl": f"$ {CURL}\n{RESPONSE}me@laptop:~$ ",
    "curl with headers": f"{CURL} -i\nHTTP/2 200\ncontent-type: application/json\n\n{RESPONSE}",
    "stream": f'{CURL}\ndata: {{"choices": [], "usage": null}}\n\ndata: {RESPONSE}\n\ndata: [DONE]\n',
    "pair": json.dumps({"request": BODY, "response": REPLY}),
    "pair of bodies": json.dumps({"request": {"body": BODY}, "response": {"status_code": 200, "body": REPLY}}),
}


@pytest.mark.parametrize("title", PASTES)
def test_the_request_is_counted_and_the_usage_kept(title):
    paste = read_paste(PASTES[title])
    assert (paste.billed, count(paste)) == (Billed(100, 64, 7), 10)


def test_all_input_is_billed_input_however_a_provider_splits_it():
    anthropic = {"input_tokens": 6, "cache_read_input_tokens": 64, "cache_creation_input_tokens": 30}
    responses = [
        {"usage": {"input_tokens": 100, "input_tokens_details": {"cached_tokens": 64}, "output_tokens": 7}},
        {"usage": {"prompt_tokens": 100, "prompt_cache_hit_tokens": 64, "completion_tokens": 7}},
        {"usage": anthropic | {"output_tokens": 7}},
        {"usage": {"inputTokens": 36, "cacheReadInputTokens": 64, "outputTokens": 7}},
        {
            "usageMetadata": {"promptTokenCount": 100, "cachedContentTokenCount": 64}
            | {"candidatesTokenCount": 3, "thoughtsTokenCount": 4}
        },
    ]
    assert {billed_in(response) for response in responses} == {Billed(100, 64, 7)}
    events = {"message": {"usage": anthropic | {"output_tokens": 1}}}, {"usage": {"output_tokens": 7}}
    assert billed_in(*events) == Billed(100, 64, 7)
    assert billed_in({"prompt_eval_count": 5}) == Billed(5, None, None)
    assert billed_in({"usage": {"prompt_tokens": "5"}}, {"usage": []}, None) is None


def test_a_log_is_still_a_log_and_prose_still_text():
    for log in (PASTES["two lines"] * 2, f"{PASTES['pair']}\n{PASTES['pair']}"):
        with pytest.raises(InputError, match="several requests"):
            read_paste(log)
    prose = f"The API said:\n{RESPONSE}"
    assert (read_paste(prose).value, read_paste(prose).billed) == (prose, None)

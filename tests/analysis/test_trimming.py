"""Taking parts out of a request."""

import copy

import pytest

from inspector import inspect
from inspector.analysis.trimming import own_tokens, saving, units, without
from inspector.request.recognise import read
from tests.generate import as_messages
from tests.samples import AGENT, assistant, parts, system, user


def trimmed(body, *kinds):
    before = copy.deepcopy(body)
    after = without(body, [unit for unit in units(read(body)) if unit.kind in kinds])
    assert body == before
    return after


def test_a_call_and_its_result_go_together():
    assert trimmed(AGENT, "call and result") == AGENT | {"messages": [system("S"), user("Go"), user("So?")]}
    assert trimmed(AGENT["messages"], "call and result", "system") == [user("Go"), user("So?")]
    assert [*trimmed(AGENT, "tool")] == ["model", "messages", "stream"]


def test_trimming_keeps_the_wire_format():
    body = as_messages(AGENT)
    assert trimmed(body, "call and result", "system") == {
        "messages": [user(parts("Go")), user(parts("So?"))],
        "tools": body["tools"],
    }
    body["messages"][2]["content"] += parts("And this")
    assert trimmed(body, "call and result")["messages"][1] == user(parts("And this"))
    made = {"type": "function_call", "call_id": "1", "name": "f", "arguments": "{}"}
    items = [user("Go"), assistant("Wait"), made, {"type": "function_call_output", "call_id": "1", "output": "r"}]
    assert trimmed({"input": items}, "call and result") == {"input": [user("Go")]}


def test_figures():
    body = [system("abc"), user("Hi")]
    whole, found = inspect(body, "Tiny"), units(read(body))
    assert own_tokens(whole, found) == [3, 2]
    assert saving(whole, inspect(without(body, found[:1]), "Tiny"), 9) == (12, pytest.approx(12 * 2e-6), 9, -1)

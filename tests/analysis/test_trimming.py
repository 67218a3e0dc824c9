"""Taking parts out of a request."""

import copy

import pytest

from inspector import InspectorError, count, inspect, trim
from inspector.analysis.units import is_same_request, own_tokens, units
from inspector.request.recognise import read
from tests.generate import as_messages
from tests.samples import AGENT, SEARCH, WEATHER, assistant, call, parts, result, system, user
from tests.support import GLM, need, without

HISTORY = [system("S"), user("a" * 50), assistant("b" * 50), user("c" * 50), assistant("d" * 50), user("Last")]
EXCHANGE = 50 + len("user:") + 50 + len("assistant:") + 4  # Each message has <s> and </s>.


def trimmed(body, *kinds):
    before = copy.deepcopy(body)
    after = without(body, *kinds)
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


def test_a_request_is_known_again_after_a_new_message():
    ids = [unit.id for unit in units(read(HISTORY))]
    assert is_same_request(ids, units(read([*HISTORY, assistant("More")])))
    assert not is_same_request(ids, units(read(AGENT)))


def test_a_body_that_loses_its_system_prompt_keeps_its_count():
    need(GLM)
    after = without({"system": "S", "messages": [user("Hi")], "thinking": {"type": "disabled"}}, "system")
    assert count(after, GLM) == count(after, GLM, wire="messages")


@pytest.mark.parametrize(("excess", "exchanges"), [(0, 0), (1, 1), (EXCHANGE, 1), (EXCHANGE + 1, 2)])
def test_the_oldest_go_first_and_no_more_than_is_needed(excess, exchanges):
    fitted = trim(HISTORY, "Tiny", count(HISTORY, "Tiny") - excess)
    assert fitted.request == [HISTORY[0], *HISTORY[1 + 2 * exchanges :]]
    assert (fitted.over, fitted.saved) == (0, EXCHANGE * exchanges)
    assert fitted.saved_cost == pytest.approx(EXCHANGE * exchanges * 2e-6)


def test_turns_come_back_if_a_tool_leaves_room():
    fitting = {"messages": [HISTORY[0], *HISTORY[3:]]}
    assert trim({"messages": HISTORY, "tools": [SEARCH]}, "Tiny", count(fitting, "Tiny")).request == fitting


def test_lossless_edits_go_first():
    def history(answer):
        return [*HISTORY, assistant(None, call("1", "f", "{}")), result("1", answer)]

    loose, tight = history("[\n  1\n]"), history("[1]")
    assert trim(loose, "Tiny").request == trim(loose, "Tiny", count(tight, "Tiny")).request == tight
    assert trim(loose, "Tiny", count(loose, "Tiny")).request == loose


def test_what_must_stay_stays_and_the_rest_is_said():
    choice = {"type": "function", "function": {"name": "find_trains"}}
    fitted = trim({"messages": HISTORY, "tools": [WEATHER, SEARCH], "tool_choice": choice}, "Tiny", 10)
    least = {"messages": [system("S"), user("Last")], "tools": [SEARCH], "tool_choice": choice}
    assert (fitted.request, fitted.over) == (least, count(least, "Tiny") - 10)


def test_plain_text_is_refused():
    with pytest.raises(InspectorError, match="plain text"):
        trim("Hello", "Tiny")

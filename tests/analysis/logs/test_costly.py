"""Small logs that could cost too much get a right answer, or a refusal at a stated limit."""

import pytest

from inspector import report
from inspector.analysis.logs import threads
from inspector.analysis.logs.batches import batches_of
from inspector.core.errors import TooLargeError
from tests.analysis.logs.support import column, lines, log, report_of
from tests.analysis.logs.test_transcripts import claude
from tests.samples import assistant, user

GOOD = lines([{"messages": [user("Hi")]}])


@pytest.mark.parametrize("bad", ["{}\n" * 4, "prose\n" * 4, '{"data": [1, 2, 3, 4]}', "[]\n" * 4, '{"log": {}}\n' * 4])
def test_too_many_bad_records_are_refused(bad, monkeypatch):
    monkeypatch.setattr("inspector.analysis.logs.records.MAX_BAD_RECORDS", 4)
    assert len(report_of(GOOD + bad).errors) == 4
    with pytest.raises(TooLargeError, match="Over 4 records"):
        report_of(GOOD + "{}\n" + bad)


def test_a_record_with_too_many_values_is_not_parsed():
    result = report_of(GOOD + '{"data": [' + "[]," * 1_400_000 + "1]}")
    [error] = result.errors
    assert (len(result.calls), error["line"]) == (1, 2)
    assert "2,000,000 commas" in error["message"]


@pytest.mark.parametrize(
    "document", ["[\n" + '{"role": "user", "content": "a"},\n' * 3 + "]", "{\n" + ' "a": 1,\n' * 3 + "}"]
)
def test_a_record_that_is_read_in_pieces_is_limited_too(document, monkeypatch):
    monkeypatch.setattr("inspector.analysis.logs.splitting.MAX_MESSAGES", 2)
    assert "over 2 messages or fields" in report_of(document).errors[0]["message"]


def pi_turn(number, text="Hi"):
    reply = assistant("Yes") | {"usage": {"input": 5}}
    return [{"type": "message", "message": user(text)}, {"type": "message", "id": f"a{number}", "message": reply}]


def claude_turn(number):
    return [claude(f"u{number}", f"a{number - 1}", "Hi"), claude(f"a{number}", f"u{number}", "Yes", f"m{number}")]


def codex_turn(number):
    items = [{"type": "response_item", "payload": message} for message in (user("Hi"), assistant("Yes"))]
    usage = {"type": "token_count", "info": {"total_token_usage": {"input_tokens": 5 * (number + 1)}}}
    return [*items, {"type": "event_msg", "payload": usage}]


@pytest.mark.parametrize("turn", [pi_turn, claude_turn, codex_turn])
def test_a_transcript_stops_at_the_limit_of_its_history_and_keeps_the_calls_before(turn, monkeypatch):
    for module in ("transcript", "codex"):
        monkeypatch.setattr(f"inspector.analysis.logs.formats.{module}.MAX_HISTORY", 4)
    result = report_of([entry for number in range(9) for entry in turn(number)])
    [error] = result.errors
    assert len(result.calls) == 2
    assert "Over 4 entries" in error["message"]


def test_a_batch_holds_few_calls_that_repeat_a_large_history(monkeypatch):
    monkeypatch.setattr("inspector.analysis.logs.batches.BATCH_CHARACTERS", 1_000_000)
    entries = pi_turn(0, "a" * 2_000_000) + [entry for number in range(1, 6) for entry in pi_turn(number)]
    assert max(len(batch.items) for batch in batches_of([log(entries)])) == 2


def test_a_call_is_held_against_an_earlier_one_only_once(monkeypatch):
    compared, likeness = [], threads._likeness
    monkeypatch.setattr(threads, "_likeness", lambda *args: compared.append(args) or likeness(*args))
    first = [*map(user, "abcx")]
    result = report_of([{"messages": first}, {"messages": [assistant("Yes"), *[user("x")] * 50]}])
    assert (column(result, "thread"), len(compared)) == ([1, 2], 1)


def test_results_with_one_id_go_to_their_own_folder_first_and_then_in_order():
    request = {"custom_id": "1", "method": "POST", "url": "/v1/chat/completions", "body": {"messages": [user("Hi")]}}

    def results(*figures):
        bodies = ({"usage": {"prompt_tokens": figure}} for figure in figures)
        return [{"custom_id": "1", "response": {"status_code": 200, "body": body}} for body in bodies]

    files = [
        log([request] * 2, "a/in"),
        log([request], "b/in"),
        log(results(30), "b/out"),
        log(results(10, 20), "c/out"),
    ]
    assert column(report(files), "billed_input") == [10, 20, 30]

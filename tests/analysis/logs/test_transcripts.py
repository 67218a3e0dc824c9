"""Agents' transcripts: repeated and running usage, branches, sub-agents and compaction."""

import pytest

from inspector import report
from tests.analysis.logs.support import billed, column, log, report_of
from tests.support import shared


def said(result, call):
    """The texts of a call's request, in order."""

    def texts(value):
        if isinstance(value, list):
            return [text for item in value for text in texts(item)]
        if isinstance(value, dict):
            return texts([value.get(key) for key in ("content", "text", "name", "output")])
        return [value] if value else []

    body = result.request(call)
    return " ".join(texts(body.get("messages") or body["input"]))


def claude(name, parent, content, reply=None, output=1, **fields):
    message = {"role": "assistant" if reply else "user", "content": content}
    if reply:
        usage = {"input_tokens": 10, "cache_read_input_tokens": 100, "cache_creation_input_tokens": 1000}
        usage |= {"output_tokens": output, "cache_creation": {"ephemeral_1h_input_tokens": 600}}
        message |= {"id": reply, "model": "claude-sonnet-4-5", "usage": usage}
    return {"type": message["role"], "uuid": name, "parentUuid": parent, "sessionId": "s", "message": message} | fields


def use(name):
    return [{"type": "tool_use", "id": name, "name": name, "input": {}}]


def answer(name):
    return [{"type": "tool_result", "tool_use_id": name, "content": name.upper()}]


CLAUDE = [
    {"type": "summary", "summary": "A title", "leafUuid": "x"},
    claude("1", None, "go"),
    claude("2", "1", use("ls"), "m1", output=1),
    claude("3", "2", use("cat"), "m1", output=50),
    claude("4", "2", answer("ls")),
    claude("s1", None, "look", isSidechain=True),
    claude("s2", "s1", "seen", "m2", isSidechain=True),
    claude("5", "3", answer("cat")),
    {"type": "system", "uuid": "6", "parentUuid": "5"},
    claude("7", "6", "done", "m3"),
    claude("8", "1", "again", "m4"),
    {"type": "system", "subtype": "compact_boundary", "uuid": "9", "parentUuid": None, "logicalParentUuid": "8"},
    claude("10", "9", "summary", isCompactSummary=True),
    claude("11", "10", "on", "m5"),
]


def test_claude_code():
    result = report_of(CLAUDE)
    assert [said(result, call) for call in range(5)] == ["go", "look", "go ls cat LS CAT", "go", "summary"]
    assert column(result, "thread") == [1, 2, 1, 1, 1] and column(result, "line") == [3, 7, 10, 11, 14]
    assert billed(result)[0] == (1110, 100, 1000, 50) and result.totals["total"] is None
    # Anthropic's rates for Sonnet 4.5: input, reads, writes for five minutes and for an hour, and output.
    assert column(result, "billed_cost")[0] == pytest.approx(
        (10 * 3 + 100 * 0.3 + 400 * 3.75 + 600 * 6 + 50 * 15) / 1e6
    )


def test_a_resumed_transcript_repeats_no_call():
    resumed = log([*CLAUDE, claude("12", "11", "more"), claude("13", "12", "ok", "m6")], "resumed.jsonl")
    assert report([log(CLAUDE), resumed]).totals["calls"] == 6


def test_the_gap_to_the_bill_is_not_in_the_log():
    result = report_of(CLAUDE[:4], "Tiny")
    assert (column(result, "total"), column(result, "not_in_log")) == ([10], [1100])
    assert any("claude-sonnet-4-5 are counted with the tokenizer of Tiny" in note for note in result.notes)


def codex(kind, **payload):
    return {"type": kind, "payload": payload}


def item(role, text):
    return codex("response_item", type="message", role=role, content=[{"type": "input_text", "text": text}])


def usage(total, last=None):
    def figures(tokens):
        return {"input_tokens": tokens, "cached_input_tokens": tokens // 2, "output_tokens": tokens // 10}

    info = {"total_token_usage": figures(total), "last_token_usage": last and figures(last)}
    return codex("event_msg", type="token_count", info=info)


CODEX = [
    codex("session_meta", id="a"),
    codex("turn_context", model="Tiny"),
    item("user", "go"),
    codex("event_msg", type="token_count", info=None),
    codex("response_item", type="function_call", call_id="c", name="ls", arguments="{}"),
    codex("response_item", type="function_call_output", call_id="c", output="LS"),
    usage(100, 100),
    usage(100, 100),
    item("assistant", "done"),
    usage(300),
    item("user", "undone"),
    codex("event_msg", type="thread_rolled_back", num_turns=1),
    item("user", "more"),
    item("assistant", "ok"),
    usage(600, 300),
    codex("compacted", message="", replacement_history=[item("user", "summary")["payload"]]),
    item("assistant", "on"),
    usage(640, 40),
]


def test_codex():
    result = report_of(CODEX)
    assert [said(result, call) for call in range(4)] == ["go", "go ls LS", "go ls LS done more", "summary"]
    assert billed(result) == [(tokens, tokens // 2, None, tokens // 10) for tokens in (100, 200, 300, 40)]
    assert column(result, "breaks_at") == [None, None, None, "input[0].content[0]"]


def test_a_codex_fork_copies_its_parents_usage():
    own = [item("user", "fork"), item("assistant", "ok"), usage(700, 60)]
    fork = log([codex("session_meta", id="b", forked_from_id="a"), *CODEX, *own], "a-fork.jsonl")
    twin = log([codex("session_meta", id="c"), *CODEX[1:7]], "twin.jsonl")
    assert report([fork, log(CODEX), twin]).totals["billed_input"] == 640 + 60 + 100


def pi(name, parent, text, tokens=None, **fields):
    message = {"role": "user", "content": [{"type": "text", "text": text}]}
    if tokens is not None:
        figures = {"input": tokens, "output": 1, "cacheRead": 0, "cacheWrite": 0, "cost": {"total": tokens / 100}}
        message |= {"role": "assistant", "model": "Tiny", "usage": figures}
    return {"type": "message", "id": name, "parentId": parent, "message": message | fields}


def test_pi():
    summarising = {"input": 70, "output": 5, "cacheRead": 0, "cacheWrite": 0}
    entries = [
        {"type": "session", "version": 3, "id": "s", "cwd": "/"},
        pi("1", None, "go"),
        pi("2", "1", "cut", 0, stopReason="aborted"),
        pi("3", "2", "first", 10),
        pi("4", "3", "left"),
        pi("5", "4", "second", 20),
        {"type": "branch_summary", "id": "6", "parentId": "3", "summary": "tried"},
        pi("7", "6", "third", 30),
        {
            "type": "compaction",
            "id": "8",
            "parentId": "7",
            "summary": "all",
            "firstKeptEntryId": "7",
            "usage": summarising,
        },
        pi("9", "8", "next"),
        pi("10", "9", "fourth", 40),
    ]
    result = report_of(entries)
    assert [said(result, call) for call in (0, 1, 2, 4)] == ["go", "go first left", "go first tried", "all third next"]
    assert column(result, "billed_input") == [10, 20, 30, 70, 40] and column(result, "billed_cost")[:3] == [
        0.1,
        0.2,
        0.3,
    ]


def test_a_real_run_of_pi():
    result = report_of(shared("samples/transcripts/pi.jsonl"))
    figures = {"billed_input": 47_526_750, "billed_cached": 43_229_469, "billed_written": 4_296_232}
    figures |= {"calls": 439, "billed_output": 83_156, "billed_cost": pytest.approx(30.33, abs=0.005)}
    assert result.totals == figures | {"total": None, "reusable": None}
    assert len(result.misses) == 37 and 0.45 < result.misses["cost"].sum() / 30.33 < 0.55


@pytest.mark.parametrize(("file", "bill"), [("claude-code", (10, 0, 0, 5)), ("codex", (16341, 3584, 0, 81))])
def test_every_type_of_record_is_read(file, bill):
    result = report_of(shared(f"samples/transcripts/{file}.jsonl"), "Tiny")
    assert (result.errors, billed(result)) == ([], [bill])


def test_claude_codes_streamed_output():
    def streamed(entry):
        return {key: entry[key] for key in ("type", "uuid", "message")} | {
            "session_id": "s",
            "parent_tool_use_id": None,
        }

    summed = {"type": "result", "session_id": "s", "usage": {"input_tokens": 20, "output_tokens": 51}}
    result = report_of([*(streamed(CLAUDE[index]) for index in (1, 2, 3, 4, 7, 9)), summed, {"text": "A row"}], "Tiny")
    assert column(result, "billed_output") == [None, 50, 1] and said(result, 2) == "go ls cat LS CAT"

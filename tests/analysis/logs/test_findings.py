"""Threads, misses, spending and savings. On Tiny a byte is a token, at $2, or $0.50 from a cache, and $8 out."""

import csv
import io
import json

import pandas as pd
import pytest

from inspector import count, report
from inspector.analysis.logs import example, export
from inspector.analysis.logs.frames import rows_of
from inspector.models.catalog import resolve
from inspector.models.loading import load
from tests.analysis.logs.support import START, column, exchange, log, report_of
from tests.samples import assistant, call, result, system, tool, user
from tests.support import GLM, need

LONG = user("x" * 2000)
MORE = [assistant("Well"), user("And?")]
READ, WRITE = tool("read", "Read a file"), tool("write", "Write a file")


def test_threads_are_told_apart_and_outlast_changes():
    one, two = [user("One"), *MORE], [user("Two"), assistant("Hm"), user("And?")]
    calls = [
        [system("A"), one[0]],
        [system("A"), two[0]],
        [system("B"), *one],
        [system("A"), *two],
        [system("B"), user("Uno"), *one[1:], assistant("So"), user("Bye")],
        [system("A"), user("Three")],
        [system("A"), *two[1:], assistant("Oh"), user("Next")],
    ]
    found = report_of([exchange(messages) for messages in calls])
    assert column(found, "thread") == [1, 2, 1, 2, 1, 3, 2]
    changed = [None, None, "messages[0].content", None, "messages[1].content", None, "messages[1].content"]
    assert column(found, "breaks_at") == changed


def test_moving_a_cache_marker_breaks_nothing():
    def marked(text):
        return user([{"type": "text", "text": text, "cache_control": {"type": "ephemeral"}}])

    found = report_of([exchange([marked("Hi")]), exchange([user("Hi"), MORE[0], marked("And?")])])
    assert (column(found, "thread"), column(found, "breaks_at")) == ([1, 1], [None, None])


def test_reusable_is_against_any_earlier_call_to_the_same_model():
    texts = [
        ("abcdef", "Tiny", 0),
        ("abXYZ", "Tiny", 2),
        ("abcdeZ", "Tiny", 3),
        ("abcdef", "Argued", 4),
        ("abX", "Tiny", 1),
    ]
    found = report_of([exchange([user(text)], model=model, second=second) for text, model, second in texts])
    frame = 1 + len("user:")
    assert column(found, "line") == [1, 5, 2, 3, 4]
    assert column(found, "reusable") == [0, frame + 2, frame + 3, frame + 5, 0]


FIRST = {"messages": [system("At 9:00"), LONG], "tools": [READ, WRITE]}


@pytest.mark.parametrize(
    ("change", "cause", "path"),
    [
        ({"messages": [system("At 9:01"), LONG, *MORE]}, "changed", "messages[0].content"),
        ({"tools": [WRITE, READ]}, "reordered", "tools[0]"),
        ({"tools": [READ]}, "removed", "tools[1]"),
        ({"second": 301}, "idle", None),
        ({"second": 299}, "unknown", None),
    ],
)
def test_a_miss_has_its_cause_and_its_cost(change, cause, path):
    second = FIRST | {"messages": [*FIRST["messages"], *MORE]} | change
    found = report_of([exchange(tokens=3000, cached=0, **FIRST), exchange(tokens=3100, cached=1000, **second)])
    (miss,) = rows_of(found.misses)
    assert (miss["cause"], miss["path"], miss["tokens"], miss["basis"]) == (cause, path, 2000, "billed")
    assert miss["cost"] == pytest.approx(2000 * 1.5e-6)
    assert any(saving.dollars == pytest.approx(miss["cost"]) for saving in found.savings)
    if cause == "changed":
        assert (miss["old"], miss["new"]) == ("At 9:00", "At 9:01")


def test_a_hit_is_no_miss():
    assert report_of([exchange([LONG], 3000, 0), exchange([LONG, *MORE], 3100, 2944)]).misses.empty


def test_a_template_that_rewrites_history():
    need(GLM)
    thought = assistant(None, call("a", "read", "{}"), reasoning_content="Let me look")
    turn = [user("Go"), thought, result("a", "word " * 500)]
    found = report_of([exchange(turn, model=GLM), exchange([*turn, *MORE], model=GLM)])
    (miss,) = rows_of(found.misses)
    assert (miss["cause"], miss["basis"], column(found, "breaks_at")) == ("template", "counted", [None, None])
    assert miss["tokens"] > 500


def test_what_was_paid_for():
    history = [system("s" * 50), user("Go"), assistant(None, call("a", "read", "{}")), result("a", "r" * 700), *MORE]
    bodies = [{"messages": history[:end], "tools": [READ, WRITE]} for end in (2, 4, 6)]
    found = report_of([exchange(tokens=count(body, "Tiny"), **body) for body in bodies])
    parts = {(row["kind"], row["tool"]): row for row in rows_of(found.parts)}
    assert (parts["system", None]["tokens"], parts["tool_result", "read"]["tokens"]) == (150, 1400)
    assert parts["tool_definition", "write"]["tokens"] == 3 * len(json.dumps(WRITE))
    assert [tool for (_, tool), row in parts.items() if row["never_called"]] == ["write"]
    assert found.parts["cost"].sum() == pytest.approx(found.totals["billed_cost"])
    largest = rows_of(found.items)[0]
    assert [largest[key] for key in ("call", "path", "size", "times")] == [1, "messages[3].content", 700, 2]
    savings = [saving.dollars for saving in found.savings if saving.basis == "billed"]
    assert savings == pytest.approx([700 * 2e-6, 3 * len(json.dumps(WRITE)) * 2e-6])


def test_a_tool_that_only_a_response_calls_was_called():
    record = exchange([user("Go")], 9, tools=[READ])
    record["response"]["choices"] = [{"message": assistant(None, call("a", "read", "{}"))}]
    assert not report_of([record]).parts["never_called"].any()


def test_unknown_is_never_zero():
    found = report_of(
        [exchange([user("Hi")], model="Missing"), exchange([user("Hi")], 5, model="nobody/knows", second=86400)]
    )
    unknown = dict.fromkeys(("total", "billed_cached", "billed_written", "billed_cost", "reusable"))
    assert found.totals == {"calls": 2, "billed_input": 5, "billed_output": 0, **unknown}
    assert [row["billed_input"] for row in rows_of(found.by_model_and_day)] == [None, 5]
    assert not found.errors and "no known price" in " ".join(found.notes)


def test_a_bill_has_the_prices_of_its_date():
    """OpenAI cut o3's input from $10 to $2 on 10 June 2025."""
    records = [{"model": "o3", "usage": {"prompt_tokens": 1000, "completion_tokens": 0}}] * 2
    found = report_of(
        [record | {"time": day} for record, day in zip(records, ("2025-05-01", "2025-07-01"), strict=True)]
    )
    assert column(found, "billed_cost") == pytest.approx([0.01, 0.002])


def test_the_same_workload_elsewhere():
    calls = [([LONG], 0), ([LONG, *MORE], 10), ([LONG, *MORE, *MORE], 900)]
    found = report_of([exchange(messages, 1, model="claude-opus-5", second=at, output=100) for messages, at in calls])
    totals = [count(messages, "Tiny") for messages, _ in calls]
    workload = found.on("Tiny")
    assert (workload.total, workload.cached, workload.output) == (sum(totals), totals[0], 300)
    assert workload.cost == pytest.approx((sum(totals[1:]) * 2 + totals[0] * 0.5 + 300 * 8) / 1e6)
    assert (found.on("Lossy").lossy_calls, found.on("Lossy").cost) == (2, None)
    assert "unavailable" in found.on("Missing").error


def test_a_training_set():
    rows = [{"messages": [user("u" * size), assistant("aaaa")]} for size in range(1, 101)]
    frame = len("user:" + "assistant:") + 4
    training = report_of(rows, "Tiny").training(limit=frame + 4 + 97)
    assert training.percentiles == {rank: frame + 4 + rank for rank in (50, 90, 95, 99, 100)}
    assert training.over["line"].tolist() == [100, 99, 98] and training.lossy.empty
    assert sum(rows for _, _, rows in training.histogram) == 100
    assert training.assistant_share == pytest.approx(400 / (5050 + 400 + 100 * frame))
    assert len(report_of(rows[:5], "Lossy").training().lossy) == 5


def test_the_example_shows_each_cause():
    found = report_of(example.agent_log(load(resolve("Tiny"))))
    assert set(found.misses["cause"]) == {"changed", "reordered", "idle"} and found.calls["thread"].nunique() == 3


def test_exports_keep_text_as_text(tmp_path):
    attack = "<script>private</script>"
    first = {"messages": [system(attack), LONG], "tools": [tool("<b>", "")], "model": "=cmd()"}
    second = first | {"messages": [system("Other"), LONG, *MORE]}
    found = report(log([exchange(tokens=3000, cached=0, **body) for body in (first, second)], "<i>.jsonl"), "Tiny")
    assert "private" not in export.to_html(found) + export.to_json(found) + export.to_csv(found)
    page = export.to_html(found, with_text=True)
    assert (
        "&lt;script&gt;private" in page
        and "&lt;b&gt;" in page
        and "<script" not in page
        and "http" not in page.replace("http-equiv", "")
    )
    row = next(csv.DictReader(io.StringIO(export.to_csv(found))))
    assert (row["model"], row["billed_input"], row["billed_cost"]) == ("'=cmd()", "3000", "")
    export.write(found, tmp_path / "calls.parquet", None, (), False)
    back = pd.read_parquet(tmp_path / "calls.parquet")
    assert rows_of(back) == rows_of(found.calls) and back["time"][0].timestamp() == START


def test_progress_can_stop_the_work():
    def stop(share, calls):
        raise KeyboardInterrupt(share, calls)

    with pytest.raises(KeyboardInterrupt) as stopped:
        report([log([exchange([LONG])]), log([exchange([LONG])])], progress=stop)
    assert stopped.value.args == (0.5, 1)

"""`advise`, `trim`, `diff`, and the breakdown."""

import json
from pathlib import Path

import pytest

from tests.samples import assistant, call, result, system, tool, user
from tests.support import need


def answered(answer):
    return {"model": "Tiny", "messages": [user("Go"), assistant(None, call("1", "f", "{}")), result("1", answer)]}


LOOSE = {"a": answered('[\n  "\x9b"\n]')}


def test_advise(run):
    (row,) = json.loads(run("advise a --json", LOOSE)[1])
    assert (row["path"], row["saves"], row["lossless"]) == ("messages[2].content", 4, True) and "JSON" in row["reason"]
    out = run("advise a")[1]
    assert out.startswith("messages[2].content: saves 4 tokens, $0.000008, lossless") and "\x9b" not in out


def test_trim(run):
    status, out, _ = run("trim a", LOOSE)
    assert (status, json.loads(out)) == (0, answered('["\x9b"]')) and "\x9b" not in out
    assert run("trim a --max-tokens 10")[0] == 0
    status, out, err = run("trim a --max-tokens 7")
    assert (status, json.loads(out)["messages"]) == (1, [user("Go")]) and "3 tokens over" in err


def test_diff(run):
    files = {name: [system(f"Day {name}"), user("Hi")] for name in "ab"}
    found = json.loads(run("diff a b -m Tiny --json", files)[1])
    assert (found["shared_tokens"], found["missed_tokens"], found["breaks_at"]) == (12, 12, "messages[0].content")
    assert (found["miss_cost"], found["changes"][0]["change"]) == (pytest.approx(12 * 1.5e-6), "changed")
    assert "breaks at messages[0].content, and misses 12 tokens, which cost $0.000018" in run("diff a b -m Tiny")[1]
    assert "does not break" in run("diff a a -m Tiny")[1]


def test_the_breakdown_has_one_row_for_each_tool(run):
    tools = [tool(f"f{n}", "x" * n, a={"description": "y"}) for n in range(114)]
    out = run("inspect a -m Tiny --largest-first --out a.html", {"a": {"messages": [user("Hi")], "tools": tools}})[1]
    sources, kinds, inside, _ = ([line.split() for line in table.splitlines()[1:]] for table in out.split("\n\n"))
    assert [row[-1] for row in sources[:114]] == [f"f{n}" for n in reversed(range(114))]
    assert (len(sources), kinds[0][-1]) == (114 + 3, "tool_definition")
    assert ["parameter", "description"] in [row[2:] for row in inside]
    assert "f113" in Path("a.html").read_text("utf-8")


def test_compare_marks_a_total_that_is_not_exact(run):
    need("gpt-4o")
    _, inexact, exact = run("compare a -m gpt-4o -m Tiny", {"a": [user("Hi")]})[1].splitlines()
    assert "≈" in inexact and "≈" not in exact


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("advise text -m Tiny", "plain text"),
        ("diff a broken", "broken: "),
        ("diff - -", "standard input"),
        ("inspect a --out a", "must end in .html"),
        ("inspect a --out nowhere/a.html", "Cannot write"),
    ],
)
def test_an_error_is_one_line(run, command, message):
    status, out, err = run(command, LOOSE | {"text": "Hello", "broken": '{"messages": ['})
    assert (status, out, err.count("\n")) == (2, "", 1) and message in err

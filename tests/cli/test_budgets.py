"""`count` on many files, and the gate."""

import json

import pytest
import yaml

from tests.places import ROOT
from tests.samples import parts, user

PROJECT = """[tool.token-inspector]
version = 1
model = "Tiny"

[tool.token-inspector.budgets]
"prompts/**/*.txt" = 3
"prompts/long.txt" = 5
"""
FILES = {"pyproject.toml": PROJECT, "prompts/long.txt": "abcde", "prompts/deep/b.txt": "abcd", "other.txt": "abcdefg"}
PDF = {"type": "document", "source": {"type": "base64", "media_type": "application/pdf", "data": "JVBERi0="}}


def test_a_row_for_each_file_and_a_bad_one_spoils_only_its_own(run):
    status, out, _ = run("count p c -m Tiny", {"p/a": "a", "p/q/b": "bb", "p/.git/x": "x", "p/.env": "x", "c": "ccc"})
    rows = [line.split() for line in out.splitlines()[1:]]
    assert (status, rows) == (0, [["1", "Tiny", "p/a"], ["2", "Tiny", "p/q/b"], ["3", "Tiny", "c"]])
    assert run("count p c -m Tiny --max-tokens 2")[0] == 1
    status, out, _ = run("count nowhere c -m Tiny --json")
    missing, counted = json.loads(out)
    assert (status, counted["total"]) == (2, 3) and "Cannot read nowhere" in missing["error"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_budgets_by_path(run, encoding):
    status, out, _ = run("count --json", FILES | {"pyproject.toml": PROJECT.replace("\n", "\r\n").encode(encoding)})
    rows = [(row["file"], row["total"], row["budget"], "failure" in row) for row in json.loads(out)]
    assert (status, rows) == (1, [("prompts/deep/b.txt", 4, 3, True), ("prompts/long.txt", 5, 5, False)])


def test_one_file_has_its_budget_from_anywhere_and_options_win(run, monkeypatch):
    assert run("count other.txt", FILES) == (0, "7\n", "")
    assert run("count body", {"body": {"model": "Lossy", "messages": [user("Hi")]}})[1] == "2\n"
    monkeypatch.chdir("prompts/deep")
    assert run("count b.txt") == (1, "4\n", "over budget: 4 tokens, and the limit is 3\n")
    assert run("count b.txt --max-tokens 4")[0] == 0


def test_the_hook_counts_only_files_with_a_budget(run):
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    command = hook["entry"].removeprefix("token-inspector ")
    assert run(f"{command} other.txt", FILES) == (0, "", "")
    status, out, _ = run(f"{command} other.txt prompts/deep/b.txt")
    assert status == 1 and "b.txt" in out and "other" not in out


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version = 1", "version = 2", "only version 1"),
        ("model", "modle", "modle: unknown key"),
        ("= 3", '= "3"', '"prompts/**/*.txt": expected a number'),
        ("= 3", "=", "line 6"),
        ("long.txt", "gone.txt", 'no file matches the budget "prompts/gone.txt"'),
    ],
)
def test_bad_settings_are_named(run, old, new, message):
    status, out, err = run("count", FILES | {"pyproject.toml": PROJECT.replace(old, new)})
    assert (status, out, err.count("\n")) == (2, "", 1) and message in err and "pyproject.toml" in err


def test_a_project_that_never_names_us_is_left_alone(run):
    assert run("count a -m Tiny", {"pyproject.toml": "[broken", "a": "a"}) == (0, "1\n", "")
    assert run("count a -m Tiny --only-budgeted")[0] == 2


@pytest.mark.parametrize("command", ["count pdf", "inspect pdf", "count pdf text", "trim pdf"])
def test_uncounted_content_fails_the_gate(run, command):
    assert run(f"{command} -m Tiny", {"pdf": [user([*parts("Read"), PDF])], "text": "a"})[0] == 0
    status, out, err = run(f"{command} -m Tiny --max-tokens 100")
    assert status == 1 and "uncounted content at messages[0].content[1]" in out + err
    assert run(f"{command} -m Tiny --max-tokens 100 --allow-uncounted")[0] == 0

"""`token-inspector log`."""

import gzip
import json

import pytest

from inspector.cli import main
from tests.analysis.logs.support import exchange, lines
from tests.samples import assistant, user
from tests.support import cli

LOG = lines([exchange([user("Hi")], 12, 4, output=3), exchange([user("\x1b[2J")], model="claude-opus-5")]) + "{broken\n"


def test_json_from_gzip_on_standard_input():
    status, out, err = cli("log", "-", "--json", input=gzip.compress(LOG.encode()))
    found = json.loads(out)
    figures = {"total": 10, "billed_input": 12, "billed_cached": 4, "billed_written": None, "billed_output": 3}
    figures |= {"billed_cost": pytest.approx(42e-6), "reusable": 0}
    assert status == 0 and found["totals"] == {"calls": 2, **figures}
    first = {"file": "standard input", "line": 1, "model": "Tiny", "breaks_at": None, **figures}
    assert {key: found["calls"][0][key] for key in first} == first and found["calls"][1]["total"] is None
    assert [(error["file"], error["line"]) for error in found["errors"]] == [("standard input", 3)]
    assert "line 3: Invalid JSON" in err and "partial" in err


def test_the_summary(tmp_path, capsys):
    (path := tmp_path / "log.jsonl").write_text(LOG)
    assert main(["log", str(path), "-m", "Tiny", "--compare", "Lossy", "--out", str(tmp_path / "report.html")]) == 0
    out = capsys.readouterr().out
    assert "$0.000042" in out and "Lossy" in out and "\\x1b[2J" in out and "\x1b" not in out
    assert "What was paid for" in (tmp_path / "report.html").read_text("utf-8")
    path.write_text(lines([{"messages": [user("Hi"), assistant("Yo")]}]))
    assert main(["log", str(path), "-m", "Tiny", "--limit", "20"]) == 0
    assert "Rows over 20 tokens: 1" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["absent.jsonl"], "Cannot read absent.jsonl"),
        (["empty.json"], "holds no call"),
        (["log.json", "--out", "report.docx"], "end its name in"),
        (["log.json", "--out", "log.json"], "one of the log's own files"),
        (["log.json", "--jobs", "0"], "1 or more"),
        (["log.json", "-m", "claude-opus-5"], "cannot be counted"),
        (["log.json", "-m", "Missing"], "unavailable"),
    ],
)
def test_errors(words, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "log.json").write_text(LOG)
    (tmp_path / "empty.json").write_text("")
    assert main(["log", *words]) == 2 and message in capsys.readouterr().err

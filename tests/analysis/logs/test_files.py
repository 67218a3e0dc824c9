"""Files as people have them, and bad ones."""

import gzip
import json
import random

import pytest

from inspector import InspectorError, report
from inspector.analysis.logs import cassettes, splitting
from tests import generate
from tests.analysis.logs.support import column, exchange, lines, report_of
from tests.analysis.logs.test_formats import WITH_ONE_CALL
from tests.analysis.logs.test_transcripts import CLAUDE, CODEX, pi
from tests.samples import user

RECORDS = [exchange([user("Hi")], 12), exchange([user("Hé")], 13)]
GOOD = lines(RECORDS[:1])


@pytest.mark.parametrize(
    "text", [lines(RECORDS), json.dumps(RECORDS), json.dumps(RECORDS, indent=1, ensure_ascii=False)]
)
def test_files_as_people_save_them(text):
    variants = [text.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-32")]
    variants += [text.replace("\n", end).encode() for end in ("\r\n", "\r", "\n \n")]
    for data in [*variants, f"\n\n{text}\n\n".encode(), gzip.compress(variants[1])]:
        result = report_of(data)
        assert (column(result, "total"), result.errors) == ([10, 11], [])


def test_a_document_streams_and_knows_its_lines(monkeypatch):
    monkeypatch.setattr(splitting, "_BLOCK", 7)
    text = json.dumps({"n": 123456789012, "data": [*RECORDS, 12345678901234567890]}, indent=1)
    result = report_of(text)
    starts = [number for number, line in enumerate(text.split("\n"), 1) if line == "  {"]
    assert column(result, "line") == starts and [error["line"] for error in result.errors] == [text.count("\n") - 1]


def test_folders(tmp_path):
    (tmp_path / "deep").mkdir()
    (tmp_path / "a.jsonl").write_text(GOOD)
    (tmp_path / "deep" / "b.JSON.gz").write_bytes(gzip.compress(GOOD.encode()))
    (tmp_path / "notes.txt").write_text("Not a log")
    result = report([tmp_path, tmp_path / "a.jsonl"])
    assert (result.totals["calls"], result.partial) == (2, False)
    with pytest.raises(InspectorError, match=r"Cannot read .*absent"):
        report(tmp_path / "absent")


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (b'{"messages": [{"role": "user", "cont', "Invalid JSON"),
        (b'{"level": "info"}', "No request"),
        (b'{"messages": [{"role": "wizard", "content": "Hi"}]}', "unknown role"),
        (b'{"messages": [{"role": "user", "content": "\xff"}]}', "UTF-8"),
        (b'{"messages": [{"role": "user", "content": "\\ud83d"}]}', "surrogate"),
        (b'{"messages": [{"role": "user", "content": "Hi", "x": ' + b"[" * 200 + b"]" * 200 + b"}]}", "esting"),
        (b'{"a":' * 100_000 + b"1" + b"}" * 100_000, "Nesting"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_record_spoils_no_other(bad, message):
    result = report_of(b"\n".join([bad, GOOD.encode(), bad, GOOD.encode()]), "Tiny")
    assert [(error["file"], error["line"]) for error in result.errors] == [("log.jsonl", 1), ("log.jsonl", 4)]
    assert message in result.errors[0]["message"] and column(result, "line") == [2, 5]
    assert result.partial and "partial" in result.notes[0]


def test_a_bill_outlasts_its_unreadable_request():
    result = report_of([exchange([{"role": "wizard", "content": "Hi"}], 12)])
    assert (result.totals["billed_input"], result.totals["total"], len(result.errors)) == (12, None, 1)


ALIASES = "interactions:\n- a0: &a0 [x, x]\n" + "".join(f"  a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


@pytest.mark.parametrize(
    ("data", "calls", "message"),
    [
        ("Dear diary,\n" * 100, 0, "no log"),
        (b"%PDF-1.4\n", 0, "PDF"),
        (gzip.compress(b" " * 2**24), 0, "unpacks"),
        (gzip.compress((GOOD + "\n" * 70_000 + GOOD).encode())[:-8], 2, "cannot be read any further"),
        (json.dumps(RECORDS, indent=1)[:-30], 1, "Invalid JSON"),
        (GOOD + "x" * 200_000, 1, "over the limit"),
        (ALIASES, 0, "over the limit"),
        ("interactions:\n- " + "[" * 5000, 0, "esting"),
        ("interactions:\n- key: sk-secret: [", 0, "Invalid YAML"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_what_stops_a_file(data, calls, message, monkeypatch):
    for module in (splitting, cassettes):
        monkeypatch.setattr(module, "MAX_RECORD", 100_000)
    result = report_of(data)
    assert result.totals["calls"] == calls and message in result.errors[-1]["message"]
    assert "sk-secret" not in str(result.errors)


def test_no_damage_to_a_record_is_a_crash():
    rng = random.Random(0)
    logs = [content for content in WITH_ONE_CALL.values() if isinstance(content, list)]
    for records in [*logs, CLAUDE, CODEX, [pi("1", None, "go"), pi("2", "1", "ok", 5)]]:
        damaged = [generate.mutated(rng, record) for _ in range(120 // len(records)) for record in records]
        result = report_of(records + damaged, "Tiny")
        assert set(column(report_of(records), "line")) <= set(column(result, "line"))

"""Small logs for the tests."""

import json

from inspector import report
from inspector.analysis.logs.files import LogFile
from inspector.analysis.logs.frames import rows_of

START = 1_780_000_000


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def log(content, name="log.jsonl"):
    """From text, bytes or records."""
    text = content if isinstance(content, str | bytes) else lines(content)
    return LogFile(name, text if isinstance(text, bytes) else text.encode())


def report_of(content, model=None):
    return report(log(content), model)


def column(result, name):
    return [row[name] for row in rows_of(result.calls[[name]])]


def billed(result):
    names = [f"billed_{name}" for name in ("input", "cached", "written", "output")]
    return [tuple(row.values()) for row in rows_of(result.calls[names])]


def exchange(messages, tokens=None, cached=None, second=0, model="Tiny", output=0, **fields):
    """A record of a gateway's log."""
    record = {"timestamp": START + second, "request": {"model": model, "messages": messages, **fields}}
    if tokens is not None:
        details = {} if cached is None else {"prompt_tokens_details": {"cached_tokens": cached}}
        record["response"] = {"usage": {"prompt_tokens": tokens, "completion_tokens": output, **details}}
    return record

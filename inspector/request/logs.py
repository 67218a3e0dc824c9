"""Logs hold many requests. They are named, and never counted as prose."""

import re
from typing import Any

from inspector.core.errors import InputError, LogError
from inspector.request.signs import is_request

ENVELOPE_KEYS = ("body", "json_data", "json", "data", "params", "request", "generateContentRequest")
_PROGRAMS = ("several commands", "code with several calls", "code with several of them")
_CASSETTE = re.compile(r"(?:---\s+)?(?:http_)?interactions:\s+- ")


def log_error(what: str) -> InputError:
    problem = f"The input holds several requests: it is {what}. Count one at a time, or read it as text."
    if what in _PROGRAMS:
        return InputError(problem)
    return LogError(f"{problem} `token-inspector log` and the Logs page report on all of them.")


def refuse_cassette(text: str) -> None:
    if _CASSETTE.match(text):
        raise log_error("a VCR cassette")


def refuse_log(value: Any) -> None:
    """Raise if this JSON value is a log."""
    if isinstance(value, list):
        first = value[0] if value else None
        if isinstance(first, dict) and _holds_request(first):
            raise log_error("an array of them")
    elif isinstance(value, dict):
        if isinstance(value.get("log"), dict) and "entries" in value["log"]:
            raise log_error("a HAR file")
        if isinstance(value.get("observations"), list):
            raise log_error("a Langfuse export")
        if value.keys() & {"resourceSpans", "resourceLogs"}:
            raise log_error("an OpenTelemetry export")
        for key in ("requests", "interactions", "data"):
            if isinstance(value.get(key), list):
                refuse_log(value[key])


def _holds_request(record: dict[str, Any]) -> bool:
    inner = [record.get(key) for key in ENVELOPE_KEYS]
    return any(isinstance(body, dict) and body.keys() != {"text"} and is_request(body) for body in (record, *inner))

"""A response that was pasted after its request: one JSON value, or a stream of events."""

import re
from contextlib import suppress
from json import JSONDecodeError

from inspector.core.json_values import parse_prefix
from inspector.request.usage import Billed, billed_in

_TAIL = 200_000  # Characters. The usage is near a response's end, so a long text is never searched whole.
_MAX_TRIES = 20
_MAX_PROMPT = 200  # A shell's prompt may follow a command's output.
_VALUE_START = re.compile(r"(?:\n(?:\w{1,20}:[ \t]*+)?|[}\]'][ \t]*+)(?=\{)")
_STREAM_START = re.compile(r"\n(?=event: \w|data: \{)")
_EVENT = re.compile(r"^data: (?=\{)", re.MULTILINE)


def split_reply(source: str) -> tuple[str, Billed] | None:
    """What stands before a response that gives its usage, and that usage."""
    tail = source[-_TAIL:]
    if '"usage' not in tail and '"prompt_eval_count"' not in tail:
        return None
    return _before_stream(source) or _before_value(source)


def _before_stream(source: str) -> tuple[str, Billed] | None:
    if (start := _STREAM_START.search(source)) is None:
        return None
    events = []
    for line in source[start.end() :].split("\n"):
        if event := _EVENT.match(line):
            with suppress(JSONDecodeError):
                events.append(parse_prefix(line, event.end())[0])
    billed = billed_in(*events)
    return billed and (source[: start.start()], billed)


def _before_value(source: str) -> tuple[str, Billed] | None:
    starts = [match.end() for match in _VALUE_START.finditer(source)]
    for start in reversed(starts[-_MAX_TRIES:]):
        with suppress(JSONDecodeError):
            value, end = parse_prefix(source, start)
            rest = source[end:].strip()
            is_last = len(rest) <= _MAX_PROMPT and not re.search(r"[{}]", rest)
            is_record = value.keys() & {"request", "messages", "input"}  # Of a log, with a request of its own.
            if is_last and not is_record and (billed := billed_in(value)):
                return source[:start], billed
    return None

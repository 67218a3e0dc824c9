"""A paste that is one value: JSON, or a literal that is nearly JSON."""

import re
from json import JSONDecodeError
from typing import Any

from inspector.core.errors import InputError, PlacedError
from inspector.core.json_values import LimitError, broken_json, parse_prefix
from inspector.request.logs import log_error
from inspector.request.signs import first_turn_or_tool, is_message, may_hold_request
from inspector.request.wrappings import code
from inspector.request.wrappings.envelopes import known, request_in
from inspector.request.wrappings.found import Found, UnreadableError

_BLANK = re.compile(r"\s*+")
_COMMENTS = re.compile(r"\s*+(?:(?://|#).*+\s*+|/\*(?s:.*?)\*/\s*+)*+")
_START = re.compile(r"""\{\s*+(?:["'“/#]|\w++\s*+:)|\[\s*+[{/#]|"(?:model|messages)"\s*+:|"\s*+(?:\\+"|\\n)?[{\[]""")
_BETWEEN_VALUES = re.compile(r"[\s,;]*+")
_RELAXED = re.compile(r"""[\w'`/#\\\]},+.(<]""")  # Where JSON stops at one of these, another language may go on.


def starts_one(source: str) -> bool:
    return bool(_START.match(source, _skip(_COMMENTS, source, 0)))


def unwrap(source: str, insist: bool = False) -> Found | None:
    """The request that `source` is, or None if it is text. To `insist` is to take any value as a request."""
    try:
        whole = Found(_one_value(source))
    except JSONDecodeError as error:
        if not (insist or may_hold_request(source)):
            return None
        whole = _relaxed(source, error)
    found = request_in(whole.value) or (Found(whole.value) if insist else None)
    if found and whole.wrappings:
        return found._replace(value=known(found.value)).within(*whole.wrappings)
    return found


def _one_value(source: str) -> Any:
    value, end = parse_prefix(source, _skip(_BLANK, source, 0))
    rest = _skip(_BETWEEN_VALUES, source, end)
    if rest == len(source):
        return value
    if is_message(value):
        raise InputError("These are loose messages. Put them in one JSON array to count them as a conversation.")
    if source[rest] in "{[" and (request_in(value) or first_turn_or_tool(source) is not None):
        raise log_error("a log, a transcript or a training file")
    raise JSONDecodeError("Extra data after the request", source, rest)


def _relaxed(source: str, error: JSONDecodeError) -> Found:
    advice = "Mend it, or read it as text."
    if source.startswith(("“", "”", "‘", "’"), error.pos):
        problem = (
            f"There are curly quotes at line {error.lineno}, column {error.colno}, as a word processor writes them"
        )
        raise PlacedError(f"{problem}. JSON needs straight ones. {advice}", error.lineno, error.colno)
    if isinstance(error, LimitError) or not (starts_one(source) and _RELAXED.match(source, error.pos)):
        raise broken_json(error, advice)
    try:
        return code.literal(source)
    except UnreadableError as failure:
        if error.msg.startswith("Extra data") or (failure.line, failure.column) <= (error.lineno, error.colno):
            raise broken_json(error, advice) from None
        problem = f"Invalid literal at line {failure.line}, column {failure.column}: {failure.reason}"
        raise PlacedError(f"{problem}. {advice}", failure.line, failure.column) from None


def _skip(pattern: re.Pattern[str], text: str, start: int) -> int:
    return match.end() if (match := pattern.match(text, start)) else start

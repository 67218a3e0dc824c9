"""A request after a log line's prefix, or anywhere in prose."""

import re
from collections.abc import Iterator

from inspector.core.errors import InputError, PlacedError
from inspector.request.logs import log_error
from inspector.request.signs import may_hold_request
from inspector.request.wrappings import literals
from inspector.request.wrappings.found import Found

# A level, a time, a bracketed tag, an HTTP request's first line, or a short label for the body.
_LOG_LINE = re.compile(
    r"""\W*+(?:.{0,80}?\b(?:DEBUG|INFO|TRACE|WARN(?:ING)?|ERROR)\b
      | .{0,30}?(?:\d\d:\d\d:\d\d|\d{4}-\d\d-\d\dT)
      | (?<=\[)[^]\n]{1,60}\]
      | POST\b
      | (?i:(?:\w++[ _.]){0,2}(?:request|body|payload|options|kwargs|params|messages)\s*+[:=]\s*+(?:[{\[]|$)))""",
    re.VERBOSE,
)
_OPENER = re.compile(r"""\[\s*+\{|\{\s*+(?:["'“]|\w++\s*+:)|"(?=\{\\")""")
_STRING_OR_BRACKET = re.compile(r""""(?:[^"\\]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?|[\[\]{}]""")


def is_log_line(line: str) -> bool:
    return bool(_LOG_LINE.match(line[:300]))


def unwrap(source: str) -> Found | None:
    if not (is_log_line(source[:1000].lstrip()) and may_hold_request(source)):
        return None
    found = embedded(source)
    return found and found.within("a log line")


def embedded(source: str) -> Found | None:
    """The one request that stands anywhere in `source`."""
    requests = filter(None, _in_brackets(source))
    first = next(requests, None)
    if first and next(requests, None):
        raise log_error("a log")
    return first


def _in_brackets(source: str) -> Iterator[Found | None]:
    """What each outermost pair of brackets holds."""
    end = 0
    while opener := _OPENER.search(source, end):
        start, end = opener.start(), _closing(source, opener.start())
        try:
            yield literals.unwrap(source[start:end]) if may_hold_request(source[start:end]) else None
        except PlacedError as error:
            line = source.count("\n", 0, start) + 1
            raise InputError(f"In the request that starts on line {line:,}: {error}") from None


def _closing(source: str, start: int) -> int:
    depth = 0
    for mark in _STRING_OR_BRACKET.finditer(source, start):
        depth += (mark[0] in "[{") - (mark[0] in "]}")
        if depth == 0:
            return mark.end()
    return len(source)

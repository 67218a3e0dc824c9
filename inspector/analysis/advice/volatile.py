"""A date, a time or an id early in the prompt. When it changes, a cache misses everything after it."""

import re
from collections.abc import Iterator

import numpy as np

from inspector.analysis.advice.rule import Finding, Rule
from inspector.analysis.subject import Subject
from inspector.inspection.segments import Segment

FEWEST_AT_RISK = 32  # Tokens.
_EXAMPLE = re.compile(r"(?i)\b(?:e\.g\.|example|such as|format|like )[^\n]*\Z")
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?"
_VOLATILE = re.compile(
    rf"""\b(?:20\d\d[-/]\d\d[-/]\d\d(?:[T\ ][\d:.]++Z?)?
      | \d\d?[/.]\d\d?[/.]20\d\d
      | {_MONTH}\ \d\d?(?:st|nd|rd|th)?,?\ 20\d\d
      | \d\d?\ {_MONTH},?\ 20\d\d
      | [012]?\d:[0-5]\d:[0-5]\d | [01]?\d:[0-5]\d\ ?(?i:[ap]m|utc)
      | 1[6-9]\d{{8}}(?:\d{{3}})?
      | (?i:[\da-f]{{8}}(?:-[\da-f]{{4}}){{3}}-[\da-f]{{12}})
      | (?:req|request|sess|session|trace|run)[_-](?=[A-Za-z]*\d)[A-Za-z\d]{{8,}})\b""",
    re.VERBOSE,
)


def _first(segment: Segment) -> re.Match[str] | None:
    """An example never changes. In a tool's description, code in backticks is one too."""
    text, is_code, end = segment.text, False, 0
    for found in _VOLATILE.finditer(text):
        is_code ^= segment.kind == "tool_definition" and text.count("`", end, found.start()) % 2 == 1
        end = found.start()
        if not (is_code or _EXAMPLE.search(text, max(0, end - 60), end)):
            return found
    return None


def _find(subject: Subject) -> Iterator[Finding]:
    """The first in each text that comes before any reply. What follows one is sent again unchanged."""
    whole, byte, before = subject.whole, 0, 0
    for segment in whole.segments:
        if segment.kind in ("assistant", "reasoning", "tool_call"):
            return
        if segment.kind in ("system", "user", "tool_definition") and segment.path and (found := _first(segment)):
            text = segment.text
            token = int(np.searchsorted(whole.boundaries.ends, byte + len(text[: found.start()].encode()), "right"))
            at_risk = whole.total - before - (token - segment.first_token)
            if at_risk >= FEWEST_AT_RISK:
                yield Finding(segment.path, [], text, text[: found.start()] + text[found.end() :], at_risk)
        byte, before = byte + len(segment.text.encode()), before + segment.tokens


RULE = Rule("A date, time or id early in the prompt breaks the cache: move it to the last message", _find)

"""Characters that JSON has spelled as \\uXXXX."""

import json
import re
from collections.abc import Iterator

from inspector.analysis.advice.rule import Finding, Rule, json_texts, rewriting
from inspector.analysis.subject import Subject

# ASCII stays escaped: it is a quote, a control character, or a < that could start a control token.
_ESCAPE = re.compile(r"\\\\|(\\ud[89ab]..\\ud[c-f]..|\\u(?!00[0-7]|d[89a-f])....)", re.IGNORECASE)


def _unescaped(text: str) -> str:
    def character(escape: re.Match[str]) -> str:
        spelled: str = json.loads(f'"{escape[0]}"')
        return spelled if escape[1] and spelled.isprintable() else escape[0]

    return _ESCAPE.sub(character, text)


def _find(subject: Subject) -> Iterator[Finding]:
    for path, text in json_texts(subject):
        if "\\u" in text:
            yield from rewriting(subject, path, text, _unescaped)


RULE = Rule("\\uXXXX escapes: write the characters themselves", _find, lossless=True)

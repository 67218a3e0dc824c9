"""Indented JSON. It is never written out again, so its numbers stay as they were written."""

import re
from collections.abc import Iterator

from inspector.analysis.advice.rule import Finding, Rule, json_texts, rewriting
from inspector.analysis.subject import Subject

_STRING_OR_SPACE = re.compile(r'("(?:[^"\\]++|\\.)*+")|[ \t\r\n]++')


def _compact(text: str) -> str:
    return "".join(filter(None, _STRING_OR_SPACE.split(text)))


def _find(subject: Subject) -> Iterator[Finding]:
    for path, text in json_texts(subject):
        if "\n" in text.strip():
            yield from rewriting(subject, path, text, _compact)


RULE = Rule("Indented JSON: write it on one line", _find, lossless=True)

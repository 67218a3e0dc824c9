"""Descriptions of tools and parameters that go on after their first sentence."""

import re
from collections.abc import Iterator

from inspector.analysis.advice.rule import Finding, Rule, definitions, schemas_in
from inspector.analysis.subject import Subject
from inspector.request.edits import Edit, value_at

LONGEST = 200  # Characters.
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)\s|(?<=。)|\n")


def _first_sentence(text: str) -> str:
    return _SENTENCE_END.split(text.strip(), maxsplit=1)[0]


def _find(subject: Subject) -> Iterator[Finding]:
    for _, function, root in definitions(subject):
        described = [(value_at(subject.body, function), function)]
        if root:
            described += schemas_in(value_at(subject.body, root), root)
        for fields, path in described:
            text = fields.get("description")
            if isinstance(text, str) and len(text) > LONGEST and (short := _first_sentence(text)) != text:
                yield Finding(path / "description", [Edit(path / "description", _first_sentence)], text, short)


RULE = Rule("A long description: keep its first sentence, or write it shorter", _find)

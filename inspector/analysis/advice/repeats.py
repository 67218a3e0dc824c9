"""A text that the conversation already holds."""

from collections.abc import Iterator

from inspector.analysis.advice.rule import Finding, Rule, rewriting
from inspector.analysis.subject import Subject

SHORTEST = 200  # Characters.


def _find(subject: Subject) -> Iterator[Finding]:
    seen = set()
    for message in subject.conversation.own_messages:
        for part in message.parts:
            if part.text in seen:
                yield from rewriting(subject, part.path, part.text, _pointer)
            elif len(part.text) >= SHORTEST:
                seen.add(part.text)


def _pointer(text: str) -> str:
    return f"[The same as the earlier text that starts “{' '.join(text.split())[:40]}”]"


RULE = Rule("The same content was sent before: point to it", _find)

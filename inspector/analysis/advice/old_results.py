"""Results that the model has long since acted on."""

from collections.abc import Iterator

from inspector.analysis.advice.rule import Finding, Rule, rewriting
from inspector.analysis.subject import Subject

SHORTEST = 200  # Characters.
RECENT_REPLIES = 2  # A result is old once the model has replied this many times after it.


def _find(subject: Subject) -> Iterator[Finding]:
    replies = 0
    for message in reversed(subject.conversation.messages):
        replies += message.role == "assistant"
        if message.role == "tool" and replies >= RECENT_REPLIES:
            for part in message.parts:
                if len(part.text) >= SHORTEST:
                    yield from rewriting(subject, part.path, part.text, lambda _: "[An old result was cleared]")


RULE = Rule("An old tool result: clear it", _find)

"""Tools that the model has had the chance to call, and has not."""

import json
from collections.abc import Iterator

from inspector.analysis.advice.rule import Finding, Rule
from inspector.analysis.subject import Subject
from inspector.request.edits import Edit


def _find(subject: Subject) -> Iterator[Finding]:
    replies = [message for message in subject.conversation.messages if message.role == "assistant"]
    called = {call.name for reply in replies for call in reply.calls}
    for tool in subject.conversation.tools if replies else ():
        if tool.function["name"] not in called and tool.path not in subject.forced_tools:
            yield Finding(tool.path, [Edit(tool.path)], json.dumps(tool.function, ensure_ascii=False), "")


RULE = Rule("This tool was never called: leave it out, or defer it", _find)

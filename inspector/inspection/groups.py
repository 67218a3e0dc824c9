"""Segments added up by kind, by message and by tool."""

from collections.abc import Callable
from dataclasses import dataclass, field

from inspector.inspection.result import Inspection
from inspector.inspection.segments import OVERHEAD, Segment


@dataclass
class Group:
    label: str
    kind: str
    tokens: int = 0
    segments: list[int] = field(default_factory=list)


def by_kind(inspection: Inspection) -> list[Group]:
    return _grouped(inspection, lambda segment: segment.kind)


def by_message(inspection: Inspection) -> list[Group]:
    """Each message's own tokens. Each image stands apart, and so does the template's overhead."""

    messages = inspection.conversation.messages if inspection.conversation else []
    turns = {message.path.steps: message.path for message in messages}

    def label(segment: Segment) -> str:
        if segment.path is None:
            return "template" if segment.kind in OVERHEAD else segment.kind
        if segment.kind == "image":
            return segment.path
        return turns.get(segment.path.steps[:2]) or str(segment.path.steps[0])

    return _grouped(inspection, label)


def by_tool(inspection: Inspection) -> list[Group]:
    """Each tool's definition, its calls and their results."""
    conversation = inspection.conversation
    if conversation is None:
        return []
    names: dict[str | None, str | None] = {tool.path: tool.function["name"] for tool in conversation.tools}
    for message in conversation.messages:
        names |= {tool.path: tool.function["name"] for tool in message.tools}
        names |= {call.path: call.name for call in message.calls}
        if message.role == "tool":
            own = [part.path for part in (message.call_id, message.name, *message.parts) if part]
            own += [image.path for _, image in message.images]
            called = names.get(message.answers) or (message.name and message.name.text)
            names |= dict.fromkeys(own, called or "results of unknown tools")
    return _grouped(inspection, lambda segment: names.get(segment.path))


def _grouped(inspection: Inspection, label_of: Callable[[Segment], str | None]) -> list[Group]:
    groups: dict[str, Group] = {}
    for index, segment in enumerate(inspection.segments):
        if label := label_of(segment):
            group = groups.get(label) or groups.setdefault(label, Group(label, segment.kind))
            group.tokens += segment.tokens
            group.segments.append(index)
    return [*groups.values()]

"""Segments added up by kind, by message and by tool."""

from collections.abc import Callable
from dataclasses import dataclass, field

from inspector.inspection.result import Inspection
from inspector.inspection.segments import Segment


@dataclass
class Group:
    label: str
    kind: str
    tokens: int = 0
    segments: list[int] = field(default_factory=list)


def by_kind(inspection: Inspection) -> list[Group]:
    return _grouped(inspection, lambda segment: segment.kind)


def by_message(inspection: Inspection) -> list[Group]:
    """Each message's own tokens. Each image stands apart, and what has no path is grouped by its kind."""

    messages = inspection.conversation.messages if inspection.conversation else []
    turns = {message.path.steps: message.path for message in messages}

    def label(segment: Segment) -> str:
        if segment.path is None:
            return segment.kind
        if segment.kind == "image":
            return segment.path
        return turns.get(segment.path.steps[:2]) or str(segment.path.steps[0])

    return _grouped(inspection, label)


def by_tool(inspection: Inspection) -> list[Group]:
    """Each tool's definition, its calls and their results. The rest is grouped by its kind."""
    return _grouped(inspection, lambda segment: segment.tool or segment.kind)


def _grouped(inspection: Inspection, label_of: Callable[[Segment], str]) -> list[Group]:
    groups: dict[tuple[str, bool], Group] = {}
    for index, segment in enumerate(inspection.segments):
        label = label_of(segment)
        key = label, label == segment.kind  # A tool may be called `user`.
        if key not in groups:
            groups[key] = Group(label, segment.kind)
        groups[key].tokens += segment.tokens
        groups[key].segments.append(index)
    return [*groups.values()]

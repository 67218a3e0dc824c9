"""Take tools and turns out of a request, and leave the rest as it was written."""

import copy
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from inspector.core.conversation import Conversation, Message
from inspector.core.paths import JsonPath
from inspector.request.recognise import Input


@dataclass
class Unit:
    """What is switched off together: a tool, or a turn with the results of its calls."""

    kind: str
    summary: str
    paths: list[JsonPath]


def units(conversation: Conversation) -> list[Unit]:
    found = [Unit("tool", tool.function["name"], [tool.path]) for tool in conversation.tools]
    callers: dict[str | None, Unit] = {}
    latest = None
    for message in conversation.messages:
        paths = message.origins or [message.path]
        if message.role == "tool" and (caller := callers.get(message.call_id.text) if message.call_id else latest):
            caller.paths += paths
            continue
        found.append(Unit("call and result" if message.calls else message.kind, _summary(message), [*paths]))
        if message.calls:
            latest = found[-1]
            callers |= {call.id: latest for call in message.calls}
    return found


def _summary(message: Message) -> str:
    calls = [f"{call.name}()" for call in message.calls]
    images = ["[image]"] * len(message.images)
    return " ".join(" ".join([*calls, *images, *(part.text[:200] for part in message.parts)]).split())[:120]


def unit_of(path: JsonPath, owners: dict[JsonPath, int]) -> int | None:
    """The innermost unit that holds a segment's path."""
    return next((owners[outer] for outer in path.outwards() if outer in owners), None)


def without(request: Input, removed: Iterable[Unit]) -> Any:
    """A copy of the request, in its own wire format, less those units."""
    body = copy.deepcopy(request)
    places = [[*path.steps] for unit in removed for path in unit.paths]
    root = {"messages": body, "input": body} if isinstance(body, list) else body
    for place in sorted(places, reverse=True):  # From the end, so that the other indexes hold.
        _remove(root, place)
    return body


def _remove(parent: Any, place: list[Any]) -> None:
    """Remove an item, and whatever that leaves hollow, since APIs refuse an empty `tools` or `content`."""
    step, *rest = place
    if rest:
        _remove(parent[step], rest)
        emptied = parent[step] == [] if isinstance(step, str) else rest[0] not in parent[step]
        if not emptied or step in ("messages", "input"):
            return
    del parent[step]

"""Take tools and turns out of a request, and leave the rest as it was written."""

from collections.abc import Iterable
from dataclasses import dataclass

from inspector.core.conversation import Conversation, Message
from inspector.core.paths import JsonPath
from inspector.request.recognise import Input, as_body, recognise
from inspector.request.wires import WIRES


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


def without(request: Input, removed: Iterable[Unit], wire: str | None = None) -> Input:
    """A copy of `request`, in its own `wire` format, less the `removed` units."""
    body = as_body(request, wire)
    own = WIRES[wire or recognise(body)]
    trimmed = own.without(body, (path for unit in removed for path in unit.paths))
    return trimmed[own.turns] if isinstance(request, list) else trimmed

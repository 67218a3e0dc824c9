"""Take tools and turns out of a request, and leave the rest as it was written."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from inspector.core.conversation import Conversation, Message
from inspector.core.paths import JsonPath
from inspector.inspection.result import Inspection
from inspector.request.recognise import Value, as_body, recognise
from inspector.request.wires import WIRES


@dataclass
class Unit:
    """What is switched off together: a tool, or a turn with the results of its calls."""

    kind: str
    summary: str
    paths: list[JsonPath]


def units(conversation: Conversation) -> list[Unit]:
    """The tools and turns of `conversation`, in order."""
    found = [Unit("tool", tool.function["name"], [tool.path]) for tool in conversation.tools]
    callers: dict[JsonPath | None, Unit] = {}
    for message in conversation.own_messages:
        paths = message.origins or [message.path]
        if caller := callers.get(message.answers):
            caller.paths += [path for path in paths if path not in caller.paths]
            continue
        found.append(Unit("call and result" if message.calls else message.kind, _summary(message), [*paths]))
        callers |= {call.path: found[-1] for call in message.calls}
    return found


def _summary(message: Message) -> str:
    calls = [f"{call.name}()" for call in message.calls]
    images = ["[image]"] * len(message.images)
    return " ".join(" ".join([*calls, *images, *(part.text[:200] for part in message.parts)]).split())[:120]


def own_tokens(whole: Inspection, units: list[Unit]) -> list[int]:
    """For each of `units`, the tokens of its segments in `whole`. Leaving it out can save some template too."""
    owners = {path: index for index, unit in enumerate(units) for path in unit.paths}
    sizes = [0] * len(units)
    for segment in whole.segments:
        outer = segment.path.outwards() if segment.path else ()
        if (index := next((owners[path] for path in outer if path in owners), None)) is not None:
            sizes[index] += segment.tokens
    return sizes


class Saving(NamedTuple):
    tokens: int
    cost: float | None
    limit: int | None  # The budget, or else the context window.
    spare: int | None  # Below 0 if the trimmed request is over that limit.


def saving(whole: Inspection, trimmed: Inspection, budget: int | None = None) -> Saving:
    """What `trimmed` saves over `whole`, and how it stands to the `budget`."""
    cost = None if whole.cost is None or trimmed.cost is None else whole.cost - trimmed.cost
    limit = budget or whole.context_window
    return Saving(whole.total - trimmed.total, cost, limit, limit - trimmed.total if limit else None)


def without(request: Value, removed: Iterable[Unit], wire: str | None = None) -> Value:
    """A copy of `request`, in its own `wire` format, less the `removed` units."""
    body = as_body(request, wire)
    own = WIRES[wire or recognise(body)]
    trimmed = own.without(body, (path for unit in removed for path in unit.paths))
    return trimmed[own.turns] if isinstance(request, list) else trimmed

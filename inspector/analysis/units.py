"""The parts of a request that can be left out."""

import hashlib
from collections import Counter
from dataclasses import dataclass, field

from inspector.core.conversation import Conversation, Message
from inspector.core.paths import JsonPath
from inspector.inspection.result import Inspection
from inspector.request.edits import Edit


@dataclass
class Unit:
    """What is left out together: a tool, or a turn with the results of its calls."""

    kind: str
    summary: str
    paths: list[JsonPath]
    id: str  # From its content, so that it is known again when the request has changed around it.
    messages: list[Message] = field(default_factory=list, repr=False, compare=False)

    @property
    def edits(self) -> list[Edit]:
        return [Edit(path) for path in self.paths]


def units(conversation: Conversation) -> list[Unit]:
    """The tools and turns of `conversation`, in order, but for those that it is not valid without."""
    seen: Counter[str] = Counter()

    def identity(*content: object) -> str:
        digest = hashlib.sha256(repr(content).encode()).hexdigest()[:12]
        seen[digest] += 1
        return f"{digest}-{seen[digest]}"

    found = [
        Unit("tool", name, [tool.path], identity(name))
        for tool in conversation.tools
        for name in [tool.function["name"]]
    ]
    callers: dict[JsonPath | None, Unit] = {}
    for message in conversation.own_messages:
        paths = message.origins or [message.path]
        if unit := callers.get(message.answers):
            unit.paths += paths
            unit.messages.append(message)
        elif not message.answers_unseen:
            calls = [(call.id, call.name, call.arguments) for call in message.calls]
            content = [part.text for part in message.parts], calls
            kind = "call and result" if message.calls else message.kind
            found.append(Unit(kind, _summary(message), [*paths], identity(message.role, content), [message]))
            callers |= {call.path: found[-1] for call in message.calls}
    for unit in found:
        unit.paths = [*dict.fromkeys(unit.paths)]  # One part can hold a call and its result.
    return [unit for unit in found if not any(message.is_pinned for message in unit.messages)]


def _summary(message: Message) -> str:
    calls = [f"{call.name}()" for call in message.calls]
    images = ["[image]"] * len(message.images)
    return " ".join(" ".join([*calls, *images, *(part.text[:200] for part in message.parts)]).split())[:120]


def own_tokens(whole: Inspection, units: list[Unit]) -> list[int]:
    """For each of `units`, the tokens of its segments in `whole`. Leaving it out can save some template too."""
    owners = {path.steps: index for index, unit in enumerate(units) for path in unit.paths}
    sizes = [0] * len(units)
    for segment in whole.segments:
        steps = segment.path.steps if segment.path else ()
        outwards = (steps[:length] for length in range(len(steps), 0, -1))
        if (index := next((owners[outer] for outer in outwards if outer in owners), None)) is not None:
            sizes[index] += segment.tokens
    return sizes


def is_same_request(earlier: list[str], now: list[Unit]) -> bool:
    """Whether at least half of the units with the `earlier` ids are still there."""
    return 2 * len({unit.id for unit in now}.intersection(earlier)) >= len(earlier)

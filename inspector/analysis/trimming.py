"""Make a request smaller, and leave the rest of it as it was written."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from inspector.analysis.advice import Advice, advice_on
from inspector.analysis.subject import Subject
from inspector.analysis.units import Unit, units
from inspector.core.conversation import Json
from inspector.core.errors import InputError
from inspector.inspection.result import Inspection
from inspector.models.catalog import ModelName
from inspector.request.edits import Edit
from inspector.request.paste import Input
from inspector.request.recognise import Value


class Plan(NamedTuple):
    advice: list[Advice]
    removed: list[Unit]

    @property
    def edits(self) -> list[Edit]:
        changes = [edit for item in self.advice for edit in item.edits]
        return changes + [edit for unit in self.removed for edit in unit.edits]


@dataclass(frozen=True)
class Trimmed:
    request: Value  # In the input's own wire format.
    inspection: Inspection  # Of that request.
    before: Inspection
    plan: Plan
    limit: int | None  # The budget, if there is one.

    @property
    def total(self) -> int:
        return self.inspection.total

    @property
    def saved(self) -> int:
        return self.before.total - self.total

    @property
    def saved_cost(self) -> float | None:
        before, after = self.before.cost, self.inspection.cost
        return None if before is None or after is None else before - after

    @property
    def over(self) -> int:
        """By how many tokens it is still past the budget."""
        return 0 if self.limit is None else max(0, self.total - self.limit)


def trim(
    input: Input,
    model: ModelName | None = None,
    max_tokens: int | None = None,
    *,
    thinking: str | bool | None = None,
    template_args: Json | None = None,
    wire: str | None = None,
) -> Trimmed:
    """The request with its lossless edits, and with as little left out as brings it within a budget.

    Args:
        input: A request, as `count` takes it. So are `model` and the keyword arguments.
        max_tokens: The budget. If it cannot be met, the result is the smallest request, and is `over`.

    Raises:
        InspectorError: The input is bad or is plain text, or the model cannot be had.
    """
    subject = Subject.of(input, model, thinking, template_args, wire)
    lossless = advice_on(subject, only_lossless=True)
    plan = Plan(lossless, []) if max_tokens is None else fitting(subject, max_tokens, lossless)
    return carry_out(subject, plan, max_tokens)


def carry_out(subject: Subject, plan: Plan, limit: int | None) -> Trimmed:
    edits = plan.edits
    return Trimmed(
        subject.edited(edits).value, subject.inspected(edits) if edits else subject.whole, subject.whole, plan, limit
    )


def fitting(subject: Subject, budget: int, lossless: list[Advice]) -> Plan:
    """Lossless edits go first, then the oldest turns, then tools."""
    if subject.whole.total <= budget:
        return Plan([], [])
    found = units(subject.conversation)
    turns, tools = [*_old_turns(found)], [[tool] for tool in _spare_tools(subject, found)]

    def plan(steps: list[list[Unit]]) -> Plan:
        return Plan(lossless, [unit for step in steps for unit in step])

    def fits(steps: list[list[Unit]], if_refused: bool) -> bool:
        total = _total(subject, plan(steps))
        return if_refused if total is None else total <= budget

    # A request that its format or its API refuses has lost too much, so the search stops there.
    steps = turns + tools
    count = bisect_left(range(len(steps)), True, key=lambda count: fits(steps[:count], if_refused=True))
    if _total(subject, plan(steps[:count])) is None:
        return plan(steps[: max(0, count - 1)])
    if gone := steps[len(turns) : count]:  # The last tool may have left room for the newest turns.
        count = bisect_left(range(len(turns)), True, key=lambda count: fits(turns[:count] + gone, if_refused=False))
    return plan(turns[:count] + gone)


def _total(subject: Subject, plan: Plan) -> int | None:
    try:
        return subject.encoded(plan.edits).total
    except InputError:
        return None


def _old_turns(found: list[Unit]) -> Iterator[list[Unit]]:
    """What may go, in order. Each step leaves a conversation that starts with the user, and alternates."""
    turns = [unit for unit in found if unit.kind not in ("tool", "system") and not unit.messages[0].prefix]
    last_user = max((index for index, unit in enumerate(turns) if unit.kind == "user"), default=-1)
    spoken: list[Unit] = []
    for index, unit in enumerate(turns):
        if unit.kind == "user" and spoken:
            yield spoken
            spoken = []
        if index > last_user or unit.kind == "call and result":
            yield [unit]
        elif index < last_user:
            spoken.append(unit)


def _spare_tools(subject: Subject, found: Iterable[Unit]) -> list[Unit]:
    """Those that were never called first, and of each kind the last first."""
    called = {call.name for message in subject.conversation.messages for call in message.calls}
    tools = [unit for unit in found if unit.kind == "tool" and unit.paths[0] not in subject.forced_tools]
    return sorted(tools, key=lambda tool: tool.summary not in called)[::-1]

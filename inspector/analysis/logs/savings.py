"""What could have been saved, largest first. Savings may overlap, so they are never added up."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from inspector.analysis.logs.costs import Cost
from inspector.analysis.logs.measuring import Call
from inspector.analysis.logs.misses import CAUSES, SMALLEST_CACHED, Miss, is_on_own_model
from inspector.analysis.logs.spending import Spending
from inspector.core.display import several, some

_ADVICE = {
    "changed": "Keep it the same, or move what changes to the end.",
    "removed": "Keep it for the whole thread.",
    "reordered": "Send them in one order.",
    "model": "Keep a thread on one model.",
    "template": "Have the template keep earlier reasoning, if it can.",
    "idle": "Use a cache that lasts longer.",
    "uncached": "Ask for caching.",
    "unknown": "Look for a system prompt or tools that change outside the log, or a change of server.",
}


class Saving(NamedTuple):
    dollars: float
    basis: str  # `billed`, or `counted` at the reference prices.
    finding: str
    advice: str


def savings_of(
    calls: list[Call], costs: list[Cost], reusable: list[int | None], misses: list[Miss], spending: Spending
) -> list[Saving]:
    if all(call.is_training for call in calls):
        return []
    found = [*_misses(misses), *_unused_tools(spending), *_old_results(spending)]
    found += _shared_starts(calls, costs, reusable, {miss.call for miss in misses if miss.basis == "billed"})
    return sorted((saving for saving in found if saving.dollars > 0), key=lambda saving: (-round(saving[0], 9), saving))


def _misses(misses: list[Miss]) -> Iterator[Saving]:
    """Compacting a history is how its cost is kept down, so those misses are left alone."""
    groups: defaultdict[tuple[str, str, str], list[float]] = defaultdict(list)
    for miss in misses:
        if miss.cost and miss.cause in _ADVICE:
            is_history = (
                miss.path and miss.path.startswith(("messages", "input[", "contents")) and "[0]." not in miss.path
            )
            cause = CAUSES[miss.cause].format(path="an earlier message" if is_history else miss.path)
            groups[miss.basis, miss.cause, cause].append(miss.cost)
    for (basis, cause, words), amounts in groups.items():
        yield Saving(sum(amounts), basis, f"{several(len(amounts), 'call')} missed the cache: {words}.", _ADVICE[cause])


def _unused_tools(spending: Spending) -> Iterator[Saving]:
    unused = {
        part: tally
        for part, tally in spending.parts.items()
        if part.kind == "tool_definition" and part.tool not in spending.called
    }
    if names := sorted({part.tool or "" for part in unused}):
        finding = f"{several(len(names), 'tool')} sent and never called: {some(names)}."
        yield Saving(sum(tally.cost or 0 for tally in unused.values()), spending.basis, finding, "Leave them out.")


def _old_results(spending: Spending) -> Iterator[Saving]:
    again: defaultdict[str, float] = defaultdict(float)
    for piece, _, tally in spending.items.values():
        if piece.kind == "tool_result" and piece.tool and tally.cost:
            again[piece.tool] += tally.cost * (tally.times - 1) / tally.times
    for tool, cost in again.items():
        finding = f"The results of {tool} were sent again in later calls."
        yield Saving(cost, spending.basis, finding, "Shorter results would save up to this much.")


def _shared_starts(
    calls: list[Call], costs: list[Cost], reusable: list[int | None], missed: set[int]
) -> Iterator[Saving]:
    amounts = []
    for index, (call, tokens) in enumerate(zip(calls, reusable, strict=True)):
        is_cached = call.bill and call.bill.cached
        if tokens and tokens >= SMALLEST_CACHED and not is_cached and index not in missed and is_on_own_model(call):
            amounts.append(costs[index].price.cache_saving(tokens) or 0)
    finding = f"{several(len(amounts), 'call')} started as an earlier one did, and the log shows no cache read."
    yield Saving(sum(amounts), "counted", finding, "Turn caching on, if it is off.")

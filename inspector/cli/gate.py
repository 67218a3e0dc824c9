"""Holding a count to a budget."""

from typing import TYPE_CHECKING

from inspector.cli.terminal import EXIT_OVER_BUDGET, say
from inspector.core.display import some

if TYPE_CHECKING:
    from inspector.inspection.result import Inspection


def objection(result: "Inspection", budget: int | None, allow_uncounted: bool) -> str | None:
    """Why `result` does not pass. Content that is not counted could be of any size."""
    if budget is None:
        return None
    if result.total > budget:
        return f"over budget: {result.total:,} tokens, and the limit is {budget:,}"
    uncounted = [note.path or note.message for note in result.notes if note.kind == "uncounted"]
    if uncounted and not allow_uncounted:
        return f"budget not proved: uncounted content at {some(uncounted)}. --allow-uncounted lets it pass."
    return None


def pass_gate(result: "Inspection", budget: int | None, allow_uncounted: bool) -> int:
    """Say any objection, and give the exit status."""
    if reason := objection(result, budget, allow_uncounted):
        say(reason)
        return EXIT_OVER_BUDGET
    return 0

"""The findings as pandas frames. Unknown figures are missing values, never 0."""

import heapq
from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from inspector.analysis.logs.costs import Cost
from inspector.analysis.logs.ledger import Ledger
from inspector.analysis.logs.misses import Miss
from inspector.analysis.logs.pieces import KINDS
from inspector.analysis.logs.spending import Spending, not_in_log
from inspector.analysis.logs.threads import Link
from inspector.core.display import visible

FIGURES = ("total", "billed_input", "billed_cached", "billed_written", "billed_output", "billed_cost", "reusable")
LARGEST_ITEMS = 50


def frame(rows: Iterable[Sequence[Any]], **types: Any) -> pd.DataFrame:
    columns = [*zip(*rows, strict=True)] or [()] * len(types)
    return pd.DataFrame(
        {name: pd.array(values, dtype=kind) for (name, kind), values in zip(types.items(), columns, strict=True)}
    )


def calls_frame(ledger: Ledger, links: list[Link], reusable: list[int | None], costs: list[Cost]) -> pd.DataFrame:
    """A column at a time, which takes far less memory than rows would."""
    calls, names = ledger.calls, [visible(file.name) for file in ledger.files]
    table = pd.DataFrame(index=pd.RangeIndex(len(calls)))

    def add(name: str, kind: Any, values: Iterable[Any]) -> None:
        table[name] = pd.array([*values], dtype=kind)

    add("file", "string", (names[call.file] for call in calls))
    add("line", "Int64", (call.line for call in calls))
    milliseconds = pd.array([call.time and round(call.time * 1000) for call in calls], dtype="Int64")
    table["time"] = pd.to_datetime(pd.Series(milliseconds), unit="ms", utc=True)
    add("model", "string", (call.model for call in calls))
    add("counted_on", "string", (call.counted_on for call in calls))
    add("thread", "Int64", (link.thread for link in links))
    add("total", "Int64", (call.count and call.count.total for call in calls))
    for name in ("input", "cached", "written", "output"):
        add(f"billed_{name}", "Int64", (call.bill and getattr(call.bill, name) for call in calls))
    add("billed_cost", "Float64", (cost.billed for cost in costs))
    add("reusable", "Int64", reusable)
    add("breaks_at", "string", (link.broken and link.broken.path for link in links))
    add("not_in_log", "Int64", map(not_in_log, calls))
    add("counted_cost", "Float64", (cost.counted for cost in costs))
    for index, kind in enumerate(KINDS):
        add(kind, "Int64", (call.count and call.count.kinds[index] for call in calls))
    losses = (call.count.losses if call.count else () for call in calls)
    add("lost", "string", ("; ".join(f"{loss.path}: {loss.gist}" for loss in own) or None for own in losses))
    add("training", "boolean", (call.is_training for call in calls))
    return table


def misses_frame(misses: list[Miss], texts: dict[int, tuple[str, str]]) -> pd.DataFrame:
    rows = ((*miss, *texts.get(miss.call, (None, None))) for miss in misses)
    numbers = {"call": "Int64", "previous": "Int64", "basis": "string", "tokens": "Int64", "cost": "Float64"}
    return frame(rows, **numbers, cause="string", path="string", idle="Float64", old="string", new="string")


def parts_frame(spending: Spending) -> pd.DataFrame:
    rows = [
        (
            *part,
            tally.times,
            tally.tokens,
            tally.cost,
            part.kind == "tool_definition" and part.tool not in spending.called,
        )
        for part, tally in spending.parts.items()
    ]
    rows.sort(key=lambda row: (-row[4], row[0], row[1], row[2] or ""))
    names = dict.fromkeys(("counted_on", "kind", "tool"), "string")
    return frame(rows, **names, times="Int64", tokens="Int64", cost="Float64", never_called="boolean")


def items_frame(spending: Spending) -> pd.DataFrame:
    largest = heapq.nlargest(
        LARGEST_ITEMS, spending.items.values(), key=lambda item: (item.tally.tokens, -item.call, item.piece.path)
    )
    rows = (
        (call, piece.path, piece.kind, piece.tool, piece.tokens, tally.times, tally.tokens, tally.cost, piece.excerpt)
        for piece, call, tally in largest
    )
    names = dict.fromkeys(("path", "kind", "tool"), "string")
    return frame(
        rows, call="Int64", **names, size="Int64", times="Int64", tokens="Int64", cost="Float64", text="string"
    )


def known_sum(column: "pd.Series[Any]") -> Any:
    return column.sum().item() if column.notna().any() else None


def rows_of(table: pd.DataFrame) -> list[dict[str, Any]]:
    """As plain Python values, with None for unknown."""
    plain = table.astype(object).where(table.notna(), None)
    return [dict(zip(table.columns, row, strict=True)) for row in plain.itertuples(index=False)]

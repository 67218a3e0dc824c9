"""Charts as plain HTML with no script, for the page and the HTML report alike."""

from collections.abc import Iterable
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd

from inspector.analysis.logs.frames import rows_of
from inspector.analysis.logs.misses import CAUSES
from inspector.analysis.logs.pieces import KINDS
from inspector.analysis.logs.result import Report
from inspector.analysis.logs.tables import KIND_TITLES, cell
from inspector.analysis.logs.training import Training
from inspector.core.display import several

MOST_COLUMNS = 160
# From the bottom up, in the colours that the token view gives them.
_COLOURS = {
    "not_in_log": "#8a90a244",
    "not_counted": "#8a90a288",
    "template": "#8a90a2",
    "system": "#a855f7",
    "tool_definition": "#f59e0b",
    "user": "#3b82f6",
    "text": "#3b82f6",
    "assistant": "#22b45e",
    "reasoning": "#a3b80e",
    "tool_call": "#f0603c",
    "tool_result": "#10b5c4",
    "image": "#ec4899",
    "untraced": "#b45309",
}
_TITLES = KIND_TITLES | {"not_in_log": "not in the log", "not_counted": "billed, not counted"}
STYLE = Path(__file__).with_name("charts.css").read_text("utf-8")


def threads(report: Report) -> dict[int, str]:
    """Those of more than one call, largest first, each with its title."""
    calls = report.calls.assign(size=report.calls["billed_input"].fillna(report.calls["total"]))
    calls = calls[calls["thread"].duplicated(keep=False) & calls["size"].notna()]
    sums = calls.groupby("thread").agg(calls=("size", "size"), size=("size", "sum"), cost=("billed_cost", "sum"))
    largest = sums.sort_values("size", ascending=False, kind="stable").head(500).reset_index()
    return {
        row["thread"]: f"Thread {row['thread']}: {several(row['calls'], 'call')}"
        + (f", {cell(row['cost'])}" if row["cost"] else "")
        for row in rows_of(largest)
    }


def thread_chart(report: Report, thread: int) -> str:
    """A column for each call. In a long thread one call stands for its neighbours: one that missed, if any did."""
    calls = report.calls[report.calls["thread"] == thread]
    calls = calls.assign(not_counted=calls["billed_input"].where(calls["total"].isna()))
    calls = calls.join(report.misses.set_index("call")[["cause", "path", "cost"]])
    step = -(-len(calls) // MOST_COLUMNS)
    groups = pd.Series(range(len(calls)), calls.index) // step
    rows = rows_of(calls.loc[calls["cause"].notna().groupby(groups).idxmax()])
    sizes = [{kind: row[kind] for kind in _COLOURS if row[kind]} for row in rows]
    tallest = max(sum(size.values()) for size in sizes) or 1
    columns = [
        _column(((_COLOURS[kind], size[kind]) for kind in size), tallest, _about(row), bool(row["cause"]))
        for row, size in zip(rows, sizes, strict=True)
    ]
    legend = [
        f'<span><i style="background:{colour}"></i>{_TITLES.get(kind, kind)}</span>'
        for kind, colour in _COLOURS.items()
        if any(kind in size for size in sizes)
    ]
    legend.append("<span><b>▼</b> cache miss</span>")
    every = f", one in {step} shown" if step > 1 else ""
    axis = ("call 1", f"the tallest is {tallest:,} tokens{every}", f"call {len(calls):,}")
    return _figure("The context of each call, by kind", columns, axis, "".join(legend))


def _about(row: dict[str, Any]) -> str:
    lines = [f"line {row['line']}: counted {cell(row['total'])}, billed {cell(row['billed_input'])}"]
    lines += [f"{_TITLES.get(kind, kind)}: {row[kind]:,}" for kind in KINDS if row[kind]]
    if row["cause"]:
        lines.append(f"cache miss, {cell(row['cost'])}: {CAUSES[row['cause']].format(path=row['path'])}")
    return "\n".join(lines)


def histogram(training: Training) -> str:
    """A bin that reaches past the limit is red."""
    tallest, limit = max(rows for _, _, rows in training.histogram), training.limit
    columns = []
    for low, high, rows in training.histogram:
        colour = "#e5484d" if limit and min(high, training.percentiles[100]) > limit else "#6d68ee"
        columns.append(_column([(colour, rows)], tallest, f"{low:,} to {high:,} tokens: {several(rows, 'row')}"))
    ends = training.histogram[0][0], training.histogram[-1][1]
    axis = (f"{ends[0]:,} tokens", f"the tallest is {several(tallest, 'row')}", f"{ends[1]:,} tokens")
    return _figure("Rows by their length", columns, axis)


def _column(layers: Iterable[tuple[str, int]], tallest: int, about: str, is_marked: bool = False) -> str:
    stack = [*layers]
    cells = "".join(f'<i style="flex:{size};background:{colour}"></i>' for colour, size in stack)
    height = sum(size for _, size in stack) / tallest
    return f'<div style="height:{height:.2%}" title="{escape(about)}">{cells}{"<b>▼</b>" if is_marked else ""}</div>'


def _figure(label: str, columns: list[str], axis: Iterable[str], legend: str = "") -> str:
    plot = f'<div class="plot {"few" if len(columns) <= 60 else ""}" role="img" aria-label="{label}">'
    ends = "".join(f"<span>{text}</span>" for text in axis)
    below = f'<div class="axis">{ends}</div><div class="legend">{legend}</div>'
    return f'<figure class="ti-chart">{plot}{"".join(columns)}</div>{below}</figure>'

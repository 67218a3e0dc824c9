"""A report as titled tables, which the terminal, the HTML file and the page all show."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import pandas as pd

from inspector.analysis.logs.elsewhere import Workload
from inspector.analysis.logs.frames import frame, rows_of
from inspector.analysis.logs.misses import CAUSES
from inspector.analysis.logs.result import Report
from inspector.analysis.logs.training import Training
from inspector.core.display import several, some, visible
from inspector.models.prices import dollars

SAVINGS_SHOWN = 3
PROMPT_TEXT = ("Text", "Old", "New")  # The columns that quote the user's prompts.
FIGURE_TITLES = {
    "calls": "Calls",
    "billed_input": "Billed input",
    "billed_cached": "Cache reads",
    "billed_written": "Cache writes",
    "billed_output": "Output",
    "billed_cost": "Cost",
    "total": "Counted",
    "reusable": "Reusable",
}
KIND_TITLES = {
    "system": "system prompt",
    "tool_definition": "tool definition",
    "tool_call": "tool calls",
    "tool_result": "tool results",
}
NOT_COUNTED = "Nothing was counted, so there is no breakdown. Choose a model to count on, and its tokenizer gives one."


class Table(NamedTuple):
    title: str
    caption: str
    rows: pd.DataFrame  # Its decimal columns are dollars. Where its rows are calls, its index has their numbers.


def cell(value: Any) -> str:
    if pd.isna(value):
        return "–"
    if isinstance(value, str):
        return visible(value)
    return dollars(value) if isinstance(value, float) else f"{value:,}"


def headline(report: Report) -> dict[str, str]:
    """Without a bill, the cost is that of the counted input."""
    totals = report.totals
    if report.basis == "billed":
        names = ["billed_cost", "calls", "billed_input", "billed_cached", "billed_written", "billed_output", "total"]
        return {FIGURE_TITLES[name]: "unknown" if totals[name] is None else cell(totals[name]) for name in names}
    figures = {"Counted": "unknown" if totals["total"] is None else cell(totals["total"])}
    if report.calls["training"].all() and totals["calls"]:
        return figures | {"Rows": cell(totals["calls"])}
    costs = report.calls["counted_cost"]
    cost = float(costs.sum()) if len(costs) and costs.notna().all() else None
    reusable = "unknown" if totals["reusable"] is None else cell(totals["reusable"])
    return figures | {"Calls": cell(totals["calls"]), "Reusable": reusable, "Input at list price": dollars(cost)}


def savings(report: Report) -> list[tuple[str, str]]:
    """Each amount, and its sentences."""
    listed = {"billed": "", "counted": " The amount is from our count, at list prices."}
    return [
        (dollars(saving.dollars), f"{saving.finding} {saving.advice}{listed[saving.basis]}")
        for saving in report.savings[:SAVINGS_SHOWN]
    ]


def totals(report: Report) -> Table:
    rows = _titled(report.by_model_and_day, model="Model", day="Day", **FIGURE_TITLES)
    return Table("By model and day", "Days are in UTC. Billed and counted figures stand apart.", rows)


def parts(report: Report) -> Table:
    rows = report.parts.assign(kind=report.parts["kind"].replace(KIND_TITLES))
    rows["remark"] = pd.Series("never called", rows.index, "string").where(rows["never_called"])
    shown = _titled(rows, kind="Part", tool="Tool", times="Times", tokens="Tokens", cost="Cost", remark="Remark")
    if rows["counted_on"].nunique() > 1:
        shown["Counted on"] = rows["counted_on"]
    prices = "Each call's billed input cost is spread evenly over its tokens." if report.basis == "billed" else ""
    return Table("What was paid for", f"Every time that it was sent. {_tokenizers(report)} {prices}".strip(), shown)


def items(report: Report) -> Table:
    rows = report.items.set_index("call")
    rows = rows.assign(place=_places(report, rows.index))
    titles = {"size": "Size", "times": "Times", "tokens": "Tokens", "cost": "Cost", "text": "Text"}
    shown = _titled(rows, place="First sent", path="Path", tool="Tool", **titles)
    return Table("The largest single items", "By their size, times how often they were sent.", shown)


def misses(report: Report) -> Table:
    rows = report.misses.set_index("call")
    causes = [_cause(*fields) for fields in zip(rows["cause"], rows["path"], rows["idle"], strict=True)]
    rows = rows.assign(place=_places(report, rows.index), cause=pd.array(causes, dtype="string"))
    shown = _titled(rows, place="Call", cost="Cost", tokens="Tokens", cause="Cause", old="Old", new="New")
    caption = "Tokens that the thread had just sent, and what they cost over a cache read."
    if (rows["basis"] == "counted").any():
        shown["From"] = rows["basis"].replace({"billed": "the bill", "counted": "our count"})
        caption += " Where the log has no cache reads, a miss is what a cache could not have served."
    return Table(f"Cache misses: {len(rows):,}", caption, shown)


def _cause(cause: str, path: Any, idle: Any) -> str:
    words = CAUSES[cause].format(path=path)
    return f"{words}, after {idle / 60:,.0f} idle minutes" if cause == "idle" else words


def calls(report: Report) -> Table:
    rows = report.calls.assign(place=_places(report, report.calls.index))
    rows["gap"] = rows["billed_input"] - rows["total"]
    is_transcript = rows["not_in_log"].notna().any()
    gap = {"not_in_log": "Not in the log"} if is_transcript and (rows["gap"] >= 0).all() else {"gap": "Gap"}
    titles = {name: FIGURE_TITLES[name] for name in ("billed_cached", "reusable", "billed_output", "billed_cost")}
    first = {"place": "Call", "model": "Model", "thread": "Thread", "total": "Counted", "billed_input": "Billed input"}
    shown = _titled(rows, **first, **gap, **titles, breaks_at="Breaks at", lost="Left out")
    gaps = rows["gap"].dropna()
    agreement = f"{(gaps == 0).sum():,} of {several(len(gaps), 'count')} equal the bill." if len(gaps) else ""
    return Table("Counted against billed", f"{agreement} {_tokenizers(report)}".strip(), shown)


def workloads(found: Sequence[Workload]) -> Table:
    kinds = dict.fromkeys(("Calls", "Counted", "Cache reads", "Output"), "Int64")
    kinds |= dict.fromkeys(("Input cost", "With no cache", "Output cost", "Cost"), "Float64")
    rows = frame(((*each[:-2], _remark(each)) for each in found), Model="string", **kinds, Remark="string")
    caption = (
        "Each in its own format, at today's reference prices. A cache serves every reusable start of 1,024 tokens or "
        "more, unless its thread was idle for five minutes. The output is taken to be as long as the billed one."
    )
    return Table("The same workload on other models", caption, rows.dropna(axis=1, how="all"))


def _remark(workload: Workload) -> str | None:
    lossy = f"leaves content out of {several(workload.lossy_calls, 'call')}" if workload.lossy_calls else None
    return "; ".join(filter(None, (lossy, workload.error))) or None


def lengths(training: Training) -> dict[str, str]:
    names = {50: "Median", 100: "Longest"}
    figures = {names.get(rank, f"{rank}th percentile"): cell(size) for rank, size in training.percentiles.items()}
    if training.assistant_share is not None:
        figures["Assistant's share"] = f"{training.assistant_share:.1%}"
    return figures


def training_rows(report: Report, training: Training) -> Iterator[Table]:
    limit = f"{training.limit:,} tokens" if training.limit else "a limit"
    for title, caption, rows in (
        (f"Rows over {limit}", "" if training.limit else "The context window is unknown: give a limit.", training.over),
        ("Rows that lose content", "The template leaves it out, so the model would never see it.", training.lossy),
    ):
        shown = _titled(rows.assign(place=_places(report, rows.index)), place="Row", total="Tokens", lost="Left out")
        yield Table(f"{title}: {len(rows):,}", caption, shown)


def errors(report: Report) -> Table:
    rows = frame(([*error.values()] for error in report.errors), File="string", Line="Int64", Problem="string")
    return Table(f"Records that could not be read or counted: {len(rows):,}", "", rows)


def all_tables(
    report: Report, limit: int | None, others: Sequence[Workload], with_errors: bool = True
) -> Iterator[Table]:
    """Those that have something to say."""
    training = report.training(limit)
    if training:
        yield from training_rows(report, training)
    found = [parts(report)]
    if not report.calls["training"].all():
        found = [totals(report), *found, items(report), misses(report), calls(report)]
    found += [workloads(others), errors(report)] if with_errors else [workloads(others)]
    yield from (table for table in found if len(table.rows))


def _titled(rows: pd.DataFrame, /, **titles: str) -> pd.DataFrame:
    """Those columns, less any in which nothing is known."""
    return rows[[*titles]].rename(columns=titles).dropna(axis=1, how="all")


def _places(report: Report, numbers: "pd.Index[Any]") -> Any:
    """The file is named only where there are several."""
    rows = report.calls.loc[numbers]
    if report.calls["file"].nunique() == 1:
        return ("line " + rows["line"].astype("string")).array
    return (rows["file"].str.replace(r".*[/\\]", "", regex=True) + ":" + rows["line"].astype("string")).array


def _tokenizers(report: Report) -> str:
    names = sorted(report.calls["counted_on"].dropna().unique())
    return f"Counted on {some(names)}." if names else ""


class Written(NamedTuple):
    """The first rows of a table, as text."""

    title: str
    caption: str
    header: list[str]
    cells: list[list[str]]
    numeric: list[int]  # The columns that hold numbers.
    more: int  # The rows that are left out.


def written(table: Table, most_rows: int, with_text: bool = True) -> Written:
    rows = table.rows if with_text else table.rows.drop(columns=[*PROMPT_TEXT], errors="ignore")
    cells = [[cell(value) for value in row.values()] for row in rows_of(rows.head(most_rows))]
    numeric = [index for index, kind in enumerate(rows.dtypes) if pd.api.types.is_numeric_dtype(kind)]
    return Written(table.title, table.caption, [*rows.columns], cells, numeric, len(rows) - len(cells))

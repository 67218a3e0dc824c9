"""Compare: one input on several models."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from inspector.analysis.comparison import Row, Usage, billed_row, differing_ends, ranked, row_for
from inspector.core.display import shortened, some
from inspector.core.errors import InspectorError
from inspector.core.notes import Note
from inspector.inspection.result import Inspection
from inspector.models.catalog import Entry, compared_by_default, under_rules, why_uncountable
from inspector.models.loading import is_on_this_machine
from inspector.models.prices import dollars, price_of
from inspector.models.progress import Progress
from inspector.request.paste import Paste
from inspector.ui.components import markup, widgets
from inspector.ui.components.payload import Look
from inspector.ui.panels import bill, cost, inputs, picker, waiting
from inspector.ui.visitor import choices, state
from inspector.ui.visitor.reading import reading


def show() -> None:
    draft, current = inputs.main_input()
    left, right = st.columns((34, 66), gap="medium")
    with left:
        inputs.source(draft, "17rem")
    with right:
        entries = _models(current)
        usage_row = st.container(horizontal=True)
        with usage_row:
            usage = cost.usage_inputs()
    with right.container(key="result-table"):
        picker.notice()
        try:
            paste = inputs.pasted(draft)
            state.remember("readable", paste, lambda: bool(paste.read()))
        except InspectorError as error:
            return markup.error(error)
        with usage_row:
            baseline = _baseline(paste, usage)
        rows = _fill_table(paste, entries, baseline, usage)
    counted = sorted((row for row in rows if row.total is not None), key=lambda row: row.total or 0)
    with left.container(key="result-chart"):
        markup.bars([(_title(row, entries), row.total or 0, bool(row.dropped or row.uncounted)) for row in counted])
    with st.container(key="result-prompts"):
        _side_by_side(paste, {row.model: entries[row.model] for row in rows if row in counted and not row.billed})


def _models(current: Entry) -> dict[str, Entry]:
    """The chosen models, by id. Each follows the chosen rules, where it has both."""
    at_hand = [entry.id for entry in compared_by_default() if is_on_this_machine(entry)]
    names = choices.get("compared", at_hand or [current.id])
    chosen = {entry.id: entry for name in names if (entry := picker.named(str(name)))}
    offered = picker.options(*chosen.values())
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        key = choices.showing("compared_picker", [*chosen])
        st.multiselect(
            "Models", [*offered], key=key, on_change=_picked, accept_new_options=True, filter_mode="contains"
        )
        rules = picker.rules_picker(current, for_several=True)
        inputs.counting_controls()
    ruled = [under_rules(entry, rules) or entry for entry in chosen.values()]
    return {entry.id: entry for entry in ruled}


def _picked() -> None:
    names = st.session_state["compared_picker"]
    choices.put("compared", names)
    st.session_state["model_notice"] = " ".join(picker.why_not(name) for name in names if not picker.named(name))


def _baseline(paste: Paste, usage: Usage) -> list[Row]:
    """A row from a bill. A body for a model that we cannot count names that model itself."""
    own = paste.model if paste.model and why_uncountable(paste.model) else ""
    hint = "A model that we cannot count, such as Claude. Its billed input tokens make a row to compare with."
    typed = choices.typed_in("billed model", choices.get("billed model", ""))
    name = (st.text_input("Billed model", placeholder=own or "claude-sonnet-4-5", help=hint, **typed) or own).strip()
    tokens = bill.billed_tokens(paste)
    return [billed_row(name or "Your bill", tokens, usage)] if tokens is not None else []


def _fill_table(paste: Paste, entries: dict[str, Entry], baseline: list[Row], usage: Usage) -> list[Row]:
    """One model at a time, since not all fit in memory. The table is drawn again while one loads."""
    table, rows = st.empty(), [*baseline]
    names = [*entries]
    for index, entry in enumerate(entries.values()):

        def show_progress(progress: Progress, index: int = index) -> None:
            to_come = [Row(names[index], error=f"loading {progress.share:.0%}"), *map(Row, names[index + 1 :])]
            with table:
                _table(ranked(rows) + to_come, entries)

        rows.append(_row(paste, entry, usage, show_progress))
    rows = ranked(rows)
    with table:
        _table(rows, entries)
    _notes(rows, entries)
    if failed := [entry for entry in entries.values() if entry in waiting.failures()]:
        waiting.retry_button(failed)
    return rows


def _row(paste: Paste, entry: Entry, usage: Usage, show_progress: Callable[[Progress], None]) -> Row:
    now = reading()

    def inspect_on(entry: Entry) -> Inspection:
        model = waiting.loaded(entry, show_progress)
        picker.keep_offering(entry)
        return now.inspect(paste, model)

    key = paste, now.counting, entry in waiting.failures()
    row = state.remember(f"row {entry.id}", key, lambda: row_for(entry, inspect_on, Usage()))
    return row.priced(price_of(entry, row.total or 0, now.rates(entry.id)), usage)


def _title(row: Row, entries: dict[str, Entry]) -> str:
    return entries[row.model].title if row.model in entries and not row.billed else row.model


def _notes(rows: list[Row], entries: dict[str, Entry]) -> None:
    """Each under the models that it is about."""
    notes = []
    for row in rows:
        caveat = entries[row.model].caveat if row.model in entries else None
        lines = [row.error, some(row.dropped, 1), *row.uncounted, caveat]
        notes += [Note("dropped", _title(row, entries), line) for line in lines if line]
    markup.notes(notes)
    if any(row.dropped or row.uncounted for row in rows):
        markup.caption("A model that leaves out more than the others sets no ratio, and is never the cheapest.")
    if not all(row.exact for row in rows):
        markup.caption("≈ OpenAI does not publish its layout, so these counts are worked out from its bills.")


def _table(rows: list[Row], entries: dict[str, Entry]) -> None:
    import pandas as pd  # Slow to import, and the first page does without it.

    if not rows:
        return markup.info("Choose the models to compare.")
    cells = [
        {
            "Model": _title(row, entries) if row.exact else f"{_title(row, entries)} ≈",
            "Tokens": row.total,
            "Ratio": row.ratio,
            "Overhead": row.overhead,
            "Chars/token": row.characters_per_token,
            "Cost": row.cost,
            "Thinking": row.thinking or "",
            "Remark": _remark(row),
        }
        for row in rows
    ]
    formats = {"Tokens": "{:,.0f}", "Overhead": "{:,.0f}", "Ratio": "{:.2f}×", "Chars/token": "{:.2f}", "Cost": dollars}
    styled = pd.DataFrame(cells).style.format(formats, na_rep="")  # type: ignore[arg-type]
    st.dataframe(
        styled,
        hide_index=True,
        height="content",
        row_height=30,
        placeholder="–",
        column_config={"Cost": {"width": 100}},
    )


def _remark(row: Row) -> str:
    """The notes below the table have the rest."""
    return shortened(row.error.removeprefix(f"{row.model} is "), 40) if row.error else row.remark.partition(":")[0]


def _side_by_side(paste: Paste, entries: dict[str, Entry]) -> None:
    kept = [name for name in choices.get("side by side", list[str]()) if name in [*entries]][:4]
    names = st.multiselect(
        "Side by side",
        [*entries],
        format_func=lambda name: entries[name].title,
        max_selections=4,
        **choices.bound("side by side", kept or [*entries][:2]),
    )
    if not names:
        return
    results = [
        reading().inspected(f"side {place}", paste, waiting.loaded(entries[name])) for place, name in enumerate(names)
    ]
    is_text = results[0].conversation is None and len(results) > 1
    marks = state.remember("marks", results, partial(differing_ends, results)) if is_text else [None] * len(results)
    if is_text:
        markup.caption("A red corner marks a token that ends where another model's does not.")
    for place, (column, result) in enumerate(zip(st.columns(len(results)), results, strict=True)):
        with column:
            markup.caption(f"{result.entry.title}: {markup.total(result)} tokens")
            widgets.token_view(result, f"side-{place}", Look("26rem", "prompt"), marks=marks[place])

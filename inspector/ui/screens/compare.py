"""Compare: one input on several models."""

from concurrent.futures import FIRST_COMPLETED, wait
from functools import partial

import streamlit as st

from inspector.analysis.comparison import Row, differing_ends, ranked, row_for
from inspector.core.errors import InspectorError
from inspector.core.notes import Note
from inspector.inspection.result import Inspection
from inspector.models.catalog import Entry
from inspector.models.loading import start_loading
from inspector.models.prices import dollars
from inspector.request.paste import Paste
from inspector.ui.components import markup, widgets
from inspector.ui.components.payload import Look
from inspector.ui.panels import inputs, picker
from inspector.ui.visitor import state


def show() -> None:
    options = picker.entries()
    left, right = st.columns((34, 66), gap="medium")
    draft = inputs.main_draft()
    with left:
        inputs.source(draft, "15rem")
    with right:
        if "compared" not in st.session_state:
            st.session_state["compared"] = [entry.id for entry in picker.chat_models_at_hand() or [picker.current()]]
        with st.container(horizontal=True, vertical_alignment="bottom"):
            names = st.multiselect(
                "Models", [*options], format_func=lambda id: options[id].title, key="compared", persist_state="session"
            )
            st.button("All", on_click=st.session_state.update, args=({"compared": [*options]},))
            inputs.thinking_control()
    with right.container(key="result-table"):
        try:
            paste = inputs.pasted(draft)
            state.remember("readable", paste, lambda: bool(paste.read()))
        except InspectorError as error:
            return markup.error(error)
        rows = _fill_table(paste, [options[name] for name in names])
    counted = [row for row in rows if row.total is not None]
    with left.container(key="result-chart"):
        by_size = sorted(counted, key=lambda row: row.total or 0)
        markup.bars([(options[row.model].title, row.total or 0, bool(row.dropped)) for row in by_size])
    with st.container(key="result-prompts"):
        _side_by_side(paste, [options[row.model] for row in counted])


def _fill_table(paste: Paste, entries: list[Entry]) -> list[Row]:
    """Draw the table again as each model arrives."""
    table = st.empty()
    loadings = {entry: start_loading(entry) for entry in entries if entry not in picker.failures()}
    while True:
        waiting = {entry: loading for entry, loading in loadings.items() if not loading.future.done()}
        rows = ranked([Row(entry.id) if entry in waiting else _row(paste, entry) for entry in entries])
        remarks = {entry.id: f"loading {loading.progress.share:.0%}" for entry, loading in waiting.items()}
        with table:
            _table(entries, rows, remarks)
        if not waiting:
            break
        wait([loading.future for loading in waiting.values()], timeout=0.5, return_when=FIRST_COMPLETED)
    titles = {entry.id: entry.title for entry in entries}
    markup.notes(
        [Note("dropped", titles[row.model], row.remark.removeprefix("⚠ ")) for row in rows if row.dropped or row.error]
        + [Note("model", entry.title, entry.caveat) for entry in entries if entry.caveat]
    )
    if any(row.dropped for row in rows):
        markup.caption("A count that is low because something was left out sets no ratio, and is never the cheapest.")
    if failed := [entry for entry in entries if entry in picker.failures()]:
        picker.retry_button(failed)
    return rows


def _row(paste: Paste, entry: Entry) -> Row:
    reading = inputs.reading()
    rates = reading.rates.get(entry.id, {})

    def inspect_on(entry: Entry) -> Inspection:
        return reading.inspect(paste, picker.loaded(entry)).at_rates(rates)

    key = paste, reading.thinking, rates, picker.failures().get(entry)
    return state.remember(f"row {entry.id}", key, lambda: row_for(entry, inspect_on))


def _table(entries: list[Entry], rows: list[Row], remarks: dict[str, str]) -> None:
    import pandas as pd  # Slow to import, and the first page does without it.

    cells = [
        {
            "Model": entry.title,
            "Tokens": row.total,
            "Ratio": row.ratio,
            "Overhead": row.overhead,
            "Chars/token": row.characters_per_token,
            "Cost": row.cost,
            "Fits": {True: "yes", False: "no", None: ""}[row.fits],
            "Thinking": row.thinking or "",
            "Remark": remarks.get(entry.id) or ("failed" if row.error else "⚠ low" if row.dropped else row.remark),
        }
        for entry, row in zip(entries, rows, strict=True)
    ]
    if not cells:
        return markup.info("Choose the models to compare.")
    formats = {"Tokens": "{:,.0f}", "Overhead": "{:,.0f}", "Ratio": "{:.2f}×", "Chars/token": "{:.2f}", "Cost": dollars}
    styled = pd.DataFrame(cells).style.format(formats, na_rep="")  # type: ignore[arg-type]
    st.dataframe(styled, hide_index=True, height="content", row_height=30, placeholder="–")


def _side_by_side(paste: Paste, entries: list[Entry]) -> None:
    options = {entry.id: entry for entry in entries}
    kept = [name for name in st.session_state.get("paired", [*options][:2]) if name in options]
    st.session_state["pair_picker"] = kept or [*options][:2]
    names = st.multiselect(
        "Side by side",
        [*options],
        format_func=lambda id: options[id].title,
        max_selections=4,
        key="pair_picker",
        on_change=lambda: st.session_state.update(paired=st.session_state["pair_picker"]),
    )
    if not names:
        return
    results = [
        inputs.reading().inspected(f"side {place}", paste, picker.loaded(options[name]))
        for place, name in enumerate(names)
    ]
    is_text = paste.wire == "text" and len(results) > 1
    marks = state.remember("marks", results, partial(differing_ends, results)) if is_text else [None] * len(results)
    if is_text:
        markup.caption("A red corner marks a token that ends where another model's does not.")
    for place, (column, result) in enumerate(zip(st.columns(len(results)), results, strict=True)):
        with column:
            markup.caption(f"{options[result.model].title}: {result.total:,} tokens")
            widgets.token_view(result, f"side-{place}", Look("26rem", "prompt"), marks=marks[place])

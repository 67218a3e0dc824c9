"""Two versions of a request: what changed, and what a cache misses because of it."""

import streamlit as st

from inspector.analysis.difference import Difference, difference
from inspector.core.display import visible
from inspector.core.errors import InputError, InspectorError
from inspector.inspection.result import Inspection
from inspector.models.catalog import Entry
from inspector.models.prices import dollars
from inspector.ui.components import markup, widgets
from inspector.ui.components.payload import Look
from inspector.ui.panels import inputs, picker, waiting
from inspector.ui.visitor import state
from inspector.ui.visitor.drafts import Draft
from inspector.ui.visitor.reading import reading


def show(first: Draft, entry: Entry) -> None:
    second = state.draft_of("after", first.text)
    if second.own is None and second.offered is None:
        second.offer(first.text)
    drafts = {"Before": first, "After": second}
    for column, (name, draft) in zip(st.columns(2, gap="medium"), drafts.items(), strict=True):
        with column:
            with st.container(horizontal=True, vertical_alignment="center", height=40, border=False):
                st.markdown(f"**{name}**")
                if draft is second:
                    st.button("Copy Before across", on_click=lambda: second.offer(first.text), type="tertiary")
            inputs.source(draft, "15rem", label=name)
    with st.container(key="result-difference"):
        try:
            before, after = (_inspected(name, draft, entry) for name, draft in drafts.items())
        except InspectorError as error:
            return picker.explain(error)
        _difference(state.remember("difference", (before, after), lambda: difference(before, after)))
        for column, name, result in zip(st.columns(2, gap="medium"), ("before", "after"), (before, after), strict=True):
            with column:
                markup.notes(result.notes)
                widgets.token_view(result, name, Look("24rem", "prompt"))


def _inspected(name: str, draft: Draft, entry: Entry) -> Inspection:
    try:
        paste = inputs.pasted(draft)
        model = inputs.model_for(paste, entry) if name == "Before" else waiting.wait_for(entry)
        return reading().inspected(f"version {name}", paste, model)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _difference(found: Difference) -> None:
    shared = found.shared_tokens
    widgets.figures(
        "difference",
        {
            "Change in tokens": f"{found.after - found.before:+,}",
            "Before → after": f"{found.before:,} → {found.after:,}",
            "Shared prefix": f"{shared:,} ({shared / (found.after or 1):.0%})",
            "It breaks at": found.breaks_at or "nowhere",
            "Tokens missed": f"{found.missed_tokens:,}",
            "The miss costs": dollars(found.miss_cost),
        },
    )
    rows = [
        {
            "Change": change.change,
            "Path": change.path or "",
            "Kind": change.kind,
            "Before": change.before,
            "After": change.after,
            "Difference": change.after - change.before,
            "Text": visible(change.text[:200]),
        }
        for change in found.changes
    ]
    with st.container():
        if found.at_break:
            st.html(markup.excerpt(found.at_break))
        if rows:
            st.dataframe(rows, hide_index=True, row_height=30)

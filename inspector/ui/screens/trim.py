"""Trim: switch parts of a request off, or see what changed between two versions."""

from dataclasses import replace
from functools import partial

import streamlit as st

from inspector.analysis import trimming
from inspector.analysis.difference import Difference, difference
from inspector.core.display import visible
from inspector.core.errors import InputError, InspectorError
from inspector.inspection.result import Inspection
from inspector.models.catalog import Entry
from inspector.models.prices import dollars
from inspector.ui.components import markup, widgets
from inspector.ui.components.payload import Look
from inspector.ui.panels import inputs, picker
from inspector.ui.visitor import choices, state
from inspector.ui.visitor.drafts import Draft
from inspector.ui.visitor.examples import as_text
from inspector.ui.visitor.reading import reading

TABS = ("Switch parts off", "Before and after")


def show() -> None:
    draft, entry = inputs.main_input()
    inputs.settings_bar(entry)
    with st.container():
        picker.notice()
    switching, versions = st.tabs(TABS, **choices.one_of("trim tab", TABS))
    with switching if switching.open else versions:
        (_switch_off if switching.open else _before_and_after)(draft, entry)


def _switch_off(draft: Draft, entry: Entry) -> None:
    left, right = st.columns((42, 58), gap="medium")
    with left:
        inputs.source(draft, "13rem")
    with right.container(key="result-trimmed"):
        try:
            with st.container():
                paste = inputs.pasted(draft)
                model = inputs.model_for(paste, entry)
                whole = reading().inspected("inspection", paste, model)
            if whole.conversation is None:
                raise InputError("Trimming needs a request with messages or tools, and this is plain text.")
            with left.container(key="result-switches"):
                budget = choices.whole_number(
                    "Budget in tokens", "budget", None, 1, 10**12, placeholder="The context window"
                )
                removed = _switches(whole, trimming.units(whole.conversation))
            without = partial(trimming.without, paste.value, removed, paste.wire)
            trimmed = state.remember("trimmed", (paste, removed), lambda: replace(paste, value=without()))
            result = reading().inspected("trimmed inspection", trimmed, model) if removed else whole
        except InspectorError as error:
            return picker.explain(error)
        widgets.figures("saving", _saving(whole, result, budget))
        widgets.download_button("Download the trimmed request", "trimmed.json", partial(as_text, trimmed.value))
        with st.container():
            markup.notes(result.notes)
        widgets.token_view(result, "trimmed", Look("max(28rem, 100vh - 22.5rem)"))


def _switches(whole: Inspection, units: list[trimming.Unit]) -> list[trimming.Unit]:
    sizes = trimming.own_tokens(whole, units)
    rows = [
        {
            "Keep": True,
            "Part": unit.paths[0],
            "Kind": unit.kind,
            "Own tokens": sizes[index],
            "Text": visible(unit.summary),
        }
        for index, unit in enumerate(units)
    ]
    # Rows are known by position, so the switches start afresh when the parts change.
    key = f"switches-{hash(tuple((*unit.paths, unit.summary) for unit in units))}"
    widths = {"Keep": st.column_config.CheckboxColumn(width=74, pinned=True)}
    locked = ["Part", "Kind", "Own tokens", "Text"]
    edited = st.data_editor(
        rows, key=key, disabled=locked, column_config=widths, hide_index=True, height=290, row_height=30
    )
    return [unit for unit, row in zip(units, edited, strict=True) if not row["Keep"]]


def _saving(whole: Inspection, trimmed: Inspection, budget: int | None) -> dict[str, str]:
    saving = trimming.saving(whole, trimmed, budget)
    figures = {
        "Tokens": markup.total(trimmed),
        f"Saved, of {whole.total:,}": f"{saving.tokens:,}",
        "Saved per request": dollars(saving.cost),
    }
    if (spare := saving.spare) is not None:
        name = f"{'Budget' if budget else 'Context window'} of {saving.limit:,}"
        figures[name] = f"✓ {spare:,} to spare" if spare >= 0 else f"⚠ {-spare:,} over"
    return figures


def _before_and_after(first: Draft, entry: Entry) -> None:
    second = state.draft_of("after", first.text)
    if second.own is None and second.offered is None:
        second.offer(first.text)
    versions = {"Before": first, "After": second}
    for column, (name, draft) in zip(st.columns(2, gap="medium"), versions.items(), strict=True):
        with column:
            st.markdown(f"**{name}**")
            inputs.source(draft, "16rem", label=name)
    st.button("Copy Before to After", on_click=lambda: second.offer(first.text))
    with st.container(key="result-difference"):
        results = []
        try:
            for name, draft in versions.items():
                try:
                    paste = inputs.pasted(draft)
                    model = inputs.model_for(inputs.pasted(first), entry)
                    results.append(reading().inspected(f"version {name}", paste, model))
                except InputError as error:
                    raise InputError(f"{name}: {error}") from None
        except InspectorError as error:
            return picker.explain(error)
        before, after = results
        _difference(before, after, state.remember("difference", results, lambda: difference(before, after)))


def _difference(before: Inspection, after: Inspection, found: Difference) -> None:
    shared = found.shared_tokens
    widgets.figures(
        "difference",
        {
            "Change in tokens": f"{after.total - before.total:+,}",
            "Before → after": f"{before.total:,} → {after.total:,}",
            "Shared prefix": f"{shared:,} ({shared / (after.total or 1):.0%})",
            "It breaks at": _break(found),
            "A prefix cache could save": dollars(found.cache_saving),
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
            "Text": visible(change.text[:120]),
        }
        for change in found.changes
    ]
    with st.container():
        if rows:
            st.dataframe(rows, hide_index=True, row_height=30)
    for column, name, result in zip(st.columns(2, gap="medium"), ("before", "after"), (before, after), strict=True):
        with column:
            markup.notes(result.notes)
            widgets.token_view(result, name, Look("24rem", "prompt"))


def _break(found: Difference) -> str:
    if found.breaks_at is None:
        return "nowhere"
    if found.breaks_at.path or not found.breaks_before:
        return found.breaks_at.path or f"the {found.breaks_at.kind.replace('_', ' ')}"
    return f"the template, before {found.breaks_before.path}"

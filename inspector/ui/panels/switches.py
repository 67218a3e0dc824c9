"""Make a request smaller: ranked advice, a switch for each part, and a budget to fit."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from inspector.analysis.advice import Advice, advice_on
from inspector.analysis.subject import Subject
from inspector.analysis.trimming import Plan, Trimmed, carry_out, fitting
from inspector.analysis.units import Unit, is_same_request, own_tokens, units
from inspector.core.display import several, visible
from inspector.core.errors import InspectorError
from inspector.models.catalog import Entry
from inspector.models.prices import dollars
from inspector.ui.components import markup, widgets
from inspector.ui.components.payload import Look
from inspector.ui.panels import inputs, picker
from inspector.ui.visitor import choices, state
from inspector.ui.visitor.drafts import Draft
from inspector.ui.visitor.examples import as_text
from inspector.ui.visitor.reading import reading

# The settings that hold ids: of the parts that are off, of the advice that is taken, and of the request's parts.
OFF, TAKEN, KNOWN = "parts off", "advice taken", "parts known"


def show(draft: Draft, entry: Entry) -> None:
    left, right = st.columns((42, 58), gap="medium")
    with left:
        inputs.source(draft, "15rem")
    with right.container(key="result-trimmed"):
        top = st.container()
        try:
            subject = _subject(draft, entry)
            parts = state.remember("units", subject, lambda: units(subject.conversation))
            advice = state.remember("advice", subject, lambda: advice_on(subject))
            _forget_another_request(parts)
            with left.container(key="result-switches"):
                budget = _budget(subject, advice)
                _switches(subject, parts)
            _advice(advice)
            plan = Plan(
                [item for item in advice if item.id in _ids(TAKEN)], [part for part in parts if part.id in _ids(OFF)]
            )
            trimmed = state.remember("trimmed", (subject, plan), lambda: carry_out(subject, plan, None))
        except InspectorError as error:
            with top:
                return picker.explain(error)
        with top:
            _result(replace(trimmed, limit=budget or subject.whole.context_window), is_budget=bool(budget))
        widgets.token_view(trimmed.inspection, "trimmed", Look("28rem"))


def _subject(draft: Draft, entry: Entry) -> Subject:
    now, paste = reading(), inputs.pasted(draft)
    whole = now.inspected("inspection", paste, inputs.model_for(paste, entry))
    return state.remember(
        "subject", (paste, whole, now.counting), lambda: Subject(paste, whole, now.thinking, now.template_args)
    )


def _ids(name: str) -> set[str]:
    return set(map(str, choices.get(name, list[str]())))


def _take(plan: Plan) -> None:
    choices.put(OFF, [part.id for part in plan.removed])
    choices.put(TAKEN, [item.id for item in plan.advice])
    st.session_state["switches drawn"] = st.session_state.get("switches drawn", 0) + 1


def _forget_another_request(parts: list[Unit]) -> None:
    if not is_same_request([*_ids(KNOWN)], parts):
        _take(Plan([], []))
    choices.put(KNOWN, [part.id for part in parts])


def _budget(subject: Subject, advice: list[Advice]) -> int | None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        budget = choices.whole_number("Budget in tokens", "budget", None, 1, 10**12, placeholder="The context window")
        limit = budget or subject.whole.context_window
        hint = "Lossless edits go first, then the oldest turns, then tools."
        if st.button("Fit to budget", help=hint) and limit:
            _take(fitting(subject, limit, [item for item in advice if item.lossless]))
        if st.button("Reset"):
            _take(Plan([], []))
    return budget


def _switches(subject: Subject, parts: list[Unit]) -> None:
    off, sizes = _ids(OFF), own_tokens(subject.whole, parts)
    rows = [
        {
            "Keep": part.id not in off,
            "Part": part.paths[0],
            "Kind": part.kind,
            "Own tokens": size,
            "Text": visible(part.summary),
        }
        for part, size in zip(parts, sizes, strict=True)
    ]
    # A grid knows its rows by position, so it starts afresh, from the kept ids, whenever the parts change.
    key = f"switches-{st.session_state.get('switches drawn', 0)}-{hash(tuple(part.id for part in parts))}"

    def keep() -> None:
        ticks = {parts[int(row)].id: cells["Keep"] for row, cells in st.session_state[key]["edited_rows"].items()}
        choices.put(OFF, [part.id for part in parts if not ticks.get(part.id, part.id not in off)])

    height = 330 if len(rows) > 9 else "content"
    options: dict[str, Any] = {"hide_index": True, "height": height, "row_height": 30, "on_change": keep}
    widths = {"Keep": st.column_config.CheckboxColumn(width=74, pinned=True)}
    st.data_editor(rows, key=key, disabled=["Part", "Kind", "Own tokens", "Text"], column_config=widths, **options)


def _advice(advice: list[Advice]) -> None:
    if not advice:
        return markup.caption("No advice: nothing here is repeated, unused, indented or oversized.")
    with st.container(key="advice", height=330 if len(advice) > 3 else "content", border=True):
        for index, item in enumerate(advice):
            with st.container(horizontal=True, wrap=False):
                key = choices.showing(f"advice {index}", item.id in _ids(TAKEN))
                st.checkbox(
                    f"Take advice {index + 1}",
                    key=key,
                    on_change=_toggle,
                    args=(item.id,),
                    disabled=not item.edits,
                    label_visibility="collapsed",
                    width=24,
                )
                markup.advice(_saving(item), item.reason, _places(item), item.preview)


def _toggle(id: str) -> None:
    choices.put(TAKEN, sorted(_ids(TAKEN) ^ {id}))


def _saving(item: Advice) -> str:
    if item.at_risk:
        return f"{several(item.at_risk, 'token')} at risk, {dollars(item.cost)} a miss"
    return f"{several(item.saves, 'token')}, {dollars(item.cost)}{', lossless' if item.lossless else ''}"


def _places(item: Advice) -> str:
    return f"{item.path} and {len(item.also):,} more" if item.also else item.path


def _result(trimmed: Trimmed, is_budget: bool) -> None:
    figures = {
        "Tokens": markup.total(trimmed.inspection),
        f"Saved, of {trimmed.before.total:,}": f"{trimmed.saved:,}",
        "Saved per request": dollars(trimmed.saved_cost),
    }
    if limit := trimmed.limit:
        name = f"{'Budget' if is_budget else 'Context window'} of {limit:,}"
        figures[name] = f"⚠ {trimmed.over:,} over" if trimmed.over else f"✓ {limit - trimmed.total:,} to spare"
    widgets.figures("saving", figures)
    widgets.download_button("Download the trimmed request", "trimmed.json", partial(as_text, trimmed.request))
    markup.notes(trimmed.inspection.notes)

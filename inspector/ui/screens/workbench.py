"""Inspect: the input, the total and the working, on one screen."""

from dataclasses import dataclass

import streamlit as st

from inspector.core.errors import InspectorError
from inspector.core.notes import grouped
from inspector.inspection.result import Inspection
from inspector.models.catalog import Entry
from inspector.models.loading import load
from inspector.models.prices import dollars
from inspector.request.paste import Paste
from inspector.ui.components import markup, widgets
from inspector.ui.components.payload import Look, pack
from inspector.ui.panels import bill, cost, exports, images, inputs, picker, tools
from inspector.ui.visitor import choices
from inspector.ui.visitor.reading import Reading, reading

COLUMNS = (42, 58)
TABS = ("Tokens", "Tools", "Images", "Cost", "Bill", "Export", "API")


def show() -> None:
    draft, entry = inputs.main_input()
    controls, headline = st.columns(COLUMNS, gap="medium")
    left, right = st.columns(COLUMNS, gap="medium")
    with controls:
        inputs.settings_bar(entry)
    results = right.container(key="result-working")
    revision, text = draft.revision, draft.text
    paste = live = inspection = problem = None
    # One place for whatever there is to say, so that the tabs below it keep their state.
    with results.container():
        try:
            paste = inputs.pasted(draft)
            inputs.model_for(paste, entry)
            live = _Live(reading(), entry, paste.model)
            inspection = live.inspection(text)
        except InspectorError as error:
            picker.explain(problem := error)
        picker.notice()
        markup.notes(inspection.notes if inspection else [])
        if inspection:
            tools.summary(inspection)
    draft.preview = live.packed if live else None
    with left:
        inputs.source(draft, "max(20rem, 100vh - 14.2rem)", error=problem)
    with headline.container(key="result-summary", horizontal=True, vertical_alignment="bottom"):
        widgets.figures("headline", _headline(paste, inspection), revision)
        if inspection:
            cost.missing_price(inspection)
    with results:
        _working(entry, paste, inspection, live.packed(text, revision) if live and inspection else b"")


@dataclass(frozen=True)
class _Live:
    """The total and the tokens of any text under this run's settings, for this run and for the edits after it."""

    reading: Reading
    entry: Entry
    named_model: str | None  # By the body of this run.

    def inspection(self, text: str) -> Inspection:
        return self.reading.inspected("inspection", self.reading.paste(text), load(self.entry))

    def packed(self, text: str, revision: int) -> bytes:
        paste = self.reading.paste(text)
        if paste.model != self.named_model:  # The rerun may choose another model.
            return b""
        inspection = self.inspection(text)
        look = Look(f"max(30rem, 100vh - {14.6 + _height_of_notes(inspection):.1f}rem)")
        figures = [*_headline(paste, inspection).items()]
        return self.reading.memory.remember(
            "view main",
            (inspection, revision, figures),
            lambda: pack(inspection, "main", look, figures=figures, revision=revision),
        )


def _height_of_notes(inspection: Inspection) -> float:
    """In rem, as page.css sets them."""
    lines = len(grouped(inspection.notes))
    notes = min(6.2, 1.3 + 1.4 * lines) if lines else 0
    return notes + 2 if tools.are_most_of(inspection) else notes


def _headline(paste: Paste | None, inspection: Inspection | None) -> dict[str, str]:
    figures = _figures(inspection) if inspection else {"Tokens": "–"}
    if paste:
        _, title, wrappings = paste.reading
        figures[f"From {wrappings[-1]}, read as" if wrappings else "Read as"] = title
    return figures


def _figures(inspection: Inspection) -> dict[str, str]:
    total, window = inspection.total, inspection.context_window
    figures = {"Tokens": markup.total(inspection), "Input cost": dollars(inspection.cost)}
    if inspection.match_rate is not None:
        figures["Equal to the bill"] = f"{inspection.match_rate:.0%} of the time"
    if window:
        share = "<0.01%" if 0 < total < window / 10_000 else f"{total / window:.2%}"
        figures[f"Of {window:,} context"] = f"{share} ⚠ too long" if total > window else share
    if inspection.thinking:
        figures["Thinking"] = inspection.thinking
    return figures


def _working(entry: Entry, paste: Paste | None, inspection: Inspection | None, packed: bytes) -> None:
    tabs = dict(zip(TABS, st.tabs(TABS, **choices.one_of("tab", TABS)), strict=True))
    if paste and inspection:
        with tabs["Tokens"]:  # Always drawn, so that it keeps its place.
            widgets.packed_view("main", packed)
    name = choices.among("tab", TABS)
    with tabs[name]:
        if name == "Images":
            images.gallery(inspection.images if inspection else [])
            st.markdown("**Try any size**")
            images.calculator(entry)
        elif paste and inspection:
            _about(name, paste, inspection)


def _about(tab: str, paste: Paste, inspection: Inspection) -> None:
    if tab == "Tools":
        tools.show(inspection)
    elif tab == "Cost":
        cost.show(inspection)
    elif tab == "Bill":
        bill.show(paste, inspection, reading())
    elif tab == "Export":
        exports.exports(inspection)
    elif tab == "API":
        exports.calls(paste, inspection, reading())

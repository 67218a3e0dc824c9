"""Inspect: the input, the total and the working, on one screen."""

from dataclasses import dataclass

import streamlit as st

from inspector.core.conversation import Json
from inspector.core.errors import InputError, InspectorError
from inspector.core.json_values import parse_json
from inspector.core.notes import grouped
from inspector.inspection.result import Inspection
from inspector.models.catalog import Entry, known
from inspector.models.model import Model
from inspector.models.prices import dollars
from inspector.request.paste import Paste
from inspector.ui.components import markup, widgets
from inspector.ui.components.payload import Look, pack
from inspector.ui.panels import cost, exports, images, inputs, picker

COLUMNS = (42, 58)
TABS = ("Tokens", "Images", "Cost", "Export", "API")


def show() -> None:
    with st.container():
        entry = picker.current()
    controls, headline = st.columns(COLUMNS, gap="medium")
    left, right = st.columns(COLUMNS, gap="medium")
    with controls, st.container(horizontal=True, vertical_alignment="bottom"):
        picker.picker(entry)
        inputs.thinking_control()
        with st.popover("More"):
            st.text_area(
                "Template arguments", placeholder='{"clear_thinking": false}', key="args", persist_state="session"
            )
            picker.other_model()
    draft = inputs.main_draft()
    with left:
        inputs.source(draft, "max(20rem, 100vh - 14.2rem)")

    summary, results = headline.container(key="result-summary"), right.container(key="result-working")
    paste = live = inspection = None
    revision, text = draft.revision, draft.text
    # One place for whatever there is to say, so that the tabs below it keep their state.
    with results.container():
        try:
            paste = inputs.reading().paste(text)
            _offer_own_model(paste, entry)
            live = _Live(inputs.reading(), picker.wait_for(entry), _template_args())
            inspection = live.inspection(text)
            draft.preview = live.packed
        except InspectorError as error:
            picker.explain(error)
        picker.notice()
        markup.notes(inspection.notes if inspection else [])
    with summary:
        widgets.figures("headline", _headline(paste, inspection), revision)
    with results:
        _working(paste, inspection, live.packed(text, revision) if live and inspection else b"")


@dataclass(frozen=True)
class _Live:
    """The total and the tokens of any text under this run's settings, for this run and for the edits after it."""

    reading: inputs.Reading
    model: Model
    template_args: Json | None

    def inspection(self, text: str) -> Inspection:
        return self.reading.inspected("inspection", self.reading.paste(text), self.model, self.template_args)

    def packed(self, text: str, revision: int) -> bytes:
        inspection = self.inspection(text)
        lines = len(grouped(inspection.notes))
        look = Look(f"max(30rem, 100vh - {14.6 + min(6.2, 1.4 * lines + 1.3 * bool(lines)):.1f}rem)")
        figures = [*_headline(self.reading.paste(text), inspection).items()]
        return self.reading.memory.remember(
            "view main",
            (inspection, revision, figures),
            lambda: pack(inspection, look, figures=figures, revision=revision),
        )


def _template_args() -> Json | None:
    try:
        text = st.session_state.get("args", "").strip()
        arguments: Json | None = parse_json(text) if text else None
    except InputError as error:
        raise InputError(f"Template arguments: {error}") from None
    return arguments


def _offer_own_model(paste: Paste, entry: Entry) -> None:
    if (own := known(paste.model)) and own != entry:
        st.button(f"The body names {own.title}: count with it", on_click=picker.choose, args=(own,))


def _headline(paste: Paste | None, inspection: Inspection | None) -> dict[str, str]:
    read_as = {"Read as": str(paste.reading)} if paste else {}
    if inspection is None:
        return {"Tokens": "–"} | read_as
    total, window = inspection.total, inspection.context_window
    figures = {"Tokens": f"{total:,}", "Input cost": dollars(inspection.cost)}
    if window:
        share = "<0.01%" if 0 < total < window / 10_000 else f"{total / window:.2%}"
        figures[f"Of {window:,} context"] = share + " ⚠ too long" * (total > window)
    return figures | ({"Thinking": inspection.thinking} if inspection.thinking else {}) | read_as


def _working(paste: Paste | None, inspection: Inspection | None, packed: bytes) -> None:
    tokens_tab, images_tab, cost_tab, export_tab, api_tab = st.tabs(TABS, key="tab", on_change="rerun")
    if images_tab.open:
        with images_tab:
            images.gallery(inspection.images if inspection else [])
            st.markdown("**Try any size**")
            images.calculator()
    if paste is None or inspection is None:
        return
    with tokens_tab:  # Always drawn, so that it keeps its place and its settings.
        widgets.packed_view("main", packed)
    if cost_tab.open:
        with cost_tab:
            cost.show(inspection)
    if export_tab.open:
        with export_tab:
            exports.exports(inspection)
    if api_tab.open:
        with api_tab:
            exports.calls(paste, inspection, is_adjusted=bool(inputs.thinking() or _template_args()))

"""The input that every page shares: an editor, an upload, and how to read them."""

from dataclasses import dataclass

import streamlit as st

from inspector.core.conversation import Json
from inspector.counting import encode
from inspector.formats.thinking import MODES
from inspector.inspection.result import Inspection, explain
from inspector.models.model import Model
from inspector.models.prices import Rates
from inspector.request.paste import Paste, read_paste
from inspector.request.wires import WIRES
from inspector.ui.components import markup, widgets
from inspector.ui.visitor import state
from inspector.ui.visitor.drafts import Draft, draft_of
from inspector.ui.visitor.examples import examples

_READ_AS = {"auto": "Detect format", "request": "Read as a request"} | {
    name: f"Read as {wire.title}" for name, wire in WIRES.items()
}


def main_draft() -> Draft:
    return draft_of("input", next(iter(examples().values())))


def source(draft: Draft, height: str, label: str = "Paste text, a request body or a curl command") -> None:
    widgets.editor(draft, label, height)
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.upload_button(draft)
        st.selectbox(
            "Read as",
            [*_READ_AS],
            format_func=_READ_AS.__getitem__,
            key=f"read-as-{draft.key}",
            persist_state="session",
            label_visibility="collapsed",
        )
        if example := st.menu_button("Examples", [*examples()], key=f"examples-{draft.key}"):
            draft.load(examples()[example])
            st.rerun()
        if draft.held and len(draft.text) <= widgets.MAX_EDITABLE:
            st.button("Edit", key=f"edit-{draft.key}", on_click=draft.load, args=(draft.text,))
        if draft.held:
            st.button("Clear", key=f"clear-{draft.key}", on_click=draft.load, args=("",))
        if draft.previous:
            st.button("Undo", key=f"undo-{draft.key}", on_click=draft.restore, help="Bring back the input before this")
    if draft.held:
        markup.caption(
            f"{draft.held} has {len(draft.text):,} characters. All are counted, and the editor shows the start."
        )
    if draft.problem:
        markup.error(draft.problem)


def thinking_control() -> None:
    modes = ["As requested", *map(str.capitalize, MODES)]
    hint = "Mapped to the model's own switches. A level that it lacks means On."
    st.selectbox("Thinking", modes, key="thinking", persist_state="session", width=140, help=hint)


def thinking() -> str | None:
    chosen = st.session_state.get("thinking", "").lower()
    return chosen if chosen in MODES else None


@dataclass(frozen=True)
class Reading:
    """How this visitor's input is read now. It works outside a rerun too, where there is no session state."""

    memory: state.Memory
    key: str
    read_as: str
    thinking: str | None
    rates: dict[str, Rates]  # By model.

    def paste(self, text: str) -> Paste:
        return self.memory.remember(f"paste {self.key}", (text, self.read_as), lambda: read_paste(text, self.read_as))

    def inspect(self, paste: Paste, model: Model, template_args: Json | None = None) -> Inspection:
        return explain(encode(paste.read(model.entry.rules), model, self.thinking, template_args))

    def inspected(self, slot: str, paste: Paste, model: Model, template_args: Json | None = None) -> Inspection:
        """Inspect only when something has changed, so that switching a view never tokenizes again."""
        key = paste, model, self.thinking, repr(template_args)
        inspection = self.memory.remember(slot, key, lambda: self.inspect(paste, model, template_args))
        return inspection.at_rates(self.rates.get(model.entry.id, {}))


def reading(key: str = "input") -> Reading:
    return Reading(state.memory(), key, st.session_state.get(f"read-as-{key}", "auto"), thinking(), state.own_rates())


def pasted(draft: Draft) -> Paste:
    return reading(draft.key).paste(draft.text)

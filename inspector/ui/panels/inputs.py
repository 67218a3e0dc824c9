"""The input and the settings that every page shares."""

from contextlib import suppress
from functools import partial

import streamlit as st

from inspector.core.errors import InspectorError
from inspector.inspection.result import explain
from inspector.models.catalog import Entry
from inspector.models.model import Model
from inspector.request.paste import Paste, read_paste
from inspector.request.wires import WIRES
from inspector.ui.components import markup, widgets
from inspector.ui.panels import picker, waiting
from inspector.ui.visitor import choices, state
from inspector.ui.visitor.drafts import Draft
from inspector.ui.visitor.examples import as_text, examples
from inspector.ui.visitor.reading import READINGS, THINKING, reading

_READ_AS = {"auto": "Detect format", "request": "Read as a request"}
_READ_AS |= {name: f"Read as {wire.title}" for name, wire in WIRES.items()}


def main_input() -> tuple[Draft, Entry]:
    """The visitor's draft, and the model to count it on."""
    draft = state.draft_of("input", next(iter(examples().values())))
    with st.container(key="waiting"):
        if draft.own is not None:
            with suppress(InspectorError):
                picker.follow(pasted(draft))
        entry = picker.current()
        if draft.own is None:
            with suppress(InspectorError):
                draft.example = state.remember("example", entry, lambda: _example_for(waiting.wait_for(entry)))
    return draft, entry


def _example_for(model: Model) -> str:
    for text in examples().values():
        with suppress(InspectorError):
            notes = explain(read_paste(text).read(model.entry.rules), model).notes
            if all(note.kind == "model" for note in notes):
                return text
    return "Tokens aren't words: 1234567, unbelievably.\n"


def pasted(draft: Draft) -> Paste:
    return reading(draft.key).paste(draft.text)


def model_for(paste: Paste, entry: Entry) -> Model:
    picker.refuse_uncountable(paste)
    model = waiting.wait_for(entry)
    picker.keep_offering(entry)
    return model


def source(
    draft: Draft,
    height: str,
    label: str = "Paste text, a request, a curl command or code",
    error: Exception | None = None,
) -> None:
    """The editor, with the `error` of counting its text marked in it."""
    unwrap = None
    try:
        paste = pasted(draft)
        if paste.wrappings:
            unwrap = partial(_offer_as_json, draft, paste)
    except InspectorError as broken:
        error = broken
    widgets.editor(draft, label, height, style="full", error=error, unwrap=unwrap)
    with st.container(horizontal=True, vertical_alignment="center"):
        widgets.upload_button(draft)
        how = choices.one_of(f"read {draft.key} as", READINGS)
        st.selectbox("Read as", READINGS, format_func=_READ_AS.__getitem__, label_visibility="collapsed", **how)
        key = f"examples-{draft.key}"
        st.menu_button(
            "Examples", [*examples()], key=key, on_click=lambda: draft.offer(examples()[st.session_state[key]])
        )


def _offer_as_json(draft: Draft, paste: Paste) -> None:
    draft.offer(as_text(paste.value))


def settings_bar(entry: Entry) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
        picker.picker(entry)
        picker.rules_picker(entry)
        counting_controls()


def counting_controls() -> None:
    hint = "Mapped to the model's own switches. A level that it lacks means On."
    st.selectbox(
        "Thinking", THINKING, format_func=str.capitalize, width=138, help=hint, **choices.one_of("thinking", THINKING)
    )
    arguments = choices.get("template arguments", "")
    with st.popover("More ●" if arguments.strip() else "More", key="more"):
        st.text_area(
            "Template arguments",
            placeholder='{"clear_thinking": false}',
            **choices.typed_in("template arguments", arguments),
        )
        st.button("Forget my work", key="forget")
        markup.caption("Your texts and settings are kept in this tab until you close it, or forget them here.")

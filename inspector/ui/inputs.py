"""The input that every page shares: an editor, an upload, and how to read them."""

import streamlit as st

from inspector.counting import encode
from inspector.errors import InspectorError
from inspector.formats.thinking import MODES
from inspector.images import data_url, measure
from inspector.inspection import Inspection
from inspector.models.model import Model
from inspector.request.conversation import Json
from inspector.request.paste import Paste, check_size, read_paste
from inspector.request.values import decode
from inspector.request.wire import WIRE_NAMES, read
from inspector.ui import components, markup, state
from inspector.ui.examples import as_text, examples

MAX_UPLOAD_IN_EDITOR = 100_000  # Characters. Laying out more would hold up the tokens.
_READ_AS = {"auto": "Detect format"} | {str(wire): f"Read as {name}" for wire, name in WIRE_NAMES.items()}


def main_draft() -> state.Draft:
    return state.draft("input", next(iter(examples().values())))


def source(draft: state.Draft, height: str, label: str = "Paste text, a request body or a curl command") -> None:
    components.editor(draft, label, height)
    with st.container(horizontal=True, vertical_alignment="center"):
        # A new key empties the uploader, so that the same file can be given again.
        key = f"upload-{draft.key}-{draft.uploads}"
        st.file_uploader(
            "Upload a file", key=key, on_change=_upload, args=(draft, key), label_visibility="collapsed", width=96
        )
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
        if draft.held and len(draft.text) <= components.MAX_EDITABLE:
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


def _upload(draft: state.Draft, key: str) -> None:
    if (file := st.session_state[key]) is None:
        return
    draft.uploads += 1
    data = file.getvalue()
    try:
        check_size(len(data))
        text = _image_request(data, file.type) if measure(data) else decode(data)
    except InspectorError as error:
        draft.problem = f"{file.name} was not loaded. {error}"
    else:
        draft.load(text, held=file.name if len(text) > MAX_UPLOAD_IN_EDITOR else None)


def _image_request(data: bytes, media_type: str) -> str:
    image = {"type": "image_url", "image_url": {"url": data_url(data, media_type)}}
    return as_text({"messages": [{"role": "user", "content": [image]}]})


def thinking_control() -> None:
    modes = ["As requested", *map(str.capitalize, MODES)]
    hint = "Mapped to the model's own switches. A level that it lacks means On."
    st.selectbox("Thinking", modes, key="thinking", persist_state="session", width=140, help=hint)


def thinking() -> str | None:
    chosen = st.session_state.get("thinking", "").lower()
    return chosen if chosen in MODES else None


def pasted(draft: state.Draft) -> Paste:
    read_as = st.session_state.get(f"read-as-{draft.key}", "auto")
    return state.remember(f"paste {draft.key}", (draft.text, read_as), lambda: read_paste(draft.text, read_as))


def inspect_now(paste: Paste, model: Model, template_args: Json | None = None) -> Inspection:
    return Inspection(encode(read(paste.value, paste.wire), model, thinking(), template_args))


def inspected(slot: str, paste: Paste, model: Model, template_args: Json | None = None) -> Inspection:
    """Inspect only when something has changed, so that switching a view never tokenizes again."""
    # Bodies that differ only in key order, or in 1 and 1.0, are equal to Python. So a new paste is always a change.
    key = id(paste), paste, model, thinking(), repr(template_args)
    return state.remember(slot, key, lambda: inspect_now(paste, model, template_args))

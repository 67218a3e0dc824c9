"""A chat is one string: the JSON, the template and the tokens, linked."""

import zlib
from dataclasses import replace

import streamlit as st

from inspector.formats.jinja.format import JinjaFormat
from inspector.models.model import Model
from inspector.request.paste import read_paste
from inspector.teaching.template_code import code_of_tokens
from inspector.ui.components import markup, widgets
from inspector.ui.components.payload import Look
from inspector.ui.lessons.short import inspected
from inspector.ui.visitor import state

HEIGHT = "17rem"
MAX_LINKED_TOKENS = 5000


def show(model: Model, key: str, example: str) -> None:
    chat_format = model.chat_format
    with st.container(key="linked"):
        left, right = st.columns(2)
        with left:
            text = widgets.editor(state.draft_of(key, example), "The request", HEIGHT, style="numbered", link="json")
        with right:
            if isinstance(chat_format, JinjaFormat):
                model = _with_edited_template(model, chat_format, key)
            else:
                markup.info("This model's format is a program, not a template. Choose another model to edit one.")
        with st.container(key="result-chat"):
            result = inspected("chat", read_paste(text, "request").value, model)
            with st.container():
                markup.figure(f"{markup.total(result)} tokens", f"{result.overhead:,} of them are the template's own")
                markup.notes(result.notes)
            code, template = {}, model.format
            if isinstance(template, JinjaFormat) and result.total <= MAX_LINKED_TOKENS:
                code = state.remember("template code", (result, template), lambda: code_of_tokens(template, result))
            widgets.token_view(result, key, Look("17rem", "prompt", spaces=True), code=code)


def _with_edited_template(model: Model, chat_format: JinjaFormat, key: str) -> Model:
    original = chat_format.templates.get("default", "")
    draft = state.draft_of(f"{key}-{zlib.crc32(original.encode(errors='replace'))}", original)
    is_trusted = state.is_trusted()
    source = widgets.editor(draft, "The template", HEIGHT, style="numbered", link="template", read_only=not is_trusted)
    if not is_trusted:
        markup.caption("Template editing is off for remote visitors.")
    if not is_trusted or source == original:
        return model
    st.button("Reset the template", on_click=draft.offer, args=(original,))
    edited = type(chat_format)({"default": source}, chat_format.special_tokens)
    return state.remember("edited template", (model, source), lambda: replace(model, format=edited))

"""Learn: short lessons, each computed live with the chosen model."""

import tomllib
from collections.abc import Callable
from functools import cache, partial
from importlib.resources import files

import streamlit as st

from inspector.core.errors import InspectorError
from inspector.models.model import Model
from inspector.ui.lessons import chat, short, stages, vocabulary
from inspector.ui.panels import images, picker

_VIEWS: dict[str, Callable[[Model, str, str], None]] = {
    "stages": stages.show,
    "chat": chat.show,
    "languages": partial(short.line_by_line, detailed=False),
    "json-yaml": short.json_and_yaml,
    "control-tokens": short.control_tokens,
    "tools": short.tools,
    "vocabulary": vocabulary.show,
}


@cache
def _lessons() -> dict[str, dict[str, str]]:
    return tomllib.loads(files("inspector.teaching").joinpath("lessons.toml").read_text("utf-8"))


def show() -> None:
    lessons = _lessons()
    with st.container():
        entry = picker.current()
    menu, page = st.columns((21, 79), gap="medium")
    with menu:
        picker.picker(entry)
        linked = st.query_params.get("lesson", "").lower()
        if "lesson_menu" not in st.session_state and linked in lessons:
            st.session_state["lesson_menu"] = linked
        name = st.radio("Lesson", [*lessons], format_func=lambda name: lessons[name]["title"], key="lesson_menu")
        if name != linked:
            st.query_params["lesson"] = name
    lesson = lessons[name]
    with page.container(key="lesson"):
        st.header(lesson["title"], anchor=False)
        st.markdown(lesson["text"])
        try:
            if name == "images":
                return images.calculator()
            with st.container():
                picker.notice()
                model = picker.wait_for(entry)
            _VIEWS.get(name, short.line_by_line)(model, f"lesson-{name}", lesson["example"])
        except InspectorError as error:
            picker.explain(error)

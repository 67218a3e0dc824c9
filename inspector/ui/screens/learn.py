"""Learn: short lessons, each computed live with the chosen model."""

import tomllib
from collections.abc import Callable
from functools import cache
from importlib.resources import files

import streamlit as st

from inspector.core.errors import InspectorError
from inspector.models.catalog import Entry
from inspector.models.model import Model
from inspector.teaching import findings
from inspector.ui.components import markup
from inspector.ui.lessons import chat, short, stages, vocabulary
from inspector.ui.panels import images, picker, waiting
from inspector.ui.visitor import choices, state

_VIEWS: dict[str, Callable[[Model, str, str], None]] = {
    "stages": stages.show,
    "chat": chat.show,
    "json-yaml": short.json_and_yaml,
    "control-tokens": short.control_tokens,
    "tools": short.tools,
    "vocabulary": vocabulary.show,
}


@cache
def _lessons() -> dict[str, dict[str, str]]:
    return tomllib.loads(files("inspector.teaching").joinpath("lessons.toml").read_text("utf-8"))


def current() -> str:
    """The link's lesson, or else the visitor's."""
    if (linked := state.visitor().link.pop("lesson", "").lower()) in _lessons():
        choices.put("lesson", linked)
        st.session_state["lesson links"] = st.session_state.get("lesson links", 0) + 1
    return choices.among("lesson", [*_lessons()])


def show() -> None:
    lessons, name = _lessons(), current()
    with st.container(key="waiting"):
        entry = picker.current()
    menu, page = st.columns((21, 79), gap="medium")
    with menu:
        picker.picker(entry)
        _menu(name)
    lesson = lessons[name]
    with page.container(key="lesson"):
        st.header(lesson["title"], anchor=False)
        st.markdown(lesson["text"])
        try:
            if name == "images":
                return _images(entry)
            with st.container():
                picker.notice()
                model = waiting.wait_for(entry)
                picker.keep_offering(entry)
            _VIEWS.get(name, short.line_by_line)(model, f"lesson-{name}", lesson["example"])
        except InspectorError as error:
            picker.explain(error)


def _menu(name: str) -> None:
    """Each link gets a new menu, because after Back the browser can still report the old one's choice."""
    lessons, links = _lessons(), st.session_state.get("lesson links")
    key = choices.showing(f"lesson_menu-{links}", name)

    def choose() -> None:
        if links == st.session_state.get("lesson links"):
            choices.put("lesson", st.session_state[key])

    names = [*lessons]
    st.radio("Lesson", names, names.index(name), lambda name: lessons[name]["title"], key=key, on_change=choose)


def _images(entry: Entry) -> None:
    finding = st.container()
    image = images.calculator(entry)
    with finding:
        markup.finding(findings.image(image))

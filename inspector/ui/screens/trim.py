"""Trim: take the advice, switch parts off or fit a budget, or see what changed between two versions."""

import streamlit as st

from inspector.ui.panels import inputs, picker, switches, versions
from inspector.ui.visitor import choices

TABS = ("Make it smaller", "Before and after")


def show() -> None:
    draft, entry = inputs.main_input()
    inputs.settings_bar(entry)
    with st.container():
        picker.notice()
    smaller, two_versions = st.tabs(TABS, **choices.one_of("trim tab", TABS))
    with smaller if smaller.open else two_versions:
        (switches if smaller.open else versions).show(draft, entry)

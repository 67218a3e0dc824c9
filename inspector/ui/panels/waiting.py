"""Waiting for a model to load."""

from collections.abc import Callable

import streamlit as st

from inspector.core.errors import ModelUnavailableError
from inspector.models.catalog import Entry
from inspector.models.loading import start_loading
from inspector.models.model import Model
from inspector.models.progress import Progress


def failures() -> dict[Entry, str]:
    """A model that could not be had is not asked for again until the visitor says so."""
    found: dict[Entry, str] = st.session_state.setdefault("failures", {})
    return found


def loaded(entry: Entry, show: Callable[[Progress], object] | None = None) -> Model:
    if entry not in failures():
        try:
            return start_loading(entry).wait(show)
        except ModelUnavailableError as error:
            failures()[entry] = str(error)
    raise ModelUnavailableError(failures()[entry])


def wait_for(entry: Entry) -> Model:
    """Load a model, with a progress bar if that takes a while."""
    place = st.empty()

    def show(progress: Progress) -> None:
        place.progress(progress.share, f"Downloading {progress}" if progress.total else "Loading the model…")

    try:
        return loaded(entry, show)
    finally:
        place.empty()


def retry_button(failed: list[Entry]) -> None:
    def retry() -> None:
        for entry in failed:
            failures().pop(entry, None)
            start_loading(entry, retry_now=True)

    st.button("Try again", on_click=retry)

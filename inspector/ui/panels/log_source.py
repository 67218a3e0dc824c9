"""Which log a visitor is looking at, and the long work on it."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

import streamlit as st

from inspector.analysis.logs import example
from inspector.analysis.logs.files import LogFile, find_files
from inspector.analysis.logs.ledger import Progress
from inspector.core.display import several
from inspector.models.catalog import DEFAULT_MODEL, Entry, known, resolve
from inspector.ui.components import markup, widgets
from inspector.ui.panels import picker, waiting
from inspector.ui.visitor import choices, state

T = TypeVar("T")
AGENT, TRAINING, UPLOAD, PASTED, PATH = "Example agent", "Example training set", "Upload", "From Inspect", "Path"


class Source(NamedTuple):
    files: list[LogFile]  # The same objects on every run, until the log changes.
    model: Entry | None = None  # To count on, unless the visitor chooses another.


def choose() -> str:
    """Only a local visitor is offered a path, and so only theirs is ever read."""
    offered = [AGENT, TRAINING, UPLOAD]
    if state.visitor().pasted_log is not None:
        offered.append(PASTED)
    if state.is_local_visitor():
        offered.append(PATH)
    st.selectbox("Log", offered, width=200, **choices.one_of("log source", offered))
    return choices.among("log source", offered)


def source_of(kind: str) -> Source:
    return {AGENT: _agent, TRAINING: _training, UPLOAD: _uploaded, PASTED: _pasted, PATH: _at_path}[kind]()


def _example_model() -> Entry:
    entry = picker.current()
    return entry if known(entry.id) and entry.format != "text" else resolve(DEFAULT_MODEL)


def _agent() -> Source:
    markup.caption("Three generated runs of an agent. No model was called: the usage is simulated from our own count.")
    model = waiting.wait_for(entry := _example_model())
    return state.remember("example log", entry, lambda: Source([LogFile("example.jsonl", example.agent_log(model))]))


def _training() -> Source:
    markup.caption("300 generated rows.")
    files = state.remember("example rows", None, lambda: [LogFile("training.jsonl", example.training_set())])
    return Source(files, _example_model())


def _uploaded() -> Source:
    """The files outlast their widget, which is gone while a call is open in Inspect."""

    def keep() -> None:
        uploads = st.session_state["log_upload"]
        state.visitor().uploaded_logs = [LogFile(file.name, file.getvalue()) for file in uploads]

    shown = widgets.file_uploader("Log files", "log_upload", accept_multiple_files=True, on_change=keep)
    files = state.visitor().uploaded_logs
    if not files:
        markup.caption(
            "Requests as JSON Lines or an array, batch files, HAR, VCR, LiteLLM, OpenTelemetry, Langfuse, a transcript "
            "of Claude Code, Codex or pi, or a training set. Each file may be 32 MB, and may be gzipped."
        )
    elif not shown:
        markup.caption(f"Uploaded earlier: {', '.join(file.name for file in files)}")
    return Source(files)


def _pasted() -> Source:
    text = state.visitor().pasted_log or ""
    return state.remember("pasted log", text, lambda: Source([LogFile("pasted", text.encode(errors="replace"))]))


def _at_path() -> Source:
    path = choices.get("log path", "")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        hint = "~/.claude/projects"
        st.text_input("A file or folder on this machine", placeholder=hint, **choices.typed_in("log path", path))
        if st.button("Read again"):
            st.session_state["log readings"] = st.session_state.get("log readings", 0) + 1
    if not (path := path.strip().strip("\"'")):
        return Source([])
    key = path, st.session_state.get("log readings")
    return state.remember("log path", key, lambda: Source(find_files("./-" if path == "-" else path)))


def long_work(slot: str, key: object, work: Callable[[Progress], T]) -> T | None:
    """Its result, or None once it has been stopped. A click ends this run at the next report of progress."""
    stopped: dict[str, object] = st.session_state.setdefault("stopped work", {})
    place = st.empty()
    if stopped.get(slot) == key:
        with place.container(horizontal=True, vertical_alignment="center"):
            markup.info("Stopped.")
            st.button("Start again", key=f"start {slot}", on_click=stopped.update, args=({slot: None},))
        return None

    def run() -> T:
        with place.container(horizontal=True, vertical_alignment="center"):
            bar = st.progress(0.0, "Reading…")
            st.button("Stop reading", key=f"stop {slot}", on_click=stopped.update, args=({slot: key},))
        return work(lambda share, calls: bar.progress(share, f"Reading… {several(calls, 'call')} so far"))

    try:
        return state.remember(slot, key, run)
    finally:
        place.empty()


def jobs() -> int | None:
    """A remote visitor starts no processes."""
    return None if state.is_local_visitor() else 1

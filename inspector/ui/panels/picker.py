"""Choosing a model, and waiting for it."""

from collections.abc import Callable

import streamlit as st

from inspector.core.errors import InspectorError, ModelUnavailableError
from inspector.models.catalog import DEFAULT_MODEL, Entry, catalog, hub_repo, known, resolve
from inspector.models.loading import is_on_this_machine, start_loading
from inspector.models.model import Model
from inspector.models.progress import Progress
from inspector.ui.components import markup
from inspector.ui.visitor import state

SMALL_CHAT_MODEL = "SmolLM2"


def entries() -> dict[str, Entry]:
    """The catalog, and the Hub repos that this visitor has named."""
    return {entry.id: entry for entry in [*catalog(), *st.session_state.get("own_models", [])]}


def chat_models_at_hand() -> list[Entry]:
    return [entry for entry in entries().values() if entry.format != "text" and is_on_this_machine(entry)]


def label(entry: Entry) -> str:
    return f"{entry.id}  ·  {'on this machine' if is_on_this_machine(entry) else 'to download'}"


def choose(entry: Entry) -> None:
    st.session_state["chosen_model"] = entry
    st.session_state.pop("model_notice", None)
    if known(entry.id):
        st.query_params["model"] = entry.id
    else:
        st.query_params.pop("model", None)


def current() -> Entry:
    if "chosen_model" not in st.session_state:
        st.session_state["chosen_model"] = _first_model()
    entry: Entry = st.session_state["chosen_model"]
    return entry


def _first_model() -> Entry:
    """The link's model, or else the default, or else a chat model that can be had."""
    linked = st.query_params.get("model")
    if entry := known(linked):
        return entry
    default = resolve(DEFAULT_MODEL)
    notices = [f"The link's model, {linked[:80]}, is not in the catalog."] if linked else []
    candidates = default, *chat_models_at_hand(), resolve(SMALL_CHAT_MODEL)
    chosen = next(filter(_can_chat, candidates), default)
    if chosen != default:
        notices.append(f"The default model, {default.title}, cannot be had here, so this is {chosen.title}.")
    st.session_state["model_notice"] = " ".join(notices)
    return chosen


def _can_chat(entry: Entry) -> bool:
    try:
        return wait_for(entry).format is not None
    except InspectorError:
        return False


def picker(entry: Entry) -> None:
    options = entries()
    st.session_state["model_picker"] = entry.id
    st.selectbox(
        "Model",
        [*options],
        format_func=lambda id: label(options[id]),
        key="model_picker",
        on_change=lambda: choose(options[st.session_state["model_picker"]]),
    )


def other_model() -> None:
    if not state.is_trusted():
        return markup.caption("Models outside the catalog are off for remote visitors.")
    name = st.text_input("Any Hub repo", placeholder="org/name", key="own_repo", on_change=_add_repo)
    if name.strip() and not (known(name) or hub_repo(name.strip())):
        markup.error("Write a Hub repo as org/name.")


def _add_repo() -> None:
    name = st.session_state["own_repo"].strip()
    if state.is_trusted() and (entry := known(name) or hub_repo(name)):
        st.session_state.setdefault("own_models", []).append(entry)
        choose(entry)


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


def explain(error: InspectorError) -> None:
    markup.error(error)
    if isinstance(error, ModelUnavailableError):
        retry_button([current()])


def notice() -> None:
    if text := st.session_state.get("model_notice"):
        markup.info(text)

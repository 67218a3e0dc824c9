"""What the server holds for one visitor. It is only a copy of what their tab keeps, and is shared with nobody."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast
from weakref import WeakValueDictionary

import streamlit as st

from inspector.analysis.logs.files import LogFile
from inspector.api.access import is_local
from inspector.core import settings
from inspector.core.conversation import Json
from inspector.core.errors import InspectorError
from inspector.core.memory import collect_soon
from inspector.ui.visitor.drafts import Draft

T = TypeVar("T")


class Memory:
    """The last result in each slot, errors included."""

    def __init__(self) -> None:
        self._slots: dict[str, tuple[object, Any]] = {}

    def clear(self) -> None:
        self._slots.clear()

    def remember(self, slot: str, key: object, compute: Callable[[], T]) -> T:
        kept = self._slots.get(slot)
        if kept is None or kept[0] != key:
            try:
                kept = key, compute()
            except InspectorError as error:
                kept = key, error
            self._slots[slot] = kept
        if isinstance(kept[1], InspectorError):
            raise kept[1].with_traceback(None)
        return cast(T, kept[1])


@dataclass
class Visitor:
    token: str = field(default_factory=secrets.token_urlsafe)  # Only their own tab knows this.
    is_greeted: bool = False  # Their tab has sent what it had kept.
    drafts: dict[str, Draft] = field(default_factory=dict)
    choices: Json = field(default_factory=dict)
    link: dict[str, str] = field(default_factory=dict)  # What the address has newly asked for.
    has_given_files: bool = False  # To Streamlit, which keeps them until its session is collected.
    uploaded_logs: list[LogFile] = field(default_factory=list)
    pasted_log: str | None = None  # Taken from Inspect's editor once, since opening a call there replaces that text.
    memory: Memory = field(default_factory=Memory)


by_token: WeakValueDictionary[str, Visitor] = WeakValueDictionary()


def _forget(gone: Visitor) -> None:
    """Emptied, since Streamlit's session and its callbacks refer to it until some later collection."""
    by_token.pop(gone.token, None)
    for draft in [*gone.drafts.values()]:
        draft.own = draft.offered = draft.preview = None
    gone.uploaded_logs, gone.pasted_log = [], None
    gone.memory.clear()
    if gone.has_given_files:
        collect_soon()


@st.cache_resource(scope="session", on_release=_forget, show_spinner=False)
def _until_disconnected() -> Visitor:
    new = Visitor()
    by_token[new.token] = new
    return new


def visitor() -> Visitor:
    known: Visitor | None = st.session_state.get("visitor")  # Far quicker to ask than the cache.
    if known is None or known.token not in by_token:
        known = st.session_state["visitor"] = _until_disconnected()
    return known


def draft_of(key: str, example: str) -> Draft:
    draft = visitor().drafts.setdefault(key, Draft(key))
    draft.example = example
    return draft


def remember(slot: str, key: object, compute: Callable[[], T]) -> T:
    return visitor().memory.remember(slot, key, compute)


def is_local_visitor() -> bool:
    return is_local(st.context.headers, st.get_option("server.port"))


def is_trusted() -> bool:
    """Whether this visitor may edit templates and name models outside the catalog."""
    return settings.trusts_visitors() or is_local_visitor()

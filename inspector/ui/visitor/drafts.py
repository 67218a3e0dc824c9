"""The server's copy of each editor's text."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

import streamlit as st

from inspector.core.errors import InspectorError
from inspector.core.images import data_url, measure
from inspector.request.paste import check_size, text_of
from inspector.ui.visitor.examples import as_text

MAX_UPLOAD_IN_EDITOR = 100_000  # Characters. Laying out more would hold up the tokens.

by_token: WeakValueDictionary[str, "Draft"] = WeakValueDictionary()


@dataclass
class Draft:
    key: str
    text: str
    version: int = 0  # Rises when the server loads a text, which alone replaces the browser's copy.
    revision: int = 0  # The last of the browser's edits and uploads to have arrived.
    is_edited: bool = False
    held: str | None = None  # The name of a text that is too large for the editor.
    previous: tuple[str, str | None] | None = None
    problem: str | None = None  # Why the last upload was not loaded.
    preview: Callable[[str, int], bytes] | None = None  # The token view's data for a text and its revision.
    token: str = field(default_factory=secrets.token_urlsafe)  # Only its own browser tab knows this.

    def load(self, text: str, held: str | None = None) -> None:
        self.previous = (self.text, self.held) if self.text != text else self.previous
        self.text, self.held, self.problem, self.is_edited = text, held, None, False
        self.version += 1

    def restore(self) -> None:
        if self.previous:
            self.load(*self.previous)

    def edit(self, middle: bytes, head: int, tail: int) -> None:
        """Replace all but the first `head` and the last `tail` bytes."""
        old = self.text.encode(errors="replace")
        self.text = (old[:head] + middle + old[len(old) - tail :]).decode()
        self.problem, self.is_edited = None, True

    def upload(self, name: str, data: bytes, media_type: str) -> None:
        try:
            check_size(len(data))
            text = _image_request(data, media_type) if measure(data) else text_of(data)
        except InspectorError as error:
            self.problem = f"{name} was not loaded. {error}"
        else:
            self.load(text, held=name if len(text) > MAX_UPLOAD_IN_EDITOR else None)


def _image_request(data: bytes, media_type: str) -> str:
    image = {"type": "image_url", "image_url": {"url": data_url(data, media_type)}}
    return as_text({"messages": [{"role": "user", "content": [image]}]})


def drafts() -> dict[str, Draft]:
    found: dict[str, Draft] = st.session_state.setdefault("drafts", {})
    return found


def draft_of(key: str, initial: str) -> Draft:
    if key not in drafts():
        draft = drafts()[key] = Draft(key, initial)
        by_token[draft.token] = draft
    return drafts()[key]

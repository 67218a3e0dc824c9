"""The page's own components. Their JavaScript and CSS are in web/."""

from functools import cache
from typing import Any, Literal

import numpy as np
import streamlit as st

from inspector.core.limits import MAX_BODY_BYTES
from inspector.inspection.result import Inspection
from inspector.ui.components.payload import Look, pack
from inspector.ui.components.scripts import WEB, loader
from inspector.ui.visitor.drafts import Draft
from inspector.ui.visitor.state import remember

MAX_EDITABLE = 1_000_000  # Characters. A text area slows down past this.
PREVIEW = 2_000


@cache
def _component(name: str) -> Any:
    html, css = (
        path.read_text("utf-8") if path.exists() else None for path in (WEB / f"{name}.html", WEB / f"{name}.css")
    )
    return st.components.v2.component(
        f"inspector.{name}", html=html, css=css, js=loader(name), isolate_styles=name != "figures"
    )


def editor(
    draft: Draft, label: str, height: str, link: Literal["json", "template"] | None = None, read_only: bool = False
) -> str:
    """A live editor. Returns its text. With `link`, it is tied to the token view on its page."""
    draft.preview = None  # A page that has one sets it again.
    data = {
        "key": draft.key,
        # Once the browser has edited a text, it has it.
        "text": "" if draft.is_edited else f"{draft.text[:PREVIEW]}\n…" if draft.held else draft.text,
        "version": draft.version,
        "token": draft.token,
        "readOnly": read_only or bool(draft.held),
        "maxLength": MAX_EDITABLE,
        "maxBytes": MAX_BODY_BYTES,
        "label": label,
        "placeholder": label,
        "height": height,
        "link": link,
    }
    _component("editor")(key=f"editor-{draft.key}", data=data, on_revision_change=lambda: None)
    return draft.text


def upload_button(draft: Draft) -> None:
    _component("upload")(key=f"upload-{draft.key}", data=draft.key, width="content")


def figures(key: str, values: dict[str, str], revision: int = 0) -> None:
    """A row of labelled figures, the first of them large."""
    _component("figures")(key=key, data={"key": key, "figures": [*values.items()], "revision": revision})


def token_view(inspection: Inspection, key: str, look: Look, marks: np.ndarray | None = None) -> None:
    """The coloured prompt. `marks` flags single tokens."""
    identity = inspection, look, None if marks is None else marks.tobytes()
    packed_view(key, remember(f"view {key}", identity, lambda: pack(inspection, look, marks)))


def packed_view(key: str, data: bytes) -> None:
    _component("token_view")(key=f"view-{key}", data=data)


def settled(revisions: dict[str, int]) -> None:
    """Tell the editors which of their edits the page now shows."""
    _component("settled")(key="settled", data=revisions)

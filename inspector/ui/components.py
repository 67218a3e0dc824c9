"""The page's own components. Their JavaScript and CSS are in web/."""

from functools import cache
from pathlib import Path
from typing import Any, Literal

import numpy as np
import streamlit as st

from inspector.inspection import Inspection
from inspector.ui import payload
from inspector.ui.state import Draft, drafts, remember

WEB = Path(__file__).with_name("web")
MAX_EDITABLE = 1_000_000  # Characters. A text area slows down past this.
PREVIEW = 2_000

_SCRIPTS = {
    "editor": ("json_places",),
    "token_view": ("virtual_list", "tokens", "characters", "wrapping", "breakdown"),
    "settled": (),
}


@cache
def _component(name: str) -> Any:
    """A component is one inline module, so its files are joined."""
    script = "\n".join((WEB / f"{part}.js").read_text("utf-8") for part in ("shared", *_SCRIPTS[name], name))
    html, css = (
        path.read_text("utf-8") if path.exists() else None for path in (WEB / f"{name}.html", WEB / f"{name}.css")
    )
    return st.components.v2.component(f"inspector.{name}", html=html, css=css, js=script)


def editor(
    draft: Draft, label: str, height: str, link: Literal["json", "template"] | None = None, read_only: bool = False
) -> str:
    """A live editor. Returns its text. With `link`, it is tied to the token view on its page."""
    key = f"editor-{draft.key}"

    def take_edit() -> None:
        edit = st.session_state[key].get("edit")
        if not edit or (edit["version"], edit["revision"]) <= (draft.version, draft.revision):
            return
        draft.version, draft.revision = edit["version"], edit["revision"]
        if edit.get("hold"):
            draft.load(edit["text"], held="The pasted text")
        else:
            draft.text, draft.problem = edit["text"], None

    data = {
        "key": draft.key,
        "text": f"{draft.loaded[:PREVIEW]}\n…" if draft.held else draft.loaded,
        "version": draft.version,
        "revision": draft.revision,
        "readOnly": read_only or bool(draft.held),
        "maxLength": MAX_EDITABLE,
        "label": label,
        "placeholder": label,
        "height": height,
        "link": link,
    }
    _component("editor")(key=key, data=data, on_edit_change=take_edit)
    return draft.text


def token_view(
    inspection: Inspection,
    key: str,
    height: str,
    size: Literal["full", "prompt", "line"] = "full",
    *,
    ids: bool = False,
    spaces: bool = False,
    marks: np.ndarray | None = None,
) -> None:
    """The coloured prompt: with its breakdown, with only its controls, or bare. `marks` flags single tokens."""
    look = {"height": height, "size": size, "ids": ids, "spaces": spaces}
    with_groups = size == "full" and inspection.encoded.conversation is not None
    identity = inspection, look, None if marks is None else marks.tobytes()
    data = remember(f"view {key}", identity, lambda: payload.pack(inspection, look, with_groups, marks))
    _component("token_view")(key=f"view-{key}", data=data)


def settled() -> None:
    """Tell the editors which of their edits the page now shows."""
    _component("settled")(key="settled", data={key: draft.revision for key, draft in drafts().items()})

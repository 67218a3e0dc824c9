"""The page's own components. Their JavaScript and CSS are in web/."""

from collections.abc import Callable
from functools import cache
from typing import Any, Literal

import numpy as np
import streamlit as st

from inspector.core.errors import InputError, PlacedError
from inspector.core.limits import MAX_BODY_BYTES
from inspector.inspection.result import Inspection
from inspector.ui.components.payload import Look, pack
from inspector.ui.components.scripts import WEB, loader
from inspector.ui.visitor.drafts import Draft
from inspector.ui.visitor.state import remember, visitor

_SHARED_STYLES = {"upload": "button", "download": "button"}


@cache
def _component(name: str) -> Any:
    paths = WEB / f"{name}.html", WEB / f"{_SHARED_STYLES.get(name, name)}.css"
    html, css = (path.read_text("utf-8") if path.exists() else None for path in paths)
    return st.components.v2.component(
        f"inspector.{name}", html=html, css=css, js=loader(name), isolate_styles=name != "figures"
    )


def _draw(name: str, key: str, data: object, **options: Any) -> None:
    """JSON goes in a list, which `loader` opens. Streamlit would search anything else for tables, importing pandas."""
    _component(name)(key=key, data=data if isinstance(data, bytes) else [data], **options)


def keeper() -> None:
    """Ask the tab for the work that it has kept, if this session is new to it."""
    data = {"token": visitor().token, "maxBytes": MAX_BODY_BYTES}
    _draw("keeper", "keeper", data, on_rerun_change=lambda: None)


def settled(revisions: dict[str, int], page: str, address: dict[str, str], forget: bool) -> None:
    """Tell the tab which of its edits the page now shows, and give it the settings to keep."""
    # The page is there so that the data differs: Streamlit clears the address on a page change.
    data = {"revisions": revisions, "settings": visitor().choices, "page": page, "address": address, "forget": forget}
    _draw("settled", "settled", data)


def editor(
    draft: Draft,
    label: str,
    height: str,
    *,
    style: Literal["plain", "numbered", "full"] = "plain",
    link: Literal["json", "template"] | None = None,
    read_only: bool = False,
    error: Exception | None = None,
    unwrap: Callable[[], None] | None = None,
) -> str:
    """A live editor. Returns its text.

    Args:
        style: `numbered` has line numbers, and `full` also has the Messages view and buttons to undo.
        link: Ties it to the token view on its page.
        error: It is marked in the text, if it names a place there.
        unwrap: Offers the request as plain JSON, for the Messages view.
    """
    data = {
        "key": draft.key,
        "example": draft.example if draft.own is None else None,
        "offer": draft.offered,
        "revision": draft.revision,
        "error": _place_of(error),
        "isWrapped": unwrap is not None,
        "numbered": style != "plain",
        "hasBar": style == "full",
        "readOnly": read_only,
        "label": label,
        "height": height,
        "link": link,
    }
    _draw("editor", f"editor-{draft.key}", data, on_unwrap_change=unwrap or (lambda: None))
    return draft.text


def _place_of(error: Exception | None) -> dict[str, Any] | None:
    if isinstance(error, PlacedError):
        return {"line": error.line, "column": error.column}
    return {"message": str(error)} if isinstance(error, InputError) else None


def upload_button(draft: Draft) -> None:
    _draw("upload", f"upload-{draft.key}", draft.key, width="content")


def file_uploader(label: str, key: str, **options: Any) -> Any:
    """Streamlit's own, for files that are no draft."""
    files = st.file_uploader(label, key=key, **options)
    visitor().has_given_files |= bool(files)
    return files


def download_button(label: str, file_name: str, write: Callable[[], str]) -> None:
    """The file is written in the rerun that the click asks for, so it is never that of an earlier edit."""
    key = f"download-{file_name}"
    request = st.session_state.get(key, {}).get("request")
    data = {"label": label, "name": file_name, "request": request, "text": None if request is None else write()}
    _draw("download", key, data, width="content", on_request_change=lambda: None)


def figures(key: str, values: dict[str, str], revision: int = 0) -> None:
    """A row of labelled figures, the first of them large."""
    _draw("figures", key, {"key": key, "figures": [*values.items()], "revision": revision})


def token_view(inspection: Inspection, key: str, look: Look, marks: np.ndarray | None = None, **extra: Any) -> None:
    """The coloured prompt. `marks` flags single tokens."""
    identity = inspection, look, None if marks is None else marks.tobytes(), extra
    packed_view(key, remember(f"view {key}", identity, lambda: pack(inspection, key, look, marks, **extra)))


def packed_view(key: str, data: bytes) -> None:
    _draw("token_view", f"view-{key}", data)

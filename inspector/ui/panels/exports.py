"""Copy or download the result, or repeat the count from a program."""

import json
from collections.abc import Callable
from urllib.parse import urlsplit

import streamlit as st

from inspector.api import snippets
from inspector.core import settings
from inspector.inspection import export
from inspector.inspection.result import Inspection
from inspector.models.catalog import DEFAULT_MODEL
from inspector.request.paste import Paste
from inspector.ui.components import markup
from inspector.ui.visitor import state

MAX_SHOWN = 300_000  # Characters. More than this would freeze the page.
MAX_HIGHLIGHTED = 20_000

_EXPORTS: dict[str, tuple[str, Callable[[Inspection], str]]] = {
    "Prompt": ("prompt.txt", lambda inspection: inspection.prompt),
    "Ids": ("ids.json", lambda inspection: json.dumps(inspection.id_array.tolist())),
    "Breakdown as CSV": ("breakdown.csv", export.to_csv),
    "Everything as JSON": ("inspection.json", export.to_json),
}


def exports(inspection: Inspection) -> None:
    choice = st.segmented_control("Export", [*_EXPORTS], default="Prompt", required=True, label_visibility="collapsed")
    file_name, write = _EXPORTS[choice or "Prompt"]
    _offer(state.remember("export", (inspection, choice), lambda: write(inspection)), file_name, None)


def calls(paste: Paste, inspection: Inspection, is_adjusted: bool) -> None:
    entry = inspection.entry
    if paste.wire == "tools":
        return markup.info("The endpoints count whole requests. Add a message to these tools to get a call.")
    if not entry.served:
        markup.info(
            f"The endpoints do not serve {entry.id}, so this call names {DEFAULT_MODEL}. Its count will differ."
        )
    endpoint, body = snippets.request_for(paste, inspection, is_adjusted)
    body["model"] = entry.id if entry.served else DEFAULT_MODEL
    here = urlsplit(st.context.url or "http://localhost:8501")
    url = f"{here.scheme}://{here.netloc}{endpoint}"
    needs_key = bool(settings.api_keys()) or not state.is_local_visitor()
    languages = ["curl", "Python"]
    if st.segmented_control("Call", languages, default="curl", required=True, label_visibility="collapsed") == "curl":
        _offer(snippets.curl(url, body, needs_key), "count.sh", "bash")
    else:
        _offer(snippets.python(url, body, needs_key), "count.py", "python")


def _offer(text: str, file_name: str, language: str | None) -> None:
    # Spreadsheets read a CSV as UTF-8 only after a byte-order mark.
    encoding = "utf-8-sig" if file_name.endswith(".csv") else "utf-8"
    st.download_button(f"Download {file_name}", lambda: text.encode(encoding), file_name, on_click="ignore")
    if len(text) > MAX_SHOWN:
        markup.caption(f"At {len(text):,} characters, this is too long to show here.")
    else:
        st.code(text, language if len(text) < MAX_HIGHLIGHTED else None, height=420)

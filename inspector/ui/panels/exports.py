"""Copy or download the result, or repeat the count from a program."""

import json
import shlex
from collections.abc import Callable
from urllib.parse import urlsplit

import streamlit as st

from inspector.api import snippets
from inspector.core import settings
from inspector.inspection import export
from inspector.inspection.html_page import to_html
from inspector.inspection.result import Inspection
from inspector.models.catalog import under_rules
from inspector.models.loading import load
from inspector.request.paste import Paste
from inspector.ui.components import markup, widgets
from inspector.ui.visitor import choices, state
from inspector.ui.visitor.reading import Reading
from inspector.ui.visitor.routes import base_path

MAX_SHOWN = 300_000  # Characters. More than this would freeze the page.
MAX_HIGHLIGHTED = 20_000

_EXPORTS: dict[str, tuple[str, Callable[[Inspection], str]]] = {
    "Prompt": ("prompt.txt", lambda inspection: inspection.prompt),
    "Ids": ("ids.json", lambda inspection: json.dumps(inspection.id_array.tolist())),
    "Breakdown as CSV": ("breakdown.csv", export.to_csv),
    "Everything as JSON": ("inspection.json", export.to_json),
    "A page to send": ("inspection.html", to_html),
}


def exports(inspection: Inspection) -> None:
    choice = _choice("Export", [*_EXPORTS])
    file_name, write = _EXPORTS[choice]
    _offer(state.remember("export", (inspection, choice), lambda: write(inspection)), file_name, None)


def calls(paste: Paste, inspection: Inspection, reading: Reading) -> None:
    """A call that gives this very total: to the endpoints where they do, and otherwise on the command line."""
    served = _as_served(paste, inspection, reading)
    if served is None:
        markup.caption("The endpoints do not give this count. Save your input as a file, and the command line does.")
        return _offer(_command(inspection, reading), "count.sh", "bash")
    endpoint, body = snippets.request_for(paste, served, is_adjusted=any(reading.counting))
    body["model"] = served.model
    here = urlsplit(st.context.url or "http://localhost:8501")
    url = f"{here.scheme}://{here.netloc}{base_path()}{endpoint}"
    needs_key = bool(settings.api_keys()) or not state.is_local_visitor()
    if _choice("Call", ["curl", "Python"]) == "curl":
        _offer(snippets.curl(url, body, needs_key), "count.sh", "bash")
    else:
        _offer(snippets.python(url, body, needs_key), "count.py", "python")


def _as_served(paste: Paste, inspection: Inspection, reading: Reading) -> Inspection | None:
    entry = under_rules(inspection.entry, "hosted") or inspection.entry
    if not entry.served or paste.wire == "tools":
        return None
    served = inspection if entry == inspection.entry else reading.inspected("served", paste, load(entry))
    return served if served.total == inspection.total else None


def _command(inspection: Inspection, reading: Reading) -> str:
    options = {
        "--model": inspection.model,
        "--as": "" if reading.read_as == "auto" else reading.read_as,
        "--thinking": reading.thinking,
        "--template-args": reading.arguments_text,
    }
    words = [word for option, value in options.items() if value for word in (option, value)]
    return shlex.join(["token-inspector", "count", "input.txt", *words]) + "\n"


def _choice(label: str, options: list[str]) -> str:
    st.segmented_control(label, options, required=True, label_visibility="collapsed", **choices.one_of(label, options))
    return choices.among(label, options)


def _offer(text: str, file_name: str, language: str | None) -> None:
    mark = "\ufeff" if file_name.endswith(".csv") else ""  # Spreadsheets read a CSV as UTF-8 only after this.
    widgets.download_button(f"Download {file_name}", file_name, lambda: mark + text)
    if len(text) > MAX_SHOWN:
        markup.caption(f"At {len(text):,} characters, this is too long to show here.")
    else:
        st.code(text, language if len(text) < MAX_HIGHLIGHTED else None, height=420)

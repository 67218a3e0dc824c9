"""A report's tables, whose buttons open a call on the other pages."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from inspector.analysis.logs.result import Report
from inspector.analysis.logs.tables import PROMPT_TEXT, Table, cell
from inspector.core.display import visible
from inspector.core.errors import InspectorError
from inspector.ui.components import markup
from inspector.ui.panels import picker
from inspector.ui.visitor import choices, state
from inspector.ui.visitor.examples import as_text

MOST_ROWS = 2000
_VISIBLE_ROWS, _ROW_HEIGHT = 12, 30
Opener = Callable[[Report, int], None]


def in_inspect(report: Report, call: int) -> None:
    _offer(report, "Inspect", input=call)


def in_before_and_after(report: Report, call: int) -> None:
    previous = report.misses.set_index("call")["previous"][call]
    choices.put("trim tab", "Before and after")
    _offer(report, "Trim", input=int(previous), after=call)


def _offer(report: Report, page: str, **calls: int) -> None:
    try:
        bodies = {key: report.request(call) for key, call in calls.items()}
    except InspectorError as error:
        st.session_state["log notice"] = str(error)
        return
    for key, body in bodies.items():
        state.draft_of(key, "").offer(as_text(body))
        choices.put(f"read {key} as", "auto")
    counted_on = report.calls["counted_on"][calls["input"]]
    if not pd.isna(counted_on) and (entry := picker.named(counted_on)):  # So that both pages give the same total.
        choices.put("body's model", bodies["input"].get("model", ""))
        picker.choose(entry)
    st.session_state["next page"] = page


def show(table: Table, report: Report, key: str, buttons: Mapping[str, Opener] | None = None) -> None:
    markup.finding(table.title)
    if table.caption:
        markup.caption(table.caption)
    if table.rows.empty:
        return
    rows = table.rows.head(MOST_ROWS)
    shown = rows.reset_index(drop=True)
    config: dict[str, Any] = {name: {"width": 320} for name in PROMPT_TEXT}
    for name in [str(name) for name, kind in shown.dtypes.items() if kind == "string"]:
        shown[name] = shown[name].map(visible, na_action="ignore").fillna("")
    for place, (label, opener) in enumerate((buttons or {}).items()):
        shown.insert(place, label, label)
        config[label] = _button(f"{key} {label}", opener, report, rows.index.tolist())
    numbers = dict.fromkeys(shown.select_dtypes("number"), cell)
    st.dataframe(
        shown.style.format(numbers),  # type: ignore[arg-type]
        hide_index=True,
        height="content" if len(shown) <= _VISIBLE_ROWS else (_VISIBLE_ROWS + 1) * _ROW_HEIGHT + 20,
        row_height=_ROW_HEIGHT,
        placeholder="–",
        column_config=config,
        key=f"log-{key}",
    )
    if len(table.rows) > MOST_ROWS:
        markup.caption(f"The first {MOST_ROWS:,} of {len(table.rows):,}. The downloads have them all.")


def _button(key: str, opener: Opener, report: Report, calls: list[int]) -> Any:
    def clicked() -> None:
        opener(report, calls[st.session_state[key]["row"]])

    return st.column_config.ButtonColumn("", on_click=clicked, key=key)

"""Small pieces of the page. Streamlit's own read their text as Markdown, so anything from a user goes through these."""

from collections.abc import Iterable, Sequence
from html import escape

import streamlit as st

from inspector.analysis.excerpts import Excerpt
from inspector.core.display import some, visible
from inspector.core.notes import Note, grouped
from inspector.inspection.result import Inspection


def caption(text: str) -> None:
    st.html(f'<div class="ti-caption">{escape(text)}</div>')


def error(problem: object) -> None:
    st.html(f'<div class="ti-alert ti-error" role="alert"><b>Error.</b> {escape(visible(str(problem)))}</div>')


def info(text: str) -> None:
    st.html(f'<div class="ti-alert ti-info" role="status">{escape(text)}</div>')


def total(inspection: Inspection) -> str:
    return f"{inspection.total:,}" if inspection.exact else f"≈ {inspection.total:,}"


def figure(value: str, detail: str) -> None:
    st.html(f'<b class="ti-figure">{escape(value)}</b><div class="ti-caption">{escape(detail)}</div>')


def notes(items: Sequence[Note]) -> None:
    """Notes that say the same of many paths share a line."""
    lines = []
    for _, places, message in grouped(items):
        where = f"<b>{escape(some(places))}</b>: " if places else ""
        line = f"⚠ {where}{escape(message)}"
        if len(places) > 3:
            lines.append(f"<details><summary>{line}</summary>{escape(', '.join(places[3:]))}</details>")
        else:
            lines.append(f"<div>{line}</div>")
    if lines:
        st.html(f'<div class="ti-alert ti-notes" role="note" aria-label="Notes" tabindex="0">{"".join(lines)}</div>')


def bars(rows: Sequence[tuple[str, int, bool]]) -> None:
    """A bar for each label and count. A flagged one is hatched."""
    largest = max((count for _, count, _ in rows), default=0) or 1
    cells = []
    for label, count, is_flagged in rows:
        style, sign = ("flagged", " ⚠") if is_flagged else ("", "")
        bar = f'<i class="{style}" style="width:{count / largest:.2%}"></i>'
        cells.append(f"<span>{escape(label)}</span><span>{bar}</span><span>{count:,}{sign}</span>")
    st.html(f'<div class="ti-bars">{"".join(cells)}</div>')


def pieces(texts: Iterable[str], new: int | None = None) -> None:
    cells = (
        f'<span class="{"new" if index == new else ""}">{escape(visible(text).replace(" ", "·"))}</span>'
        for index, text in enumerate(texts)
    )
    st.html(f'<div class="ti-pieces">{"".join(cells)}</div>')


def finding(text: str) -> None:
    """What a lesson has worked out on the chosen model."""
    st.html(f'<p class="ti-finding">{escape(text)}</p>')


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [[f"<th>{escape(cell)}</th>" for cell in header]]
    lines += [[f"<td>{escape(cell)}</td>" for cell in row] for row in rows]
    return f'<table class="ti-table">{"".join("<tr>" + "".join(line) + "</tr>" for line in lines)}</table>'


def excerpt(change: Excerpt) -> str:
    """The old and the new text, marked where they part."""
    lead, old, new, tail = (escape(visible(text)) for text in change)
    return f'<div class="ti-excerpt">{lead}<del>{old}</del><ins>{new}</ins>{tail}</div>'


def advice(saving: str, reason: str, place: str, change: Excerpt) -> None:
    heading = f'<b>{escape(saving)}.</b> {escape(reason)}. <span class="ti-caption">{escape(place)}</span>'
    st.html(f"<div>{heading}</div>{excerpt(change)}")

"""Inside the tools: each definition and call, opened down to its parameters."""

from collections import defaultdict
from html import escape

import streamlit as st

from inspector.core.display import shortened, visible
from inspector.inspection.inside import Piece, inside, shares
from inspector.inspection.result import Inspection
from inspector.ui.components import markup
from inspector.ui.visitor import state

MAX_LISTED = 200


def _pieces(inspection: Inspection) -> list[Piece]:
    return state.remember("inside", inspection, lambda: inside(inspection))


def are_most_of(inspection: Inspection) -> bool:
    return 2 * sum(each.tokens for each in inspection.segments if each.kind == "tool_definition") > inspection.total


def summary(inspection: Inspection) -> None:
    if are_most_of(inspection):
        parts = [
            f"{part}s {tokens / inspection.total:.0%}"
            for part, tokens in shares(_pieces(inspection))
            if part.endswith("description")
        ]
        markup.caption(f"Of the tokens: {', '.join(parts) or 'most are tools'}. The Tools tab opens each tool.")


def show(inspection: Inspection) -> None:
    pieces = _pieces(inspection)
    if not pieces:
        return markup.info("There are no tools or calls in this prompt.")
    markup.bars(
        [(f"{part.capitalize()}, {tokens / inspection.total:.0%}", tokens, False) for part, tokens in shares(pieces)]
    )
    for kind, title in (("tool_definition", "Definitions"), ("tool_call", "Calls")):
        by_path: defaultdict[str, list[Piece]] = defaultdict(list)
        for piece in pieces:
            if piece.kind == kind:
                by_path[piece.path].append(piece)
        largest = sorted(by_path.values(), key=_tokens, reverse=True)
        if largest:
            limit = f", the {MAX_LISTED} largest of {len(largest):,}" if len(largest) > MAX_LISTED else ""
            st.html(f'<b>{title}{limit}</b><div class="ti-tools">{"".join(map(_opened, largest[:MAX_LISTED]))}</div>')


def _tokens(pieces: list[Piece]) -> int:
    return sum(piece.tokens for piece in pieces)


def _opened(pieces: list[Piece]) -> str:
    by_parameter: defaultdict[str | None, list[Piece]] = defaultdict(list)
    for piece in pieces:
        by_parameter[piece.parameter].append(piece)
    rows = [(f"({piece.part})", f"{piece.tokens:,}", "") for piece in by_parameter.pop(None, [])]
    for name, own in sorted(by_parameter.items(), key=lambda item: _tokens(item[1]), reverse=True)[:MAX_LISTED]:
        parts = ", ".join(f"{piece.part.removeprefix('parameter ')} {piece.tokens:,}" for piece in own)
        rows.append((visible(shortened(str(name), 60)), f"{_tokens(own):,}", parts if len(own) > 1 else ""))
    first = pieces[0]
    heading = (
        f"<b>{_tokens(pieces):,}</b> {escape(visible(shortened(first.tool, 80)))} <small>{escape(first.path)}</small>"
    )
    return f"<details><summary>{heading}</summary>{markup.table(('Part', 'Tokens', ''), rows)}</details>"

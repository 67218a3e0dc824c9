"""Why a bill differs from the count."""

import streamlit as st

from inspector.analysis.bills import explain_bill
from inspector.inspection.result import Inspection
from inspector.request.paste import Paste
from inspector.ui.components import markup, widgets
from inspector.ui.visitor import choices, state
from inspector.ui.visitor.reading import Reading


def billed_tokens(paste: Paste, **options: object) -> int | None:
    """What the visitor has typed, or else the usage of a response that was pasted with the request."""
    pasted = paste.billed.input if paste.billed else None
    hint = None if pasted is None else f"{pasted:,}, from the response"
    typed = choices.whole_number("Billed input tokens", "billed", None, 0, 10**12, placeholder=hint, **options)
    return pasted if typed is None else typed


def show(paste: Paste, inspection: Inspection, reading: Reading) -> None:
    billed = billed_tokens(paste, width=280)
    if billed is None:
        return markup.caption("Type the input tokens on your bill, or paste the response after its request.")
    gap = state.remember(
        "bill",
        (paste, inspection, billed),
        lambda: explain_bill(
            paste, inspection.entry, billed, thinking=reading.thinking, template_args=reading.template_args
        ),
    )
    unexplained = f"{gap.unexplained:+,}" if gap.unexplained else "0"
    widgets.figures(
        "bill", {"Unexplained": unexplained, "Billed": f"{gap.billed:,}", "Counted": markup.total(inspection)}
    )
    markup.finding(gap.summary)
    if gap.causes:
        st.html(markup.table(("Tokens", "Cause"), [(f"{cause.tokens:+,}", cause.sentence) for cause in gap.causes]))
    for hint in gap.hints:
        markup.caption(hint)

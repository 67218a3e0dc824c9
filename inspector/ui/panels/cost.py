"""What a request costs, once and many times."""

from typing import Any

import streamlit as st

from inspector.analysis.comparison import Usage
from inspector.core.errors import InputError
from inspector.core.limits import MAX_RATE
from inspector.inspection.result import Inspection
from inspector.models.prices import RATES, Price, dollars, price_of
from inspector.ui.components import markup, widgets
from inspector.ui.visitor import choices, typed
from inspector.ui.visitor.reading import rate_name


def show(inspection: Inspection) -> None:
    answer = st.container()
    with st.container(horizontal=True):
        share, output = usage_inputs()
        requests = choices.whole_number("Requests", "requests", 1000, 1, 10**12) or 1
    price, reference = inspection.price, price_of(inspection.entry, inspection.total)
    with st.container(horizontal=True):
        for rate in RATES:
            label = f"{rate.capitalize()} price, USD per million"
            _decimal(label, rate_name(inspection.model, rate), MAX_RATE, placeholder=dollars(getattr(reference, rate)))
    each = price.cost(inspection.total, share, output)
    with answer:
        widgets.figures(
            "cost",
            {
                "Per request": dollars(each),
                f"For {requests:,} requests": dollars(None if each is None else each * requests),
                f"Input, {inspection.total:,} tokens": dollars(price.cost(inspection.total, share)),
                f"Output, {output:,} tokens": dollars(price.cost(0, 0, output)),
            },
        )
    advice = "Your own prices overwrite them." if inspection.own_rates else "Type your own to overwrite them."
    markup.caption(f"{_origin(reference)} {advice}")


def _origin(reference: Price) -> str:
    if not reference.provider:
        return "No reference prices are known for this model."
    source = f" ({reference.source})" if reference.source else ""
    tier = f" They are the tier for over {reference.tier:,} input tokens." if reference.tier else ""
    return f"Reference prices of {reference.provider}{source}.{tier}"


def usage_inputs() -> Usage:
    share = _decimal("Cached share of input, %", "cached share", 100, placeholder="0") or 0
    return Usage(share / 100, choices.whole_number("Expected output tokens", "output tokens", 0, 0, 10**9) or 0)


def missing_price(inspection: Inspection) -> None:
    """A place to type a price, where there is no reference."""
    if price_of(inspection.entry, inspection.total).input is None:
        name = rate_name(inspection.model, "input")
        _decimal("USD per million", name, MAX_RATE, key=f"headline {name}", placeholder="Your price", width=130)


def _decimal(
    label: str, name: str, most: float, key: str | None = None, width: Any = "stretch", **options: Any
) -> float | None:
    with st.container(width=width):
        text = st.text_input(label, **choices.typed_in(name, choices.get(name, ""), key), **options)
        try:
            return typed.decimal(text or "", most)
        except InputError as error:
            markup.error(f"{error} It is not used.")
    return None

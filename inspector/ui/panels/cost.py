"""What a request costs, once and many times."""

from typing import Any

import streamlit as st

from inspector.inspection.result import Inspection
from inspector.models.prices import RATES, dollars, price_of
from inspector.ui.components import markup, widgets
from inspector.ui.visitor import state


def show(inspection: Inspection) -> None:
    answer = st.container()
    kept: dict[str, Any] = {"persist_state": "session"}
    with st.container(horizontal=True):
        share = st.number_input("Cached share of input, %", 0, 100, 0, 10, key="cached_share", **kept) / 100
        output = st.number_input("Expected output tokens", 0, 10**9, 0, 100, key="output_tokens", **kept)
        requests = st.number_input("Requests", 1, 10**12, 1000, 100, key="requests", **kept)
    reference = price_of(inspection.entry, inspection.total)
    with st.container(horizontal=True):
        for rate in RATES:
            st.number_input(
                f"{rate.capitalize()} price, USD per million",
                min_value=0.0,
                max_value=1e6,
                value=None,
                format="%g",
                placeholder=dollars(getattr(reference, rate)),
                key=f"rate {rate} {inspection.model}",
                on_change=_keep_rates,
                args=(inspection.model,),
                **kept,
            )
    price = inspection.price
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
    origin = f"Reference prices of {reference.provider}" + f" ({reference.source})" * bool(reference.source)
    lines = [f"{origin}." if reference.provider else "No reference price is known for this model."]
    lines += [f"They are the tier for over {reference.tier:,} input tokens."] if reference.tier else []
    lines += ["Type your own to overwrite them." if price == reference else "Your own prices overwrite them."]
    markup.caption(" ".join(lines))


def _keep_rates(model: str) -> None:
    typed = {rate: st.session_state.get(f"rate {rate} {model}") for rate in RATES}
    state.own_rates()[model] = {rate: value for rate, value in typed.items() if value is not None}

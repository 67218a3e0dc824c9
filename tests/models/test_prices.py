"""Prices, and what tokens cost at them."""

import pytest

from inspector import inspect
from inspector.models.catalog import known
from inspector.models.prices import Price, dollars, price_of
from tests.support import MINIMAX


def test_cost(own_models):
    assert inspect("a" * 1000, "Tiny").cost == pytest.approx(0.002)
    assert inspect("a", own_models / "tiny").cost is None
    assert Price(2, 0.5, 8).cost(1000, 0.5, 100) == pytest.approx(0.001 + 0.00025 + 0.0008)
    assert Price(2).cost(1000, output_tokens=1) is None


def test_tiers():
    low, high = (price_of(known(MINIMAX), tokens) for tokens in (512_000, 512_001))
    assert (high.input, high.output, high.tier, low.tier) == (2 * low.input, 2 * low.output, 512_000, None)


def test_amounts_stay_readable():
    amounts = {None: "unknown", 0: "$0.00", 4.2e-7: "$0.00000042", 0.0017388: "$0.00174", 1234.5: "$1,234.50"}
    assert {amount: dollars(amount) for amount in amounts} == amounts

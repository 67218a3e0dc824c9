"""What one call cost, and what a token of its input did."""

from datetime import UTC, datetime
from functools import lru_cache
from typing import NamedTuple

from inspector.analysis.logs.measuring import Call
from inspector.analysis.logs.records import Bill
from inspector.models.prices import Price, price_by_name

# Prices change on the half hour and at whole thousands of tokens, so calls can share one look-up.
_SECONDS, _TOKENS = 1800, 1000


class Prices:
    """Kept for one report, since a price with no date is today's."""

    def __init__(self) -> None:
        self._look_up = lru_cache(maxsize=4096)(_look_up)

    def at(self, name: str | None, tokens: int, time: float | None) -> Price:
        return self._look_up(name or "", -(-tokens // _TOKENS), time and time // _SECONDS)


def _look_up(name: str, thousands: int, period: float | None) -> Price:
    when = datetime.fromtimestamp(period * _SECONDS, UTC) if period else None
    return price_by_name(name, thousands * _TOKENS, when)


class Cost(NamedTuple):
    """USD. None is unknown."""

    price: Price
    billed: float | None = None
    billed_input: float | None = None
    counted: float | None = None  # Our count at the input price of the model that it is on, with no cache.


def cost_of(call: Call, prices: Prices) -> Cost:
    counted, price = None, Price()
    if call.count:
        price = prices.at(call.counted_on, call.count.total, call.time)
        counted = None if price.input is None else call.count.total * price.input / 1e6
    if call.bill is None:
        return Cost(price, call.cost, None, counted)
    price = prices.at(call.model, call.bill.input, call.time)
    input_cost = input_cost_of(call.bill, price)
    output_cost = None if call.bill.output is None else _priced((call.bill.output, price.output))
    if input_cost is None or output_cost is None:
        return Cost(price, call.cost, input_cost, counted)
    listed = input_cost + output_cost
    # The log's own cost wins, and is split as the reference prices would split it.
    return Cost(price, call.cost or listed, input_cost * (call.cost / listed if call.cost and listed else 1), counted)


def input_cost_of(bill: Bill, price: Price) -> float | None:
    """Where reading or writing a cache has no rate of its own, it costs what other input does."""
    cached, written = bill.cached or 0, bill.written or 0
    long = min(written, bill.written_long or 0)
    return _priced(
        (max(0, bill.input - cached - written), price.input),
        (cached, price.input if price.cached is None else price.cached),
        (written - long, price.written or price.input),
        (long, price.written_long or price.written or price.input),
    )


def _priced(*items: tuple[int, float | None]) -> float | None:
    if all(rate is None for _, rate in items) or any(tokens and rate is None for tokens, rate in items):
        return None
    return sum(tokens * (rate or 0) for tokens, rate in items) / 1e6

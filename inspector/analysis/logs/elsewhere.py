"""The same workload on another model."""

from typing import NamedTuple

from inspector.analysis.logs.costs import Prices, input_cost_of
from inspector.analysis.logs.ledger import Ledger
from inspector.analysis.logs.misses import LIFETIME, SMALLEST_CACHED
from inspector.analysis.logs.records import Bill
from inspector.analysis.logs.reuse import reusable_tokens
from inspector.analysis.logs.threads import links_of
from inspector.models.catalog import Entry


class Workload(NamedTuple):
    """Over the calls that the model could count. Costs are USD at today's reference prices, or None if unknown."""

    model: str
    calls: int = 0
    total: int | None = None
    cached: int | None = None
    output: int | None = None  # As it was billed: what this model would have written cannot be known.
    input_cost: float | None = None  # With caching,
    uncached_input_cost: float | None = None  # and without.
    output_cost: float | None = None
    cost: float | None = None
    lossy_calls: int = 0
    error: str | None = None


def workload_of(ledger: Ledger, entry: Entry) -> Workload:
    """`ledger` was counted on `entry`. A cache serves a reusable start, unless it is short or its thread was idle."""
    prices, calls = Prices(), ledger.calls
    for call in calls:
        call.model = entry.id  # They would all share its cache.
    bills, priced, lossy = list[Bill](), [], 0
    for call, link, reusable in zip(calls, links_of(ledger), reusable_tokens(ledger), strict=True):
        if call.count is None:
            continue
        total, price = call.count.total, prices.at(entry.id, call.count.total, None)
        last = None if link.previous is None else calls[link.previous].time
        is_cold = (reusable or 0) < SMALLEST_CACHED or (call.time and last and call.time - last >= LIFETIME)
        cached = 0 if is_cold or price.cached is None else reusable or 0
        output = call.bill.output if call.bill else None
        bills.append(Bill(total, cached, total - cached if total >= SMALLEST_CACHED else 0, output))
        output_cost = None if output is None or price.output is None else output * price.output / 1e6
        priced.append((input_cost_of(bills[-1], price), price.cost(total), output_cost))
        lossy += bool(call.count.losses)
    error = ledger.problems[0].message if ledger.problems else None
    if not bills:
        return Workload(entry.id, error=error or "The log holds no request to count")
    input_cost, uncached, output_cost = (
        None if None in column else sum(column) for column in zip(*priced, strict=True)
    )
    outputs = [bill.output for bill in bills if bill.output is not None]
    return Workload(
        entry.id,
        len(bills),
        sum(bill.input for bill in bills),
        sum(bill.cached or 0 for bill in bills),
        sum(outputs) if len(outputs) == len(bills) else None,
        input_cost,
        uncached,
        output_cost,
        None if input_cost is None or output_cost is None else input_cost + output_cost,
        lossy,
        error,
    )

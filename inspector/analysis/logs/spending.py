"""What was paid for, counting every time that it was sent again."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from inspector.analysis.logs.costs import Cost
from inspector.analysis.logs.ledger import Ledger
from inspector.analysis.logs.measuring import Call
from inspector.analysis.logs.pieces import Piece

NOT_IN_LOG = "not in the log"
_KEPT_ITEMS = 50_000  # Past this the smaller half is let go, so that memory does not grow with the log.


@dataclass(slots=True)
class Tally:
    times: int = 0
    tokens: int = 0
    cost: float | None = None  # Of the calls whose price is known.

    def add(self, tokens: int, times: int, rates: float | None) -> None:
        """`rates` is the sum of the price of a token, over those times."""
        self.times += times
        self.tokens += tokens * times
        if rates is not None:
            self.cost = (self.cost or 0) + tokens * rates


class Item(NamedTuple):
    piece: Piece
    call: int  # The first to send it.
    tally: Tally


class Part(NamedTuple):
    counted_on: str
    kind: str
    tool: str | None


class Spending:
    """A call's input cost is spread evenly over its tokens. If any call has a bill, only bills give costs."""

    def __init__(self, ledger: Ledger, costs: list[Cost]) -> None:
        self.basis = "billed" if any(call.bill for call in ledger.calls) else "counted"
        self.parts: defaultdict[Part, Tally] = defaultdict(Tally)
        self.items: dict[tuple[str, str, bytes], Item] = {}
        self.called = {name for call in ledger.calls for name in call.called}
        self._smallest_item = 1
        runs: defaultdict[int, list[int]] = defaultdict(list)
        rates = [self._rate(call, cost) for call, cost in zip(ledger.calls, costs, strict=True)]
        for index, call in ledger.numbered():
            if call.count and call.run is not None:
                runs[call.run].append(index)
                self._add_overhead(call, rates[index])
        for run, indexes in runs.items():
            counted_on = ledger.calls[indexes[0]].counted_on or ""
            sendings = sorted((ledger.calls[index].pieces, index, rates[index]) for index in indexes)
            for piece, first, times, summed in _sendings(ledger.run(run).pieces, sendings):
                self._add(counted_on, piece, first, times, summed)

    def _rate(self, call: Call, cost: Cost) -> float | None:
        if not (call.count and call.count.total):
            return None
        if self.basis == "counted":
            return None if cost.counted is None else cost.counted / call.count.total
        if call.bill is None or cost.billed_input is None:
            return None
        return cost.billed_input / (max(call.bill.input, call.count.total) if call.thread else call.count.total)

    def _add_overhead(self, call: Call, rate: float | None) -> None:
        assert call.count and call.counted_on
        *_, untraced, template = call.count.kinds
        for kind, tokens in (("template", template), ("untraced", untraced), (NOT_IN_LOG, not_in_log(call))):
            if tokens:
                self.parts[Part(call.counted_on, kind, None)].add(tokens, 1, rate)

    def _add(self, counted_on: str, piece: Piece, first: int, times: int, rates: float | None) -> None:
        if piece.kind == "tool_call" and piece.tool:
            self.called.add(piece.tool)
        if not piece.tokens:
            return
        self.parts[Part(counted_on, piece.kind, piece.tool)].add(piece.tokens, times, rates)
        if piece.tokens < self._smallest_item:
            return
        key = counted_on, piece.kind, piece.digest
        if (item := self.items.get(key)) is None or first < item.call:
            item = self.items[key] = Item(piece, first, item.tally if item else Tally())
        item.tally.add(piece.tokens, times, rates)
        if len(self.items) > _KEPT_ITEMS:
            self._smallest_item = sorted(item.piece.tokens for item in self.items.values())[_KEPT_ITEMS // 2] + 1
            self.items = {key: item for key, item in self.items.items() if item.piece.tokens >= self._smallest_item}


def not_in_log(call: Call) -> int | None:
    """The gap between a transcript's call and its bill."""
    return max(0, call.bill.input - call.count.total) if call.thread and call.bill and call.count else None


def _sendings(
    pieces: list[Piece], calls: list[tuple[int, int, float | None]]
) -> Iterator[tuple[Piece, int, int, float | None]]:
    """Each piece, the first call that has it, how many do and the sum of their rates. `calls` are shortest first."""
    first, times, rates = None, 0, None
    for position in reversed(range(calls[-1][0])):
        while calls and calls[-1][0] > position:
            _, index, rate = calls.pop()
            first, times = index if first is None else min(first, index), times + 1
            if rate is not None:
                rates = (rates or 0) + rate
        yield pieces[position], first or 0, times, rates

"""Calls that paid again for what their thread had just sent, and why."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from inspector.analysis.logs.costs import Cost, input_cost_of
from inspector.analysis.logs.measuring import Call
from inspector.analysis.logs.records import Bill
from inspector.analysis.logs.threads import Link
from inspector.core.conversation import Conversation, Json
from inspector.core.errors import InputError
from inspector.models.catalog import known, under_rules
from inspector.request.paste import Paste

SMALLEST_CACHED = 1024  # Tokens. Most providers cache no shorter prompt.
LIFETIME, LONG_LIFETIME = 300, 3600  # Seconds.
_ROUNDING = 256  # Tokens. Caches work in blocks, and none holds the last few.
_BEFORE, _EXCERPT = 24, 200  # Characters before a change, and in all.

CAUSES = {
    "changed": "{path} changed",
    "removed": "{path} was taken out",
    "reordered": "the tools were reordered",
    "shortened": "the history was compacted or cut at {path}",
    "model": "the model changed",
    "template": "the template rewrote the history",
    "idle": "the cache had expired",
    "uncached": "nothing was written to the cache",
    "unknown": "nothing that the log shows",
}


class Miss(NamedTuple):
    call: int
    previous: int
    basis: str  # `billed`, or `counted` where the log does not say what was read from a cache.
    tokens: int
    cost: float | None
    cause: str
    path: str | None
    idle: float | None  # Seconds since the last call.


def misses_of(calls: list[Call], links: list[Link], reusable: list[int | None], costs: list[Cost]) -> Iterator[Miss]:
    for index, link in enumerate(links):
        if link.previous is None:
            continue
        call, previous, price = calls[index], calls[link.previous], costs[index].price
        unshared = 0
        if previous.count and (reused := reusable[index]) is not None and call.count:
            unshared = min(previous.count.shared, call.count.shared) - reused
        if call.bill and previous.bill and call.bill.cached is not None:
            basis, tokens = "billed", _unread(previous.bill, call.bill)
            cost = _extra(call.bill, tokens, costs[index])
        else:
            basis, tokens = "counted", unshared
            cost = price.cache_saving(tokens)
        if tokens > 0:
            idle = call.time - previous.time if call.time and previous.time else None
            cause = _cause(previous, call, link, basis, unshared / tokens, idle)
            yield Miss(index, link.previous, basis, tokens, cost, cause, link.broken and link.broken.path, idle)


def _unread(previous: Bill, bill: Bill) -> int:
    """What the last call could have left in the cache, and this one did not read."""
    was_warm = previous.cached or previous.written
    expected = min(previous.input, bill.input)
    unread = expected - (bill.cached or 0)
    return unread if (was_warm or expected >= SMALLEST_CACHED) and unread > max(_ROUNDING, expected / 10) else 0


def _extra(bill: Bill, tokens: int, cost: Cost) -> float | None:
    """What the input cost, less what it would have with `tokens` more read from the cache."""
    paid = input_cost_of(bill, cost.price)
    if not paid or cost.billed_input is None or cost.price.cached is None:
        return None
    hit = Bill(bill.input, (bill.cached or 0) + tokens, max(0, (bill.written or 0) - tokens), None, bill.written_long)
    return cost.billed_input * (1 - (input_cost_of(hit, cost.price) or 0) / paid)


def _cause(previous: Call, call: Call, link: Link, basis: str, unshared: float, idle: float | None) -> str:
    """`unshared` is the share of the lost tokens that our own count could not reuse either."""
    if call.model != previous.model:
        return "model"
    if link.broken:
        return link.broken.change
    # Another model's template says nothing about this one's bill.
    if basis == "counted" or (unshared >= 0.5 and is_on_own_model(call)):
        return "template"
    assert previous.bill
    if idle is not None and idle >= (LONG_LIFETIME if previous.bill.written_long else LIFETIME):
        return "idle"
    return "uncached" if previous.bill.written == 0 and not previous.bill.cached else "unknown"


def is_on_own_model(call: Call) -> bool:
    own, used = known(call.model), known(call.counted_on)
    return call.model is None or bool(own and used and under_rules(own, used.rules) == used)


def changed_texts(before: Json, old_path: str | None, after: Json, new_path: str | None) -> tuple[str, str]:
    """The two texts, from just before where they part."""
    old, new = _text_at(before, old_path), _text_at(after, new_path)
    same = next((index for index, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))
    start = max(0, same - _BEFORE)
    return _excerpt(old, start), _excerpt(new, start)


def _text_at(body: Json, path: str | None) -> str:
    with suppress(InputError):
        if isinstance(content := Paste(body, None).read("maker"), Conversation):
            for source in content.sources():
                if source.path == path:
                    value = source.value
                    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return ""


def _excerpt(text: str, start: int) -> str:
    end = start + _EXCERPT
    return ("…" if start else "") + text[start:end] + ("…" if end < len(text) else "")

"""Reference prices, and what tokens cost at them."""

import math
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from inspector.models.catalog import Entry, known
from inspector.models.uncountable import closed_model

if TYPE_CHECKING:
    from genai_prices.types import ModelInfo, Provider

RATES = ("input", "cached", "output")
Rates = dict[str, float]  # By those names.


@dataclass(frozen=True)
class Price:
    """USD per million tokens. None is unknown, which is never the same as free."""

    input: float | None = None
    cached: float | None = None
    output: float | None = None
    provider: str | None = None
    source: str | None = None
    tier: int | None = None  # These rates apply because the input is longer than this.
    written: float | None = None  # Writing to a cache, where that has a rate of its own,
    written_long: float | None = None  # and to one that lasts an hour.

    def cost(self, input_tokens: float, cached_share: float = 0, output_tokens: float = 0) -> float | None:
        cached_tokens = input_tokens * cached_share
        items = [(input_tokens - cached_tokens, self.input), (cached_tokens, self.cached), (output_tokens, self.output)]
        if self.input is None or any(tokens and rate is None for tokens, rate in items):
            return None
        return sum(tokens * (rate or 0) for tokens, rate in items) / 1e6

    def cache_saving(self, tokens: int) -> float | None:
        """How much less `tokens` of input cost when they are read from a cache."""
        fresh, cached = self.cost(tokens), self.cost(tokens, cached_share=1)
        return None if fresh is None or cached is None else fresh - cached


def price_of(entry: Entry, input_tokens: int, own_rates: Rates | None = None) -> Price:
    """The rates of `entry` for a request of `input_tokens`, with any of the user's `own_rates` in their place."""
    listed = _listed(entry, input_tokens)
    if not own_rates:
        return listed
    is_mixed = any(getattr(listed, rate) is not None for rate in RATES if rate not in own_rates)
    origin = {"provider": f"your own, and {listed.provider}"} if is_mixed else {"provider": "your own", "source": None}
    return Price(**asdict(listed) | own_rates | origin)


def price_by_name(name: str, input_tokens: int, when: datetime | None = None) -> Price:
    """The rates of a model in the catalog, or of one that we cannot count, now or `when`. Any other's are unknown."""
    if entry := known(name):
        return _listed(entry, input_tokens, when)
    if closed := closed_model(name):
        family, own_name = closed
        return _referenced(family.provider, own_name, input_tokens, when)
    return Price()


def _listed(entry: Entry, input_tokens: int, when: datetime | None = None) -> Price:
    listed = entry.price
    if "model" not in listed:
        return Price(**{"provider": "your catalog file", **listed}) if listed else Price()
    return _referenced(listed["provider"], listed["model"], input_tokens, when)


def _referenced(provider_id: str, name: str, input_tokens: int, when: datetime | None) -> Price:
    if (found := _reference(provider_id, name)) is None:
        return Price()
    provider, model = found
    rates = model.get_prices(when or datetime.now(UTC))
    input_rate, tier = _tiered(rates.input_mtok, input_tokens)
    return Price(
        input=input_rate,
        cached=_tiered(rates.cache_read_mtok, input_tokens)[0],
        output=_tiered(rates.output_mtok, input_tokens)[0],
        provider=provider.name,
        source=", ".join(["genai-prices", *(provider.pricing_urls or [])[:1]]),
        tier=tier,
        written=_tiered(rates.cache_write_mtok, input_tokens)[0],
        written_long=_tiered(rates.cache_write_1h_mtok, input_tokens)[0],
    )


@lru_cache(maxsize=256)
def _reference(provider: str, model: str) -> "tuple[Provider, ModelInfo] | None":
    from genai_prices.data_snapshot import get_snapshot  # Slow to import, and a count needs no price.

    try:
        return get_snapshot().find_provider_model(model, None, provider, None)
    except LookupError:
        return None


def _tiered(rate: Any, input_tokens: int) -> tuple[float | None, int | None]:
    """A rate and the start of its tier. Past a tier's start, every token pays that tier's rate."""
    if rate is None:
        return None, None
    passed = [tier for tier in getattr(rate, "tiers", []) if input_tokens > tier.start]
    return (float(passed[-1].price), passed[-1].start) if passed else (float(getattr(rate, "base", rate)), None)


def dollars(amount: float | None) -> str:
    """At least three significant digits, and never an exponent."""
    if amount is None:
        return "unknown"
    decimals = max(2, 2 - math.floor(math.log10(abs(amount)))) if amount else 2
    whole, fraction = f"{abs(amount):,.{decimals}f}".split(".")
    return f"{'-' if amount < 0 else ''}${whole}.{fraction.rstrip('0'):0<2}"

"""One input on several models."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import reduce
from typing import NamedTuple

import numpy as np

from inspector.core.conversation import Json
from inspector.core.display import some
from inspector.core.errors import InputError, InspectorError
from inspector.core.notes import grouped
from inspector.inspection.result import Inspection, inspect
from inspector.models.catalog import Entry, ModelName, compared_by_default, resolve
from inspector.models.prices import Price, price_by_name
from inspector.request.paste import Input, as_paste


class Usage(NamedTuple):
    """What a request costs beside its plain input."""

    cached_share: float = 0
    output_tokens: int = 0


@dataclass(frozen=True)
class Row:
    """A model's figures, or the `error` that it gave."""

    model: str
    total: int | None = None
    error: str | None = None
    exact: bool = True
    billed: bool = False  # The total is from a bill, for a model that was not counted.
    ratio: float | None = None  # To the lowest total that lost nothing.
    overhead: int | None = None
    characters_per_token: float | None = None
    cost: float | None = None
    context_window: int | None = None
    fits: bool | None = None
    thinking: str | None = None
    dropped: list[str] = field(default_factory=list)  # What the format left out.
    uncounted: list[str] = field(default_factory=list)  # What we accept and do not count.
    uncounted_parts: int = 0
    cheapest: bool = False

    @property
    def remark(self) -> str:
        if self.error or self.billed:
            return self.error or "as billed"
        remarks = ["cheapest"] if self.cheapest else []
        if self.fits is False:
            remarks.append("does not fit")
        if lost := [*self.dropped, *self.uncounted]:
            remarks.append(f"⚠ low: {some(lost, 1)}")
        return "; ".join(remarks)

    def priced(self, price: Price, usage: Usage) -> "Row":
        return self if self.total is None else replace(self, cost=price.cost(self.total, *usage))


def compare(
    input: Input,
    models: Iterable[ModelName] | None = None,
    *,
    thinking: str | bool | None = None,
    template_args: Json | None = None,
    wire: str | None = None,
    cached_share: float = 0,
    output_tokens: int = 0,
    billed: tuple[str, int] | None = None,
) -> list[Row]:
    """A row for each model. One that fails spoils only its own row.

    Args:
        input: Text or a request, as `count` takes it.
        models: Catalog names, Hub repos or folders. The default is a few current models.
        thinking: True, False or a mode, for every model.
        template_args: Other variables for each chat template.
        wire: The body's format, where its own marks are not to decide.
        cached_share: How much of the input is read from a cache, from 0 to 1. It changes only the costs.
        output_tokens: The expected output. It changes only the costs.
        billed: A model's name and the input tokens that it billed, for a first row to set the others against.

    Raises:
        InspectorError: The input is bad.
    """
    if not 0 <= cached_share <= 1 or output_tokens < 0:
        raise InputError("The cached share must be from 0 to 1, and the output tokens 0 or more")
    paste, usage = as_paste(input, wire), Usage(cached_share, output_tokens)
    paste.read()  # Bad input is nobody's row.
    if isinstance(models, str):
        models = [models]

    def inspect_on(entry: Entry) -> Inspection:
        return inspect(paste, entry, thinking=thinking, template_args=template_args)

    rows = [row_for(name, inspect_on, usage) for name in (compared_by_default() if models is None else models)]
    return ranked([billed_row(*billed, usage), *rows] if billed else rows)


def row_for(model: ModelName, inspect_on: Callable[[Entry], Inspection], usage: Usage) -> Row:
    """The row of `model`, from the inspection that `inspect_on` gives, or from its error."""
    name = model.id if isinstance(model, Entry) else str(model)
    try:
        entry = resolve(model)
        name = entry.id
        inspection = inspect_on(entry)
    except InspectorError as error:
        return Row(name, error=str(error))
    return _row_of(inspection).priced(inspection.price, usage)


def billed_row(model: str, input_tokens: int, usage: Usage) -> Row:
    """A baseline for a model that we may not be able to count."""
    return Row(model, input_tokens, billed=True).priced(price_by_name(model, input_tokens), usage)


def _row_of(inspection: Inspection) -> Row:
    text_tokens, window = len(inspection.id_array), inspection.context_window
    notes = grouped(inspection.notes)
    return Row(
        inspection.model,
        inspection.total,
        exact=inspection.exact,
        overhead=inspection.overhead,
        characters_per_token=len(inspection.prompt) / text_tokens if text_tokens else None,
        context_window=window,
        fits=inspection.total <= window if window else None,
        thinking=inspection.thinking,
        dropped=[str(note) for note in inspection.notes if note.kind == "dropped"],
        uncounted=[str(note) for note in notes if note.kind == "uncounted"],
        uncounted_parts=sum(note.kind == "uncounted" for note in inspection.notes),
    )


def ranked(rows: list[Row]) -> list[Row]:
    """Fill in the ratios and the cheapest. A low total sets neither, and a model that is too small is not cheapest."""
    counted = [row for row in rows if row.total and not row.billed]
    fewest_uncounted = min((row.uncounted_parts for row in counted), default=0)
    whole = [row for row in counted if not row.dropped and row.uncounted_parts == fewest_uncounted]
    lowest = min((row.total for row in whole if row.total), default=None)
    usable = [row for row in whole if row.fits is not False and row.cost is not None]
    least = min((row.cost for row in usable if row.cost is not None), default=None)
    return [
        replace(
            row,
            ratio=row.total / lowest if lowest and row.total else None,
            cheapest=row in usable and row.cost == least,
        )
        for row in rows
    ]


def differing_ends(inspections: list[Inspection]) -> list[np.ndarray]:
    """For each inspection of one text, which of its tokens end where some other's tokens do not."""
    ends = [inspection.boundaries.ends for inspection in inspections]
    shared = reduce(lambda kept, others: kept[np.isin(kept, others)], ends)
    return [~np.isin(own, shared) for own in ends]

"""One input on several models."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import reduce

import numpy as np

from inspector.core.errors import InspectorError
from inspector.inspection.result import Inspection, inspect
from inspector.models.catalog import Entry, ModelName, catalog, resolve
from inspector.request.paste import Input, as_paste


@dataclass(frozen=True)
class Row:
    """A model's figures, or the `error` that it gave."""

    model: str
    total: int | None = None
    error: str | None = None
    ratio: float | None = None  # To the lowest total that lost nothing.
    overhead: int | None = None
    characters_per_token: float | None = None
    cost: float | None = None
    context_window: int | None = None
    fits: bool | None = None
    thinking: str | None = None
    dropped: list[str] = field(default_factory=list)  # What the format left out, which makes the total low.
    cheapest: bool = False

    @property
    def remark(self) -> str:
        if self.dropped:
            more = f" (and {len(self.dropped) - 1} more)" if len(self.dropped) > 1 else ""
            return f"⚠ low: {self.dropped[0]}{more}"
        return self.error or ("cheapest" if self.cheapest else "")


def compare(
    input: Input,
    models: Iterable[ModelName] | None = None,
    *,
    thinking: str | bool | None = None,
    wire: str | None = None,
) -> list[Row]:
    """A row for each model. One that fails spoils only its own row.

    Args:
        input: Text or a request, as `count` takes it.
        models: Catalog names, Hub repos or folders. The default is all in the catalog.
        thinking: True, False or a mode, for every model.
        wire: The body's format, where its own marks are not to decide.

    Raises:
        InspectorError: The input is bad.
    """
    paste = as_paste(input, wire)
    paste.read()  # Bad input is nobody's row.
    if isinstance(models, str):
        models = [models]
    names = catalog() if models is None else models
    return ranked([row_for(name, lambda entry: inspect(paste, entry, thinking=thinking)) for name in names])


def row_for(model: ModelName, inspect_on: Callable[[Entry], Inspection]) -> Row:
    """The row of `model`, from the inspection that `inspect_on` gives, or from its error."""
    name = model.id if isinstance(model, Entry) else str(model)
    try:
        entry = resolve(model)
        name = entry.id
        return _row_of(inspect_on(entry))
    except InspectorError as error:
        return Row(name, error=str(error))


def _row_of(inspection: Inspection) -> Row:
    text_tokens, window = len(inspection.id_array), inspection.context_window
    return Row(
        inspection.model,
        inspection.total,
        overhead=inspection.overhead,
        characters_per_token=len(inspection.prompt) / text_tokens if text_tokens else None,
        cost=inspection.cost,
        context_window=window,
        fits=inspection.total <= window if window else None,
        thinking=inspection.thinking,
        dropped=[str(note) for note in inspection.notes if note.kind == "dropped"],
    )


def ranked(rows: list[Row]) -> list[Row]:
    """Fill in the ratios and the cheapest. A total that is low because something was dropped sets neither."""
    whole = [row for row in rows if not row.dropped]
    lowest = min((row.total for row in whole if row.total), default=None)
    least = min((row.cost for row in whole if row.cost is not None), default=None)
    return [
        replace(
            row,
            ratio=row.total / lowest if lowest and row.total else None,
            cheapest=least is not None and row.cost == least and not row.dropped,
        )
        for row in rows
    ]


def differing_ends(inspections: list[Inspection]) -> list[np.ndarray]:
    """For each inspection of one text, which of its tokens end where some other's tokens do not."""
    ends = [inspection.boundaries.ends for inspection in inspections]
    shared = reduce(lambda kept, others: kept[np.isin(kept, others)], ends)
    return [~np.isin(own, shared) for own in ends]

"""A log's report."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import msgspec
import numpy as np
import pandas as pd

from inspector.analysis.logs import frames
from inspector.analysis.logs.batches import requests_at
from inspector.analysis.logs.costs import Cost, Prices, cost_of
from inspector.analysis.logs.elsewhere import Workload, workload_of
from inspector.analysis.logs.files import LogFile, Source, find_files
from inspector.analysis.logs.ledger import Ledger, Progress
from inspector.analysis.logs.misses import Miss, changed_texts, is_on_own_model, misses_of
from inspector.analysis.logs.reuse import reusable_tokens
from inspector.analysis.logs.savings import Saving, savings_of
from inspector.analysis.logs.spending import Spending
from inspector.analysis.logs.threads import Link, links_of
from inspector.analysis.logs.training import Training, training_of
from inspector.core.conversation import Json
from inspector.core.display import several, some
from inspector.core.errors import InputError, InspectorError
from inspector.models.catalog import Entry, ModelName, known, resolve

QUOTED_MISSES = 50  # The costliest. Their requests are read again for the old and the new text.
_MOST_REMARKS = 20


class _Places(NamedTuple):
    """Where each call's request is."""

    files: list[LogFile]
    table: Any  # A row for each call: its file, its item and its place in that.

    def requests(self, calls: Iterable[int]) -> dict[int, Json]:
        wanted: defaultdict[int, dict[tuple[int, int], int]] = defaultdict(dict)
        for call in calls:
            file, item, nth = self.table[call].tolist()
            wanted[file][item, nth] = call
        return {
            places[place]: ({"model": record.model} if record.model else {}) | record.body
            for file, places in wanted.items()
            for place, record in requests_at(self.files[file], places).items()
            if record.body is not None
        }


@dataclass(frozen=True, repr=False, eq=False)
class Report:
    """Other frames name a call by its row in `calls`."""

    totals: dict[str, Any]
    calls: pd.DataFrame
    errors: list[dict[str, Any]]
    notes: list[str]
    savings: list[Saving]
    misses: pd.DataFrame  # Costliest first.
    parts: pd.DataFrame  # By kind and tool.
    items: pd.DataFrame  # The single pieces that added up to most.
    basis: str  # Of the costs of `parts` and `items`: `billed`, or `counted` for a log with no usage.
    context_window: int | None  # The smallest of the models counted on.
    _places: _Places

    @property
    def partial(self) -> bool:
        return bool(self.errors)

    @property
    def by_model_and_day(self) -> pd.DataFrame:
        """Days are in UTC."""
        calls = self.calls.assign(day=self.calls["time"].dt.strftime("%Y-%m-%d").astype("string"))
        groups = calls.groupby(["model", "day"], dropna=False)
        sums = groups[[*frames.FIGURES]].sum(min_count=1)
        return pd.concat([groups.size().astype("Int64").rename("calls"), sums], axis=1).reset_index()

    def training(self, limit: int | None = None) -> Training | None:
        """The lengths of the training rows, against `limit` or else the context window."""
        return training_of(self.calls, limit or self.context_window)

    def request(self, call: int) -> Json:
        """The body of one call, read again from its file."""
        if (body := self._places.requests([call]).get(call)) is None:
            raise InputError("The log holds no request for this call")
        return body

    def on(
        self,
        model: ModelName,
        *,
        jobs: int | None = None,
        scheduler: str | None = None,
        progress: Progress | None = None,
    ) -> Workload:
        """The same calls in another model's own format, at its prices. One that cannot be had gives its `error`."""
        entry = resolve(model)
        with Ledger(self._places.files, progress) as ledger:
            try:
                ledger.read(entry, jobs, scheduler)
            except InspectorError as error:
                return Workload(entry.id, error=str(error))
            return workload_of(ledger, entry)

    def __repr__(self) -> str:
        return f"<Report of {several(len(self.calls), 'call')}, with {several(len(self.errors), 'error')}>"


def report(
    paths: Source | Iterable[Source],
    model: ModelName | None = None,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Report:
    """Where the tokens and the money of a log went.

    Args:
        paths: Files or folders, or `-` for standard input. Files may be gzipped.
        model: Count every call on this model. The default is each call's own.
        jobs: How many processes to use. The default is one for each core, or this one alone for a small log.
        scheduler: The address of a Dask scheduler, whose workers then do the counting.
        progress: Is called now and then with the share done and the calls so far. It can raise, to stop the work.

    Raises:
        InspectorError: A path or the model cannot be had. A record that cannot be read goes to `errors` instead.
    """
    entry = None if model is None else resolve(model)
    with Ledger(find_files(paths), progress) as ledger:
        ledger.read(entry, jobs, scheduler)
        return _report_of(ledger, entry)


def _report_of(ledger: Ledger, entry: Entry | None) -> Report:
    calls, prices = ledger.calls, Prices()
    costs = [cost_of(call, prices) for call in calls]
    links, reusable = [*links_of(ledger)], reusable_tokens(ledger)
    misses = sorted(misses_of(calls, links, reusable, costs), key=lambda miss: (-(miss.cost or 0), -miss.tokens))
    spending = Spending(ledger, costs)
    table = frames.calls_frame(ledger, links, reusable, costs)
    places = _Places(ledger.files, np.fromiter(((c.file, c.item, c.nth) for c in calls), (np.int64, 3), len(calls)))
    used = [entry] if entry else filter(None, map(known, table["counted_on"].dropna().unique()))
    return Report(
        totals={"calls": len(calls)} | {name: frames.known_sum(table[name]) for name in frames.FIGURES},
        calls=table,
        errors=[msgspec.structs.asdict(problem) for problem in ledger.problems],
        notes=[*_notes(ledger, costs)],
        savings=savings_of(calls, costs, reusable, misses, spending),
        misses=frames.misses_frame(misses, _changes(misses, links, places)),
        parts=frames.parts_frame(spending),
        items=frames.items_frame(spending),
        basis=spending.basis,
        context_window=min((each.context for each in used if each.context), default=None),
        _places=places,
    )


def _changes(misses: list[Miss], links: list[Link], places: _Places) -> dict[int, tuple[str, str]]:
    quoted = [(miss, broken) for miss in misses if (broken := links[miss.call].broken)][:QUOTED_MISSES]
    bodies = places.requests(call for miss, _ in quoted for call in (miss.previous, miss.call))
    return {
        miss.call: changed_texts(
            bodies[miss.previous],
            broken.old_path,
            bodies[miss.call],
            None if broken.change == "removed" else broken.path,
        )
        for miss, broken in quoted
        if miss.previous in bodies and miss.call in bodies
    }


def _notes(ledger: Ledger, costs: list[Cost]) -> Iterator[str]:
    calls = ledger.calls
    if ledger.problems:
        yield f"This report is partial: {several(len(ledger.problems), 'record')} could not be read or counted."
    if ledger.repeats:
        yield f"The log repeats {several(ledger.repeats, 'call')}. Each counts once."
    examples = {(call.model, call.counted_on): call for call in calls if call.count}
    if others := sorted({call.model or "" for call in examples.values() if not is_on_own_model(call)}):
        counted_on = next(iter(examples))[1]
        yield f"Calls to {some(others)} are counted with the tokenizer of {counted_on}, so their bills will differ."
    if ledger.approximate:
        yield f"The layout of {some(sorted(ledger.approximate))} is not published, and was worked out from bills."
    if any(call.thread for call in calls):
        yield "A transcript leaves out the tools, and often the system prompt. The gap to the bill is not in the log."
    billed = [cost.billed for call, cost in zip(calls, costs, strict=True) if call.bill]
    if 0 < len(billed) < len(calls):
        yield f"The billed figures leave out {several(len(calls) - len(billed), 'call')} with no usage."
    if unpriced := billed.count(None):
        yield f"The cost leaves out {several(unpriced, 'call')} with no known price."
    noun = "row" if all(call.is_training for call in calls) else "call"
    remarks = Counter(remark for call in calls for remark in call.remarks)
    remarks.update(loss.gist for call in calls if call.count for loss in call.count.losses)
    for remark, times in remarks.most_common(_MOST_REMARKS):
        yield f"In {several(times, noun)}: {remark.rstrip('.')}."
    if len(remarks) > _MOST_REMARKS:
        yield f"There are {len(remarks) - _MOST_REMARKS:,} rarer notes. Each call's `lost` names what it leaves out."

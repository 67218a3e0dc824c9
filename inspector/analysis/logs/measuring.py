"""The work on one batch, which is the same in this process, in another and on a cluster."""

from collections.abc import Hashable
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from inspector.analysis.logs.batches import Batch, records_of
from inspector.analysis.logs.bodies import turns_key
from inspector.analysis.logs.moulds import Mould, mould_of, shape_of
from inspector.analysis.logs.pieces import Count, Run, counted, pieces_of
from inspector.analysis.logs.prefixes import Longest, Trace, early_endings, ending_of
from inspector.analysis.logs.records import Bill, Record, check_errors, spelled
from inspector.core.conversation import Conversation, Json
from inspector.core.display import printable, visible
from inspector.core.errors import InputError, ModelUnavailableError, RunawayTemplateError
from inspector.inspection.result import explain
from inspector.models.catalog import Entry, known, why_uncountable
from inspector.models.loading import load
from inspector.models.model import Model
from inspector.request.paste import Paste

_KEPT_THREADS = 32  # So many may be interleaved before the short cut for agents stops helping.


class Call(Struct, array_like=True, gc=False):
    """A record without its request, and with what was measured of that."""

    file: int
    line: int
    item: int  # With `nth`, where to find the request again.
    nth: int
    model: str | None
    time: float | None
    bill: Bill | None
    cost: float | None
    called: tuple[str, ...]
    identity: str | None
    is_original: bool
    batch_id: str | None
    answers_last: bool
    thread: str | None
    is_training: bool
    remarks: tuple[str, ...]
    has_request: bool
    run: int | None = None
    pieces: int = 0  # How many of the run's it has.
    counted_on: str | None = None
    count: Count | None = None


class Measured(Struct, array_like=True):
    calls: list[Call]
    runs: list[bytes]  # Packed, since they go straight to disk.
    problems: list[tuple[int, str]]
    approximate: set[str]  # The models whose layout is not published.


class _Found(NamedTuple):
    run: int
    pieces: int
    counted: Count | None


def measure(batch: Batch, entry: Entry | None) -> bytes:
    """A packed `Measured`. Each call is counted on `entry`, or else on its own model."""
    return msgspec.msgpack.encode(_Measurer(entry).measure(batch))


class _Measurer:
    def __init__(self, entry: Entry | None) -> None:
        self.entry = entry
        self.result = Measured([], [], [], set())
        self.model_for = lru_cache(maxsize=None)(self._model_for)
        self.longest: dict[Hashable, tuple[int, Longest]] = {}
        self.moulds: dict[Hashable, Mould | None] = {}
        self.runaways: dict[Model | None, str] = {}
        self.endings: dict[Model, set[str]] = {}

    def measure(self, batch: Batch) -> Measured:
        """From the end, so that a thread's longest call comes first."""
        result = self.result
        for number, (line, content) in reversed([*enumerate(batch.items, batch.first)]):
            check_errors(len(result.problems))
            for nth, record in reversed([*enumerate(records_of(content))]):
                if isinstance(record, InputError):
                    result.problems.append((line, visible(str(record))))
                    continue
                call = _call(record, batch.file, line, number, nth)
                try:
                    self.fill(call, record.body)
                except InputError as error:
                    result.problems.append((line, visible(str(error))))
                    if call.run is None and not (call.bill or call.batch_id):
                        continue
                result.calls.append(call)
        result.calls.reverse()
        result.problems.reverse()
        return result

    def fill(self, call: Call, body: Json | None) -> None:
        if body is None:
            return
        found = self.model_for(None if self.entry else call.model)
        model = found if isinstance(found, Model) else None
        if isinstance(found, str):
            call.remarks += (found,)
        try:
            call.run, call.pieces, call.count = self.find(body, model)
        except InputError as error:
            if model and isinstance(error, RunawayTemplateError):  # Each further try would take as long.
                self.runaways[model] = str(error)
            if model:  # A conversation that the format refuses still has its place in a thread.
                call.run, call.pieces, _ = self.find(body, None)
            raise
        call.counted_on = model.entry.id if model else None

    def _model_for(self, name: str | None) -> Model | str:
        """The model, or why there is none."""
        if self.entry:
            return load(self.entry)
        if entry := known(name):
            try:
                return load(entry)
            except ModelUnavailableError as error:
                return str(error)
        if name is None:
            return "no model is named, so nothing is counted until one is chosen"
        return why_uncountable(name) or f"{printable(name)} is not in the catalog, so it is not counted"

    def find(self, body: Json, model: Model | None) -> _Found:
        """By a short cut if one holds, and otherwise the plain way."""
        if model in self.runaways:
            raise InputError(self.runaways[model])
        if (key := turns_key(body)) is None or not (turns := body[key]):
            return self.inspect(body, model)
        try:
            head = model, key, spelled({name: value for name, value in body.items() if name != key})
            thread, array = (head, spelled(turns[:2])), spelled(turns)
        except (RecursionError, TypeError):
            return self.inspect(body, model)
        if found := self.as_prefix(thread, array, len(turns), model):
            return found
        shape = model and key == "messages" and shape_of(turns)
        if shape and (mould := self.moulds.get((head, shape))) and (moulded := mould.cast(turns)):
            return self.keep(*moulded)
        return self.inspect(body, model, (thread, array), (head, shape) if shape else None)

    def as_prefix(self, thread: Hashable, array: bytes, length: int, model: Model | None) -> _Found | None:
        number, longest = self.longest.get(thread, (0, None))
        if longest is None or not longest.starts_with(array, length):
            return None
        count = longest.trace.count_start(length, self.endings[model]) if model and longest.trace else None
        return _Found(number, longest.pieces_in(length), count) if count or not model else None

    def inspect(self, body: Json, model: Model | None, start: Any = None, shape: Hashable = None) -> _Found:
        """The plain way. What it learns is kept for the calls with that `start`, and those of that `shape`."""
        content = Paste(body, None).read(model.entry.rules if model else "maker")
        run, count, inspection = Run(pieces_of(content)), None, None
        if model:
            inspection = explain(content, model)
            run, count = counted(inspection, run.pieces)
            if not inspection.exact:
                self.result.approximate.add(model.entry.id)
        found = self.keep(run, count)
        if not start or not isinstance(content, Conversation) or content.is_tool_list:
            return found
        thread, array = start
        longest = Longest(body, array, content, run)
        if model and inspection and count:
            if model not in self.endings:
                self.endings[model] = set(early_endings(content, model))
            self.endings[model].add(ending_of(inspection))
            longest.trace = Trace(longest, inspection, count, model)
            if shape and not self.moulds.get(shape):
                self.moulds[shape] = mould_of(inspection, run, count, model)
        self.longest.pop(thread, None)
        self.longest[thread] = found.run, longest
        if len(self.longest) > _KEPT_THREADS:
            del self.longest[next(iter(self.longest))]
        return found

    def keep(self, run: Run, count: Count | None) -> _Found:
        self.result.runs.append(msgspec.msgpack.encode(run))
        return _Found(len(self.result.runs) - 1, len(run.pieces), count)


def _call(record: Record, file: int, line: int, item: int, nth: int) -> Call:
    return Call(
        file,
        line,
        item,
        nth,
        model=_name(record.model),
        time=record.time,
        bill=record.bill,
        cost=record.cost,
        called=tuple(map(visible, record.called)),
        identity=_name(record.identity),
        is_original=record.is_original,
        batch_id=_name(record.batch_id),
        answers_last=record.answers_last,
        thread=_name(record.thread),
        is_training=record.is_training,
        remarks=record.remarks,
        has_request=record.body is not None,
    )


def _name(value: Any) -> str | None:
    return visible(value[:200]) if isinstance(value, str) and value else None

"""Every call of a log, once, in the order in which they were made. Their content waits on disk."""

import os
import tempfile
from array import array
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import lru_cache
from typing import Self

import msgspec

from inspector.analysis.logs.batches import batches_of
from inspector.analysis.logs.files import LogFile
from inspector.analysis.logs.measuring import Call, Measured
from inspector.analysis.logs.pieces import TOKEN, Piece, Run
from inspector.analysis.logs.records import Problem, check_errors
from inspector.analysis.logs.workers import measured
from inspector.core.display import visible
from inspector.models.catalog import Entry

Progress = Callable[[float, int], object]  # Is given the share that is done, and the calls so far.

_MEASURED, _RUN = msgspec.msgpack.Decoder(Measured), msgspec.msgpack.Decoder(Run)
_IN_MEMORY, _SMALL_RUN = 32 * 2**20, 4096  # Bytes.
_NO_REQUEST = "the log has no request for the response, so nothing is counted"
_CALLS_BETWEEN_REPORTS = 20_000


class Ledger:
    def __init__(self, files: list[LogFile], progress: Progress | None) -> None:
        self.files = files
        self.progress = progress or (lambda share, calls: None)
        self.calls: list[Call] = []
        self.problems: list[Problem] = []
        self.approximate: set[str] = set()
        self.repeats = 0
        self._runs = tempfile.SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115
        self._offsets = array("q", [0])
        self._small_run, self._large_run = (lru_cache(maxsize=size)(self._read_run) for size in (8192, 64))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._runs.close()
        self._small_run.cache_clear()
        self._large_run.cache_clear()
        self.calls = []

    def read(self, entry: Entry | None, jobs: int | None, scheduler: str | None) -> None:
        size = sum(file.size for file in self.files)
        with closing(measured(batches_of(self.files), entry, size, jobs, scheduler)) as results:
            for batch, packed in results:
                self._add(_MEASURED.decode(packed), visible(self.files[batch.file].name))
                self.progress(min(1, batch.done / (size or 1)), len(self.calls))
        self.calls = self._once(_by_time(self._joined()))

    def numbered(self) -> Iterator[tuple[int, Call]]:
        """For a long pass over the calls, which can then be stopped too."""
        for index, call in enumerate(self.calls):
            if index and not index % _CALLS_BETWEEN_REPORTS:
                self.progress(1, len(self.calls))
            yield index, call

    def run(self, number: int) -> Run:
        is_small = self._offsets[number + 1] - self._offsets[number] < _SMALL_RUN
        return (self._small_run if is_small else self._large_run)(number)

    def pieces(self, call: Call) -> list[Piece]:
        return [] if call.run is None else self.run(call.run).pieces[: call.pieces]

    def tokens(self, call: Call) -> bytes:
        assert call.run is not None and call.count
        return self.run(call.run).tokens[: call.count.shared * TOKEN.itemsize] + call.count.ending

    def _add(self, result: Measured, file: str) -> None:
        for call in result.calls:
            if call.run is not None:
                call.run += len(self._offsets) - 1
        for run in result.runs:
            self._offsets.append(self._offsets[-1] + len(run))
        self._runs.write(b"".join(result.runs))
        self.calls += result.calls
        self.problems += [Problem(file, line, message) for line, message in result.problems]
        self.approximate |= result.approximate
        check_errors(len(self.problems))

    def _read_run(self, number: int) -> Run:
        self._runs.seek(self._offsets[number])
        return _RUN.decode(self._runs.read(self._offsets[number + 1] - self._offsets[number]))

    def _joined(self) -> list[Call]:
        """Give each response that stands apart to its request."""
        requests = _Requests(self.calls, [os.path.dirname(file.name) for file in self.files])
        kept: list[Call] = []
        for call in self.calls:
            if call.has_request:
                kept.append(call)
            elif request := requests.take(call) or _answered(call, kept[-1] if kept else None):
                request.bill, request.cost, request.time = call.bill, call.cost, request.time or call.time
                request.called, request.remarks = call.called, request.remarks + call.remarks
            elif call.bill or not call.batch_id:
                call.remarks += (_NO_REQUEST,)
                kept.append(call)
        return kept

    def _once(self, calls: list[Call]) -> list[Call]:
        """A resumed or forked transcript repeats calls of another. The first stays, with the fullest usage."""
        firsts = {call.identity: call for call in calls if call.is_original}
        kept = []
        for call in calls:
            first = firsts.setdefault(call.identity, call) if call.identity and not call.is_original else call
            if first is call:
                kept.append(call)
            elif call.bill and first.bill and (call.bill.output or 0) > (first.bill.output or 0):
                first.bill, first.cost = call.bill, call.cost
        self.repeats = len(calls) - len(kept)
        return kept


class _Requests:
    """A batch's, waiting for their results. Batches use the same ids again, so one in the same folder comes first."""

    def __init__(self, calls: list[Call], folders: list[str]) -> None:
        self.folders = folders
        self.waiting: defaultdict[tuple[str | None, str | None], deque[Call]] = defaultdict(deque)
        for call in calls:
            if call.batch_id and call.has_request and not call.bill:
                for key in self.keys(call):
                    self.waiting[key].append(call)

    def keys(self, call: Call) -> list[tuple[str | None, str | None]]:
        return [(call.batch_id, self.folders[call.file]), (call.batch_id, None)]

    def take(self, response: Call) -> Call | None:
        for key in self.keys(response) if response.bill else ():
            while queue := self.waiting.get(key):
                if not (request := queue.popleft()).bill:  # With one, it was taken from its other queue.
                    return request
        return None


def _answered(response: Call, last: Call | None) -> Call | None:
    """The call before a bare response, if that is its request."""
    if response.answers_last and last and last.has_request and not last.bill:
        return last if last.file == response.file and response.item - last.item <= 1 else None
    return None


def _by_time(calls: list[Call]) -> list[Call]:
    """A call with no time stays after the one before it, and a transcript keeps its own order."""
    latest, moments, moment = dict[tuple[int, str], float](), [], 0.0
    for call in calls:
        moment = call.time or moment
        if call.thread:
            key = call.file, call.thread
            moment = latest[key] = max(moment, latest.get(key, 0))
        moments.append(moment)
    return [calls[index] for index in sorted(range(len(calls)), key=moments.__getitem__)]

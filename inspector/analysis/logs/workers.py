"""Where batches are measured: in this process, in one for each core, or on a Dask cluster."""

import uuid
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from functools import partial
from typing import Any

import inspector
from inspector.analysis.logs.batches import Batch
from inspector.analysis.logs.measuring import measure
from inspector.core.errors import InputError, InspectorError
from inspector.models.catalog import Entry

WORTH_PROCESSES = 48 * 2**20  # Bytes. A smaller log is done before they have loaded their vocabularies.
Submit = Callable[..., Any]  # Gives a future.


def measured(
    batches: Iterable[Batch], entry: Entry | None, size: int, jobs: int | None, scheduler: str | None
) -> Generator[tuple[Batch, bytes], None, None]:
    """In the log's order, however the work is shared out."""
    if jobs is not None and jobs < 1:
        raise InputError(f"The number of jobs must be 1 or more, not {jobs}")
    if not scheduler and (jobs == 1 or (jobs is None and size < WORTH_PROCESSES)):
        yield from ((batch, measure(batch, entry)) for batch in batches)
        return
    with _cluster(scheduler) if scheduler else _processes(jobs) as (submit, workers):
        waiting: deque[tuple[Batch, Any]] = deque()
        for batch in batches:
            waiting.append((batch._replace(items=[]), submit(_measure, inspector.__version__, batch, entry)))
            if len(waiting) > workers:  # Reading any further ahead would only fill the memory.
                done, future = waiting.popleft()
                yield done, future.result()
        for done, future in waiting:
            yield done, future.result()


def _measure(version: str, batch: Batch, entry: Entry | None) -> bytes:
    if version != inspector.__version__:
        raise InspectorError(f"A worker has Token Inspector {inspector.__version__}. Install {version} there.")
    return measure(batch, entry)


@contextmanager
def _processes(jobs: int | None) -> Iterator[tuple[Submit, int]]:
    """`loky` starts them afresh, as forking would not, and never runs the caller's script again."""
    import loky

    jobs = jobs or loky.cpu_count()
    pool = loky.ProcessPoolExecutor(jobs)
    try:
        yield pool.submit, jobs
    except loky.BrokenProcessPool:
        raise InspectorError("A worker process was ended, perhaps for lack of memory. Try fewer jobs.") from None
    finally:
        pool.shutdown(kill_workers=True)


@contextmanager
def _cluster(address: str) -> Iterator[tuple[Submit, int]]:
    """A batch travels inside its task, so workers need no files, and the task of a lost worker can be run again."""
    try:
        import distributed
    except ImportError:
        raise InspectorError("A scheduler needs Dask: pip install 'token-inspector[dask]'") from None
    dask: Any = distributed
    try:
        client = dask.Client(address, set_as_default=False, timeout=10)
    except (OSError, ValueError) as error:
        raise InspectorError(f"Cannot reach the Dask scheduler at {address}: {error}") from None

    def submit(work: Callable[..., bytes], *arguments: Any) -> Any:
        # As one opaque function, or Dask would search every request for tasks of its own.
        return client.submit(partial(work, *arguments), key=f"measure-{uuid.uuid4().hex}")

    with client, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        if not (threads := sum(client.nthreads().values())):
            raise InspectorError(f"The Dask scheduler at {address} has no workers")
        try:
            yield submit, threads
        except (dask.KilledWorker, CancelledError, OSError, ImportError) as error:
            raise InspectorError(f"The Dask cluster could not finish: {error}") from None

"""Render an untrusted template in another process, which can be killed.

The sandbox keeps a template from reaching Python, but not from looping or allocating, and one operation such as
`9 ** 9 ** 9` holds the GIL for minutes. Only a process can be stopped in the middle of that.
"""

import atexit
import os
import pickle
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any

import psutil

from inspector.core.errors import InspectorError, RunawayTemplateError
from inspector.core.forks import after_fork

# Each limit is a base, plus an allowance for each byte of the template and its variables.
SECONDS, SECONDS_PER_BYTE = 4, 1e-6
MEMORY, MEMORY_PER_BYTE = 512 * 2**20, 30
LENGTH, LENGTH_PER_BYTE = 4_000_000, 10
MAX_WORKERS = 8

_slots = threading.BoundedSemaphore(MAX_WORKERS)
_pipe_threads = ThreadPoolExecutor(MAX_WORKERS, "template-pipe")
_idle: list["_Worker"] = []


def render_isolated(source: str, variables: dict[str, Any], traced: bool) -> str:
    job = pickle.dumps((source, variables, traced))
    with _slots:
        worker = _take()
        try:
            reply = worker.run(job)
        except BaseException:
            worker.kill()
            raise
        _idle.append(worker)
    if isinstance(reply, InspectorError):
        raise reply
    return reply


def _take() -> "_Worker":
    with suppress(IndexError):
        while not (worker := _idle.pop()).is_alive():
            worker.kill()
        return worker
    return _Worker()


class _Worker:
    def __init__(self) -> None:
        # -P and our own path: the worker imports what we import, and nothing from the working directory.
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "inspector.formats.jinja.worker"],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def run(self, job: bytes) -> str | InspectorError:
        seconds, memory = SECONDS + SECONDS_PER_BYTE * len(job), MEMORY + MEMORY_PER_BYTE * len(job)
        reply = _pipe_threads.submit(self._exchange, job, LENGTH + LENGTH_PER_BYTE * len(job), seconds)
        deadline = time.monotonic() + seconds
        try:
            while not wait([reply], timeout=0.03).done:
                if time.monotonic() > deadline:
                    raise RunawayTemplateError(f"The chat template was stopped: it ran for over {seconds:.0f} seconds")
                if sum(process.memory_info().rss for process in self._family()) > memory:
                    raise RunawayTemplateError(f"The chat template was stopped: it used over {memory >> 20} MB")
            return reply.result()
        except (OSError, EOFError, pickle.UnpicklingError, psutil.Error):
            raise RunawayTemplateError("The chat template crashed the process that rendered it") from None

    def kill(self) -> None:
        with suppress(psutil.Error):
            for process in self._family() if self.is_alive() else ():
                process.kill()
        with suppress(OSError), self._process:  # Leaving closes the pipes and reaps it.
            pass

    def _family(self) -> list[psutil.Process]:
        """On Windows, a virtual environment's Python is a launcher, and its child does the work."""
        process = psutil.Process(self._process.pid)
        return [*process.children(), process] if sys.platform == "win32" else [process]

    def _exchange(self, *job: Any) -> str | InspectorError:
        assert self._process.stdin and self._process.stdout
        pickle.dump(job, self._process.stdin)
        self._process.stdin.flush()
        reply: str | InspectorError = pickle.load(self._process.stdout)
        return reply


@atexit.register
def _stop_idle_workers() -> None:
    while _idle:
        _idle.pop().kill()


@after_fork
def _leave_workers_to_the_parent() -> None:
    global _slots, _pipe_threads
    _slots = threading.BoundedSemaphore(MAX_WORKERS)
    _pipe_threads = ThreadPoolExecutor(MAX_WORKERS, "template-pipe")
    while _idle:
        _idle.pop().kill()  # To a child it counts as dead, so this only closes our ends of its pipes.

"""Handing freed memory back to the system, and collecting garbage."""

import gc
import sys
import threading


def release_freed() -> None:
    """glibc keeps what a thread freed for that thread. Loading many models would otherwise hold gigabytes of it."""
    if sys.platform == "linux":
        import ctypes

        if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):  # musl has none, and needs none.
            trim(0)


def collect_soon() -> None:
    """For large garbage in a cycle, which its last owner is about to let go. The collector counts only objects."""

    def collect() -> None:
        gc.collect()
        release_freed()

    timer = threading.Timer(0.2, collect)
    timer.daemon = True
    timer.start()


def collect_less_often() -> None:
    """For a process of our own, never for a host's. Python's default walks every module after a few requests."""
    gc.freeze()
    gc.set_threshold(20_000)

"""Handing freed memory back to the system."""

import sys


def release_freed() -> None:
    """glibc keeps what a thread freed for that thread. Loading many models would otherwise hold gigabytes of it."""
    if sys.platform == "linux":
        import ctypes

        if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):  # musl has none, and needs none.
            trim(0)

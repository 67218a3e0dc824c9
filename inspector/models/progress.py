"""How far a download has come. One thread writes it, and whoever waits for the model reads it."""

import time


class Progress:
    def __init__(self) -> None:
        self.report("", 0, 0)

    def report(self, file: str, done: int, total: int) -> None:
        self.file, self.done, self.total, self.moved_at = file, done, total, time.monotonic()

    @property
    def share(self) -> float:
        return min(1, self.done / self.total) if self.total else 0

    def __str__(self) -> str:
        return f"{self.file}, {self.done / 1e6:.1f} of {self.total / 1e6:.1f} MB" if self.total else self.file

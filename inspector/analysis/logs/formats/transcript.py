"""An agent's transcript holds each message once, so a call's request has to be put together from those before it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Protocol, Self, TypeVar

from inspector.analysis.logs.records import Record
from inspector.core.conversation import Json
from inspector.core.errors import PlacedError
from inspector.core.limits import MAX_HISTORY


class _Linked(Protocol):
    @property
    def parent(self) -> "Self | None": ...


Linked = TypeVar("Linked", bound=_Linked)


class HistoryError(PlacedError):
    def __init__(self, line: int) -> None:
        super().__init__(f"Over {MAX_HISTORY:,} entries lead to this one, so the file was read no further", line)


def path_to(entry: Linked | None, line: int) -> list[Linked]:
    """The entries of a tree, from its root."""
    path: list[Linked] = []
    while entry:
        if len(path) == MAX_HISTORY:
            raise HistoryError(line)
        path.append(entry)
        entry = entry.parent
    return path[::-1]


class Transcript(ABC):
    """An instance reads one file."""

    def __init__(self, file: str) -> None:
        self.file = file

    @staticmethod
    @abstractmethod
    def claims(entry: Json) -> bool:
        """Whether only this format has such an entry."""

    @abstractmethod
    def add(self, entry: Json, line: int) -> Record | None:
        """Take the next entry, and give the call that it completes, if any."""

    def remaining(self) -> Iterator[tuple[int, Record]]:
        """The calls that only the end of the file completes, with their lines."""
        return iter(())

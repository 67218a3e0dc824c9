"""An agent's transcript holds each message once, so a call's request has to be put together from those before it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from inspector.analysis.logs.records import Record
from inspector.core.conversation import Json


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

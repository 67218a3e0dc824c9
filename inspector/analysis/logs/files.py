"""The files of a log, opened as text whatever their compression, encoding and line ends."""

import gzip
import io
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from inspector.core.errors import InputError, TooLargeError
from inspector.request import binary

SUFFIXES = (".jsonl", ".ndjson", ".json", ".har", ".yaml", ".yml", ".log")
MAX_EXPANSION = 500  # Of gzip. Logs shrink 5 to 50 times, and one byte repeated shrinks 1,000 times.
MAX_UNPACKED_UPLOAD = 2**30
_ALWAYS_UNPACKED = 8 * 2**20
_BESIDE_TRANSCRIPTS = (".meta.json", "sessions-index.json")  # Claude Code's own indexes.


@dataclass(frozen=True, eq=False)
class LogFile:
    """It can be read again, to fetch one request."""

    name: str
    source: Path | bytes = field(repr=False)
    keeper: Any = field(default=None, repr=False)  # The temporary folder that holds `source`.

    @property
    def size(self) -> int:
        if isinstance(self.source, bytes):
            return len(self.source)
        return self.source.stat().st_size if self.source.exists() else 0


Source = str | os.PathLike[str] | LogFile


def find_files(paths: Source | Iterable[Source]) -> list[LogFile]:
    """Each file once. A folder gives those under it that are named as logs are, and `-` is standard input."""
    found: dict[object, LogFile] = {}
    for path in [paths] if isinstance(paths, str | os.PathLike | LogFile) else paths:
        for file in _files_at(path):
            found.setdefault(file.source.resolve() if isinstance(file.source, Path) else file, file)
    if not found:
        raise InputError("No log was given")
    return [*found.values()]


def _files_at(given: Source) -> list[LogFile]:
    if isinstance(given, LogFile):
        return [given]
    if given == "-":
        return [_copied("standard input", sys.stdin.buffer)]
    path = Path(os.path.expanduser(given))
    try:
        if path.is_dir():
            return _files_under(path)
        with path.open("rb") as file:
            return [LogFile(str(path), path) if file.seekable() else _copied(str(path), file)]
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {given}: {getattr(error, 'strerror', error)}") from None


def _files_under(folder: Path) -> list[LogFile]:
    named = (path for path in folder.rglob("*") if path.name.lower().removesuffix(".gz").endswith(SUFFIXES))
    kept = (path for path in sorted(named) if path.is_file() and not path.name.endswith(_BESIDE_TRANSCRIPTS))
    if files := [LogFile(str(path), path) for path in kept]:
        return files
    raise InputError(f"{folder} holds no file that ends in {', '.join(SUFFIXES)}, or in one of those and .gz")


def _copied(name: str, pipe: IO[bytes]) -> LogFile:
    """A pipe can be read only once."""
    folder = tempfile.TemporaryDirectory(prefix="token-inspector-")
    with (path := Path(folder.name, "log")).open("wb") as copy:
        shutil.copyfileobj(pipe, copy)
    return LogFile(name, path, folder)


@contextmanager
def opened(file: LogFile) -> Iterator[tuple[IO[str], IO[bytes]]]:
    """The text, and the bytes under it, whose position shows the progress."""
    with ExitStack() as stack:
        raw: IO[bytes] = stack.enter_context(
            io.BytesIO(file.source) if isinstance(file.source, bytes) else file.source.open("rb")
        )
        data: Any = _Unpacking(fileobj=raw) if _start_of(raw).startswith(b"\x1f\x8b") else raw
        encoding = json.detect_encoding(start := _start_of(data))
        if encoding.startswith("utf-8") and (b"\0" in start or start.startswith(b"%PDF")):
            binary.refuse_known(start)
        # A bad byte then spoils its own record, and no other.
        yield stack.enter_context(io.TextIOWrapper(data, encoding, "surrogateescape")), raw


def _start_of(data: IO[bytes]) -> bytes:
    start = data.read(8192)
    data.seek(0)
    return start


class _Unpacking(gzip.GzipFile):
    def read1(self, size: int = -1) -> bytes:
        return self._checked(super().read1(size))

    def read(self, size: int | None = -1) -> bytes:
        return self._checked(super().read(size))

    def _checked(self, data: bytes) -> bytes:
        packed: Any = self.fileobj
        if self.tell() > max(_ALWAYS_UNPACKED, MAX_EXPANSION * packed.tell()):
            raise TooLargeError(f"It unpacks to over {MAX_EXPANSION} times its size. Unpack it first.")
        if isinstance(packed, io.BytesIO) and self.tell() > MAX_UNPACKED_UPLOAD:
            raise TooLargeError("An upload may unpack to 1 GiB. Use `token-inspector log` for a larger one.")
        return data

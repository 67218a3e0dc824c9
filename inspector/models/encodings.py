"""OpenAI's encodings, from the models folder, or by the address, hash and cache that `tiktoken` uses."""

import hashlib
from pathlib import Path

from inspector.core import settings
from inspector.core.errors import ModelUnavailableError
from inspector.core.storage import write_whole
from inspector.models.progress import Progress
from inspector.vocabulary import VocabularyKind

STALL_SECONDS = 15
MAX_BYTES = 16_000_000  # Several times the largest encoding.


def find(kind: VocabularyKind) -> Path | None:
    """The file, if it is on this machine. A cached one may still be damaged."""
    return _placed(kind) or next((path for path in _cache_paths(kind) if path.is_file()), None)


def obtain(kind: VocabularyKind, progress: Progress) -> Path:
    """The file, downloaded if need be."""
    if placed := _placed(kind):
        return placed
    for path in _cache_paths(kind):
        if _is_intact(path, kind):
            return path
    data = _download(kind, progress)
    for path in _cache_paths(kind):
        if write_whole(path, data):
            return path
    raise _unavailable(kind, "no cache can be written. Set TIKTOKEN_CACHE_DIR to a writable folder")


def _placed(kind: VocabularyKind) -> Path | None:
    if not settings.models_folder():
        return None
    root = Path(settings.models_folder()).expanduser()
    return next((path for path in (root / kind.file, root / "encodings" / kind.file) if path.is_file()), None)


def _cache_paths(kind: VocabularyKind) -> list[Path]:
    """`tiktoken` names a file by its address. Our own cache stands in where its cache is off, or read-only."""
    name = hashlib.sha1(f"{settings.ENCODINGS_URL}/{kind.file}".encode(), usedforsecurity=False).hexdigest()
    return [folder / name for folder in (settings.tiktoken_cache_folder(), settings.cache_folder()) if folder]


def _is_intact(path: Path, kind: VocabularyKind) -> bool:
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest() == kind.sha256
    except OSError:
        return False


def _download(kind: VocabularyKind, progress: Progress) -> bytes:
    from http.client import HTTPException  # These are slow to import, and needed once.
    from urllib.request import urlopen

    url, data = f"{settings.encodings_url()}/{kind.file}", b""
    try:
        with urlopen(url, timeout=STALL_SECONDS) as response:
            while len(data) < MAX_BYTES and (chunk := response.read(1 << 16)):
                data += chunk
                progress.report(kind.file, len(data), len(data) + (response.length or 0))
    except (OSError, ValueError, HTTPException) as error:
        raise _unavailable(kind, f"{url} did not answer in full ({error}). Check the connection") from None
    if hashlib.sha256(data).hexdigest() != kind.sha256:
        raise _unavailable(kind, f"{url} sent a file with the wrong hash. Try again")
    return data


def _unavailable(kind: VocabularyKind, reason: str) -> ModelUnavailableError:
    return ModelUnavailableError(
        f"OpenAI's {kind.file} is unavailable: {reason}, or put the file in the folder of TOKEN_INSPECTOR_MODELS."
    )

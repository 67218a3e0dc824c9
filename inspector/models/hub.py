"""Tokenizer and template files from the Hugging Face Hub, through its cache."""

import hashlib
import io
import re
import time
from collections.abc import Iterator
from concurrent.futures import wait
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import huggingface_hub
from huggingface_hub import constants, errors
from tqdm import tqdm

from inspector.core.errors import ModelUnavailableError
from inspector.models.background import in_background
from inspector.models.catalog import Entry, known
from inspector.models.files import COMPANIONS, has_companions, vocabulary_files
from inspector.models.progress import Progress

ANSWER_SECONDS = 5
STALL_SECONDS = 15
CHUNK_BYTES = 64 * 1024  # The client reports after each chunk. With its own 10 MiB, a slow download looks stalled.
_COMMIT = re.compile("[0-9a-f]{40}")


class _NoVocabularyError(LookupError):
    """The repo is there, but has no file that we read."""


class Snapshot(NamedTuple):
    folder: Path
    revision: str


def cached(entry: Entry, revision: str) -> Snapshot | None:
    for name in vocabulary_files(entry):
        if isinstance(path := huggingface_hub.try_to_load_from_cache(entry.repo or "", name, revision=revision), str):
            return Snapshot(Path(path).parent, revision)
    return None


def snapshot(entry: Entry, progress: Progress, refresh: bool = False) -> Snapshot:
    """The model's files, with no network if they are all cached."""
    # We fetch the vocabulary last, but another program may have cached it alone.
    if not refresh and (found := cached(entry, entry.revision)) and has_companions(entry, found.folder):
        return found
    try:
        return _download_watched(entry, progress, refresh)
    except Exception as error:  # The client raises its own errors, its HTTP library's and the disk's.
        found = None if refresh else cached(entry, entry.revision) or cached(entry, "main")
        # A repo from outside the catalog may have no template at all, so what is cached has to do.
        if found and (not known(entry.id) or has_companions(entry, found.folder)):
            return found
        raise ModelUnavailableError(f"{entry.id} is unavailable: {_explain(error, entry)}") from None


def update(entry: Entry) -> None:
    """Bring the cached files of a branch up to date. Those of a commit never change."""
    if constants.HF_HUB_OFFLINE or _COMMIT.fullmatch(entry.revision) or not cached(entry, entry.revision):
        return
    try:
        _download_watched(entry, Progress(), refresh=False)
    except Exception as error:
        raise ModelUnavailableError(f"{entry.id} was not updated: {_explain(error, entry)}") from None


def check_hashes(entry: Entry, folder: Path) -> None:
    """The cache links each file to a blob that is named by the Hub's hash of it."""
    for path in (folder / name for name in (*COMPANIONS, *vocabulary_files(entry))):
        if path.is_symlink() and not _has_hash(path.read_bytes(), path.readlink().name):
            raise ValueError(f"{path.name} does not have the Hub's hash")


def _has_hash(data: bytes, name: str) -> bool:
    """A large file is named by its own hash, and a small one by Git's. A mirror may name them otherwise."""
    if not re.fullmatch("[0-9a-f]{40}|[0-9a-f]{64}", name):
        return True
    algorithm = hashlib.sha1 if len(name) == 40 else hashlib.sha256
    heads = b"", b"blob %d\0" % len(data)
    return any(algorithm(head + data, usedforsecurity=False).hexdigest() == name for head in heads)


def _download_watched(entry: Entry, progress: Progress, refresh: bool) -> Snapshot:
    """The client's own timeouts and retries can add up to minutes, so give up when nothing moves."""
    progress.report("", 0, 0)
    download = in_background(lambda: _download(entry, progress, refresh))
    while not wait([download], timeout=0.2).done:
        if time.monotonic() - progress.moved_at > STALL_SECONDS:
            raise TimeoutError
    return download.result()


_HOSTS_CHOICES = constants.HF_HUB_DISABLE_TELEMETRY, constants.DOWNLOAD_CHUNK_SIZE
_downloads: list[None] = []  # An item for each that is under way.


@contextmanager
def _with_our_settings() -> Iterator[None]:
    """No telemetry, and small chunks. The client has only one switch for each, for the whole process."""
    _downloads.append(None)
    constants.HF_HUB_DISABLE_TELEMETRY, constants.DOWNLOAD_CHUNK_SIZE = True, CHUNK_BYTES
    try:
        yield
    finally:
        _downloads.pop()
        if not _downloads:
            constants.HF_HUB_DISABLE_TELEMETRY, constants.DOWNLOAD_CHUNK_SIZE = _HOSTS_CHOICES


@_with_our_settings()
def _download(entry: Entry, progress: Progress, refresh: bool) -> Snapshot:
    class Bar(tqdm):  # type: ignore[type-arg]
        def __init__(self, **options: Any) -> None:
            options.update(file=io.StringIO(), disable=False)
            super().__init__(**options)

        def update(self, n: float | None = 1) -> None:
            super().update(n or 0)
            progress.report(progress.file, int(self.n), int(self.total or 0))

    repo = entry.repo or ""
    for revision in dict.fromkeys((entry.revision, "main")):
        vocabulary = next((name for name in vocabulary_files(entry) if _size(repo, name, revision) is not None), None)
        if vocabulary is None:
            continue
        for name in (*COMPANIONS, vocabulary):
            size = _size(repo, name, revision)
            progress.report(name, 0, size or 0)
            if size is not None:
                huggingface_hub.hf_hub_download(repo, name, revision=revision, force_download=refresh, tqdm_class=Bar)
        if found := cached(entry, revision):
            return found
    raise _NoVocabularyError if any(_size(repo, name, "main") for name in COMPANIONS) else LookupError


def _size(repo: str, name: str, revision: str) -> int | None:
    """None if the file is not there. Unlike a download, this asks once and waits only so long."""
    url = huggingface_hub.hf_hub_url(repo, name, revision=revision)
    try:
        return huggingface_hub.get_hf_file_metadata(url, timeout=ANSWER_SECONDS).size or 0
    except errors.HfHubHTTPError as error:
        if error.response.status_code == 404:
            return None
        raise


def _explain(error: BaseException, entry: Entry) -> str:
    repo = entry.repo
    by_hand = f"put its tokenizer files in the folder {repo} under TOKEN_INSPECTOR_MODELS"
    while isinstance(error, errors.LocalEntryNotFoundError) and error.__cause__:
        error = error.__cause__
    if isinstance(error, errors.HfHubHTTPError):
        status = error.response.status_code
        if status in (401, 403):
            return (
                f"the Hub refused access to {repo} (HTTP {status}). If it is gated or private, accept its terms and "
                f"run `hf auth login`. Otherwise check its name, or {by_hand}."
            )
        reason = "is limiting requests" if status == 429 else "failed"
        return f"the Hub {reason} (HTTP {status}). Try again in a minute, or {by_hand}."
    if isinstance(error, _NoVocabularyError):
        return (
            f"{repo} has no {' or '.join(vocabulary_files(entry))}, and we read no other kind of vocabulary. If "
            f'`transformers` can convert it, run `AutoTokenizer.from_pretrained("{repo}").save_pretrained("folder")` '
            "and name that folder."
        )
    if type(error) is LookupError:
        return (
            f"the Hub has no {' or '.join(vocabulary_files(entry))} in {repo} (HTTP 404). Check its name, or {by_hand}."
        )
    if isinstance(error, errors.OfflineModeIsEnabled):
        return f"it is not cached, and HF_HUB_OFFLINE is set. Unset that, or {by_hand}."
    if isinstance(error, OSError) and error.filename:
        return (
            f"the Hub cache cannot be written ({error.strerror}: {error.filename}). Set HF_HOME to a writable folder."
        )
    return f"the Hub did not answer in full ({type(error).__name__}). Check the connection and try again, or {by_hand}."

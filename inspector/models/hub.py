"""Tokenizer and template files from the Hugging Face Hub, through its cache."""

import io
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


def _download_watched(entry: Entry, progress: Progress, refresh: bool) -> Snapshot:
    """The client's own timeouts and retries can add up to minutes, so give up when nothing moves."""
    progress.report("", 0, 0)
    download = in_background(lambda: _download(entry, progress, refresh))
    while not wait([download], timeout=0.2).done:
        if time.monotonic() - progress.moved_at > STALL_SECONDS:
            raise TimeoutError
    return download.result()


_HOSTS_CHOICE = constants.HF_HUB_DISABLE_TELEMETRY
_downloads: list[None] = []  # An item for each that is under way.


@contextmanager
def _without_telemetry() -> Iterator[None]:
    """The client reports on the program that it runs under, and has only one switch for the whole process."""
    _downloads.append(None)
    constants.HF_HUB_DISABLE_TELEMETRY = True
    try:
        yield
    finally:
        _downloads.pop()
        constants.HF_HUB_DISABLE_TELEMETRY = _HOSTS_CHOICE or bool(_downloads)


@_without_telemetry()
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
    raise LookupError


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

"""Load each model once, in the background, however many callers wait for it."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable
from concurrent.futures import wait
from pathlib import Path
from typing import TYPE_CHECKING

from inspector.core import settings
from inspector.core.errors import ModelUnavailableError
from inspector.core.forks import after_fork
from inspector.core.notes import Note
from inspector.models.background import in_background
from inspector.models.catalog import Entry
from inspector.models.files import local_folder, parts_of, read_config, stamp, vocabulary_file
from inspector.models.progress import Progress
from inspector.vocabulary import VOCABULARIES
from inspector.vocabulary.engine import load_engine

if TYPE_CHECKING:
    from inspector.models.model import Model

RETRY_SECONDS = 10  # A failure is remembered this long, so that a burst of requests asks the Hub once.
_DAMAGE = (OSError, ValueError, TypeError, KeyError, AttributeError)


class Loading:
    def __init__(self, entry: Entry) -> None:
        self.progress = Progress()
        self.stamp = stamp(entry)
        self.failed_at: float | None = None
        self.future = in_background(lambda: self._load(entry))

    def wait(self, show: Callable[[Progress], object] | None = None) -> Model:
        while show and not wait([self.future], timeout=0.1).done:
            show(self.progress)
        if isinstance(error := self.future.exception(), ModelUnavailableError):
            raise ModelUnavailableError(*error.args)  # A fresh one: a shared one would gather every caller's frames.
        return self.future.result()

    def may_retry(self, at_once: bool) -> bool:
        return self.failed_at is not None and (at_once or time.monotonic() > self.failed_at + RETRY_SECONDS)

    def _load(self, entry: Entry) -> Model:
        try:
            folder = local_folder(entry)
            return _from_folder(entry, folder) if folder else _from_hub(entry, self.progress)
        except BaseException:
            self.failed_at = time.monotonic()
            raise


_loadings: dict[tuple[Entry, str], Loading] = {}
_lock = threading.Lock()


@after_fork
def _forget_unfinished() -> None:
    global _lock, _loadings
    _lock = threading.Lock()
    _loadings = {key: loading for key, loading in _loadings.items() if loading.future.done()}


def start_loading(entry: Entry, retry_now: bool = False) -> Loading:
    key = entry, settings.models_folder()
    with _lock:
        loading = _loadings.get(key)
        if not loading or loading.may_retry(retry_now) or loading.stamp != stamp(entry):
            loading = _loadings[key] = Loading(entry)
        return loading


def load(entry: Entry) -> Model:
    return start_loading(entry).wait()


def is_on_this_machine(entry: Entry) -> bool:
    if folder := local_folder(entry):
        return vocabulary_file(entry, folder) is not None
    from inspector.models import hub

    return bool(hub.cached(entry, entry.revision) or hub.cached(entry, "main"))


def _build(entry: Entry, folder: Path) -> Model:
    parts = parts_of(entry, folder)
    kind = VOCABULARIES[parts.vocabulary]
    config = read_config(folder)
    engine = load_engine(folder / kind.file, kind, config)
    from inspector.models.model import build  # After compiling, which leaves the GIL free for the caller's imports.

    return build(entry, parts, folder, config, engine)


def _from_folder(entry: Entry, folder: Path) -> Model:
    try:
        return _build(entry, folder)
    except _DAMAGE as error:
        raise ModelUnavailableError(
            f"{entry.id} is unavailable: its files in {folder} cannot be read ({str(error)[:300]}). Replace them."
        ) from None


def _from_hub(entry: Entry, progress: Progress) -> Model:
    from inspector.models import hub  # Slow to import, and not needed with a models folder.

    try:
        found = hub.snapshot(entry, progress)
        model = _build(entry, found.folder)
    except _DAMAGE:
        try:
            found = hub.snapshot(entry, progress, refresh=True)
        except ModelUnavailableError as error:
            raise ModelUnavailableError(f"{error} A download is needed because its cached files are damaged.") from None
        model = _from_folder(entry, found.folder)
    if found.revision != entry.revision:
        message = f"Revision {entry.revision[:12]} of {entry.repo} was not found, so its main branch is used."
        model.notes.append(Note("model", None, message))
    return model

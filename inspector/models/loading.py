"""Load each model once, in the background, however many callers wait for it, and keep those used last."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import wait
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from inspector.core import settings
from inspector.core.errors import ModelUnavailableError
from inspector.core.forks import after_fork
from inspector.core.memory import release_freed
from inspector.core.notes import Note
from inspector.models import encodings
from inspector.models.background import in_background
from inspector.models.catalog import Entry
from inspector.models.files import Parts, local_folder, parts_of, read_config, stamp, vocabulary_file
from inspector.models.progress import Progress
from inspector.vocabulary import VOCABULARIES, VocabularyKind
from inspector.vocabulary.engine import Engine, load_engine

if TYPE_CHECKING:
    from inspector.models.model import Model

RETRY_SECONDS = 10  # A failure is remembered this long, so that a burst of requests asks the Hub once.
BYTES_PER_TOKEN = 900  # About what a compiled vocabulary holds for each of its tokens.
_DAMAGE = (OSError, ValueError, TypeError, KeyError, AttributeError)


class Loading:
    def __init__(self, entry: Entry) -> None:
        self.progress = Progress()
        self.stamp = stamp(entry)
        self.failed_at: float | None = None
        self.is_pinned = False  # It is never evicted.
        self.engine: Engine | None = None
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
            model = _from_anywhere(entry, self.progress)
            self.engine = model.vocabulary.engine
            _evict()
            if len(_loadings) > 1:  # A program that counts once should not wait for this.
                release_freed()
        except BaseException:
            self.failed_at = time.monotonic()
            raise
        return model


_loadings: dict[tuple[Entry, str], Loading] = {}  # The one used last is last.
_lock = threading.Lock()


@after_fork
def _forget_unfinished() -> None:
    global _lock, _loadings
    _lock = threading.Lock()
    _loadings = {key: loading for key, loading in _loadings.items() if loading.future.done()}


def start_loading(entry: Entry, retry_now: bool = False) -> Loading:
    key = entry, settings.models_folder()
    with _lock:
        loading = _loadings.pop(key, None)
        if not loading or loading.may_retry(retry_now) or loading.stamp != stamp(entry):
            loading = Loading(entry)
        _loadings[key] = loading
        return loading


def _evict() -> None:
    """Forget the models used longest ago, until the engines fit. A caller that holds one can still use it."""
    room = settings.model_megabytes() * 1_000_000
    kept: set[Engine] = set()
    with _lock:
        newest_first = reversed(_loadings.items())
        for key, loading in sorted(newest_first, key=lambda item: not item[1].is_pinned):
            if loading.engine is None or loading.engine in kept:
                continue
            room -= loading.engine.compiled.get_vocab_size() * BYTES_PER_TOKEN
            if room >= 0 or loading.is_pinned or not loading.future.done():
                kept.add(loading.engine)
            else:
                del _loadings[key]


def load(entry: Entry) -> Model:
    return start_loading(entry).wait()


def update(entry: Entry) -> None:
    """Fetch what has changed in a cached repo that follows a branch. A model that is loaded stays as it is."""
    if not entry.encoding and not local_folder(entry):
        from inspector.models import hub

        hub.update(entry)


def is_on_this_machine(entry: Entry) -> bool:
    if entry.encoding:
        return encodings.find(entry.encoding) is not None
    if folder := local_folder(entry):
        return vocabulary_file(entry, folder) is not None
    from inspector.models import hub

    return bool(hub.cached(entry, entry.revision) or hub.cached(entry, "main"))


def _from_anywhere(entry: Entry, progress: Progress) -> Model:
    if entry.encoding:
        return _from_encoding(entry, entry.encoding, progress)
    folder = local_folder(entry)
    if folder is None:
        return _from_hub(entry, progress)
    model = _from_folder(entry, folder)
    if not entry.folder and model.format and model.format.differs_from_published(entry.repo or ""):
        message = f"The chat template in {folder} is not the one that we know for {entry.repo}. It may be damaged."
        model.notes.append(Note("model", None, message))
    return model


def _from_encoding(entry: Entry, kind: VocabularyKind, progress: Progress) -> Model:
    path = encodings.obtain(kind, progress)
    with _explaining_damage(entry, path.parent):
        return _build(entry, Parts(entry.vocabulary or "", entry.format), path, {})


def _build(entry: Entry, parts: Parts, path: Path, config: dict[str, Any]) -> Model:
    engine = in_background(lambda: load_engine(path, VOCABULARIES[parts.vocabulary], config))
    from inspector.models.model import build  # Compiling leaves the GIL free for the imports and the chat format.

    return build(entry, parts, path.parent, config, engine)


def _read_folder(entry: Entry, folder: Path) -> Model:
    parts = parts_of(entry, folder)
    return _build(entry, parts, folder / VOCABULARIES[parts.vocabulary].file, read_config(folder))


def _from_folder(entry: Entry, folder: Path) -> Model:
    with _explaining_damage(entry, folder):
        return _read_folder(entry, folder)


@contextmanager
def _explaining_damage(entry: Entry, folder: Path) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise ModelUnavailableError(
            f"{entry.id} is unavailable: its files in {folder} cannot be read ({str(error)[:300]}). Replace them."
        ) from None


def _from_hub(entry: Entry, progress: Progress) -> Model:
    from inspector.models import hub  # Slow to import, and not needed with a models folder.

    try:
        found = hub.snapshot(entry, progress)
        hub.check_hashes(entry, found.folder)
        model = _read_folder(entry, found.folder)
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

"""The compiled tokenizer of a vocabulary file. Its imports are light, so compiling can start before the others'."""

import hashlib
import json
import re
import threading
from collections import defaultdict
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from tokenizers import Tokenizer, __version__, models

from inspector.core.errors import ModelUnavailableError
from inspector.core.forks import after_fork
from inspector.vocabulary import VocabularyKind
from inspector.vocabulary.adjustments import Adjustments, adjustments_of
from inspector.vocabulary.from_ranks import converted

_NONE = Adjustments()


class Engine:
    """A compiled `tokenizers` tokenizer, with the facts about it that compiling hides."""

    def __init__(self, tokenizer: Tokenizer, adjustments: Adjustments = _NONE) -> None:
        model = tokenizer.model
        _check_reprs()
        self.byte_level, self.byte_fallback, unknown = _read_repr(model)
        tokenizer.padding = tokenizer.truncation = None
        self.doubtful_setting = adjustments.rebuild(tokenizer, self.byte_level)
        self.splits_special = adjustments.splits_special
        self.compiled = tokenizer.compile()
        if missing := adjustments.missing_from(self.compiled):  # Only a compiled tokenizer lists its own.
            tokenizer.add_tokens(missing)
            self.compiled = tokenizer.compile()
        self.algorithm = type(model).__name__
        self.normalizer = tokenizer.normalizer
        self.piece_normalizer = tokenizer.piece_normalizer
        self.pre_tokenizer = tokenizer.pre_tokenizer
        self.continuation = getattr(model, "continuing_subword_prefix", None) or ""
        self.word_end = (model.end_of_word_suffix if isinstance(model, models.BPE) else None) or ""
        self.unknown = self.compiled.token_to_id(unknown) if isinstance(unknown, str) else unknown


def _read_repr(model: models.Model) -> tuple[bool, bool, int | str | None]:
    """`byte_level`, `byte_fallback`, and the unknown token or its id. Only a model's whole JSON also has them."""
    shown = repr(model)
    unknown: int | str | None = None
    if found := re.search(r'unk_id=(\d+)|unk_token="(.+?)"(?:,|$)', shown, re.MULTILINE):
        unknown = found[2] or int(found[1])
    return "byte_level=True" in shown, "byte_fallback=True" in shown, unknown


def _check_reprs() -> None:
    """A repr is no promise, so see that it still shows what tiny models were made with."""
    known = [
        (models.BPE({"a": 0}, [], byte_level=True), (True, False, None)),
        (models.BPE({"a": 0}, [], byte_fallback=True, unk_token="a"), (False, True, "a")),
        (models.Unigram([("a", 0.0), ("b", 0.0)], unk_id=1, byte_fallback=True), (False, True, 1)),
    ]
    if any(_read_repr(model) != facts for model, facts in known):
        raise ModelUnavailableError(f"tokenizers {__version__} does not show a model's settings. Install 1.0.1.")


_engines: WeakValueDictionary[tuple[str, Adjustments], Engine] = WeakValueDictionary()
_locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
_builders = threading.Semaphore(2)  # Compiling takes several times the memory that the result keeps.


@after_fork
def _release_locks() -> None:
    global _builders
    _builders = threading.Semaphore(2)
    _locks.clear()


def load_engine(path: Path, kind: VocabularyKind, config: dict[str, Any]) -> Engine:
    """One engine for all the models with the bytes at `path`, and a like `config`."""
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    if kind.sha256 not in (None, digest):
        raise ValueError(f"{path.name} is damaged, or is another vocabulary, whose split pattern we do not know")
    adjustments = _NONE if kind.pattern else adjustments_of(config)
    with _locks[digest], _builders:
        if (engine := _engines.get((digest, adjustments))) is None:
            try:
                tokenizer = converted(path, digest, kind.pattern) if kind.pattern else Tokenizer.from_file(path)
                engine = _engines[digest, adjustments] = Engine(tokenizer, adjustments)
            except ValueError as error:
                if _is_whole(path):
                    raise ModelUnavailableError(
                        f"{path} is whole, but tokenizers {__version__} cannot load it ({str(error)[:300]}). "
                        "Fetching it again will not help. Count on another model."
                    ) from None
                raise ValueError(f"{path.name}: {error}") from None
    return engine


def _is_whole(path: Path) -> bool:
    try:
        return "vocab" in json.loads(path.read_bytes())["model"]
    except (ValueError, LookupError, TypeError):
        return False

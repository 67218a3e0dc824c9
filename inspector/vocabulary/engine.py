"""The compiled tokenizer of a vocabulary file. Its imports are light, so compiling can start before the others'."""

import hashlib
import re
import threading
from collections import defaultdict
from pathlib import Path
from weakref import WeakValueDictionary

from tokenizers import Tokenizer, models

from inspector.core.forks import after_fork
from inspector.vocabulary.from_ranks import converted


class Engine:
    """A compiled `tokenizers` tokenizer, with the facts about it that compiling hides."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.padding = tokenizer.truncation = None
        self.compiled = tokenizer.compile()
        model = tokenizer.model
        self.algorithm = type(model).__name__
        self.normalizer = tokenizer.normalizer
        self.piece_normalizer = tokenizer.piece_normalizer
        self.pre_tokenizer = tokenizer.pre_tokenizer
        # A model's repr shows these in constant time, and it has no attributes for them.
        settings = repr(model)
        self.byte_level = "byte_level=True" in settings
        self.byte_fallback = "byte_fallback=True" in settings
        self.continuation = getattr(model, "continuing_subword_prefix", None) or ""
        self.word_end = (model.end_of_word_suffix if isinstance(model, models.BPE) else None) or ""
        if unknown := re.search(r'unk_id=(\d+)|unk_token="(.+)"', settings):
            self.unknown = int(unknown[1]) if unknown[1] else self.compiled.token_to_id(unknown[2])
        else:
            self.unknown = None


_engines: WeakValueDictionary[str, Engine] = WeakValueDictionary()
_locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
_builders = threading.Semaphore(2)  # Compiling takes several times the memory that the result keeps.


@after_fork
def _release_locks() -> None:
    global _builders
    _builders = threading.Semaphore(2)
    _locks.clear()


def load_engine(path: Path, pattern: str | None) -> Engine:
    """One engine for all the models whose vocabulary file has these bytes. A file of ranks needs its split `pattern`."""
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    with _locks[digest], _builders:
        if (engine := _engines.get(digest)) is None:
            try:
                tokenizer = converted(path, digest, pattern) if pattern else Tokenizer.from_file(path)
                engine = _engines[digest] = Engine(tokenizer)
            except ValueError as error:
                raise ValueError(f"{path.name}: {error}") from None
    return engine

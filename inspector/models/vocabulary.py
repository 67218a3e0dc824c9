"""Text to ids, and each id's bytes."""

import hashlib
import json
import re
import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, cast
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding, Tokenizer, models

Ids = NDArray[np.int64]

# Byte-level vocabularies write each byte as a printable character: itself if it is one, else the next from U+0100.
_PRINTABLE = [*range(33, 127), *range(161, 173), *range(174, 256)]
BYTE_CHARACTERS = {byte: byte for byte in _PRINTABLE} | {
    byte: 256 + index for index, byte in enumerate(byte for byte in range(256) if byte not in _PRINTABLE)
}
_CHARACTER_BYTES = {character: byte for byte, character in BYTE_CHARACTERS.items()}
_FALLBACK_BYTE = re.compile("<0x([0-9A-F]{2})>")


def ids_of(encoding: Encoding) -> Ids:
    return cast(Ids, np.from_dlpack(encoding.ids_dlpack))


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
_engine_locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)


def shared_engine(path: Path, build: Callable[[str], Tokenizer]) -> Engine:
    """One engine for all the models whose vocabulary file has these bytes. `build` is given the file's hash."""
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    with _engine_locks[digest]:
        engine = _engines[digest] = _engines.get(digest) or Engine(build(digest))
    return engine


class Vocabulary:
    """A `tokenizer.json`."""

    def __init__(self, engine: Engine, added: dict[int, str]) -> None:
        self.engine = engine
        self.added = added  # Tokens that are matched whole, before anything else.
        self.size = max(engine.compiled.get_vocab_size(), max(added, default=-1) + 1)
        self._lengths = np.full(self.size, -1, np.int32)

    @staticmethod
    def from_file(path: Path) -> "Vocabulary":
        engine = shared_engine(path, lambda _: Tokenizer.from_file(path))
        return Vocabulary(engine, {id: token.content for id, token in engine.compiled.added_tokens.items()})

    def encode(self, text: str) -> Ids:
        return ids_of(self.engine.compiled.encode(text, add_special_tokens=False))

    def encode_pieces(self, pieces: Sequence[str]) -> Ids:
        raise NotImplementedError("Only a tiktoken vocabulary is encoded piece by piece")

    def token(self, id: int) -> str | None:
        """The token as the vocabulary writes it."""
        return self.added.get(id) or (self.engine.compiled.id_to_token(id) if 0 <= id < self.size else None)

    def spelling(self, id: int) -> bytes:
        """The bytes of normalised text that a token stands for."""
        engine, token = self.engine, self.token(id) or ""
        if id in self.added:
            return token.encode()
        if engine.byte_fallback and (byte := _FALLBACK_BYTE.fullmatch(token)):
            return bytes.fromhex(byte[1])
        token = token.removeprefix(engine.continuation).removesuffix(engine.word_end) or token
        if engine.byte_level:
            return token.translate(_CHARACTER_BYTES).encode("latin-1", "replace")
        return token.replace("▁", " ").encode()

    def lengths(self, ids: Ids) -> NDArray[np.int32]:
        """The length of each token's spelling. The table fills as ids are met, so that loading stays quick."""
        lengths = self._lengths[ids]
        if len(unmet := np.unique(ids[lengths < 0])):
            self._lengths[unmet] = [len(self.spelling(id)) for id in unmet.tolist()]
            return self._lengths[ids]
        return lengths

    @cached_property
    def is_control(self) -> NDArray[np.bool_]:
        """By id. Some vocabularies add runs of spaces as tokens, and those control nothing."""
        flags = np.zeros(self.size, np.bool_)
        flags[[id for id, text in self.added.items() if text.strip() and id != self.engine.unknown]] = True
        return flags

    @cached_property
    def missing_bytes(self) -> bytes:
        """The bytes that a byte-level vocabulary has no token for, and so drops."""
        find = self.engine.compiled.token_to_id
        return bytes(byte for byte in range(256) if self.engine.byte_level and find(chr(BYTE_CHARACTERS[byte])) is None)

    def model_json(self) -> dict[str, Any]:
        """The `model` section of the tokenizer's JSON. It is large, and is made anew on each call."""
        section: dict[str, Any] = json.loads(self.engine.compiled.__reduce__()[1][0])["model"]
        return section

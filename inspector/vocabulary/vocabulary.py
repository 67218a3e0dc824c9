"""Text to ids, and each id's bytes."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import Any, TypeVar, cast

import msgspec
import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding

from inspector.core.errors import InputError
from inspector.vocabulary.engine import Engine
from inspector.vocabulary.from_ranks import BYTE_CHARACTERS

Ids = NDArray[np.int64]
T = TypeVar("T")

_CHARACTER_BYTES = {character: byte for byte, character in BYTE_CHARACTERS.items()}
_FALLBACK_BYTE = re.compile("<0x([0-9A-F]{2})>")


def ids_of(encoding: Encoding) -> Ids:
    return cast(Ids, np.from_dlpack(encoding.ids_dlpack))


def shared_length(one: Ids, other: Ids) -> int:
    """How many ids both start with."""
    length = min(len(one), len(other))
    differing = np.flatnonzero(one[:length] != other[:length])
    return int(differing[0]) if len(differing) else length


class Vocabulary:
    """A `tokenizer.json`."""

    def __init__(self, engine: Engine, config: dict[str, Any]) -> None:
        self.engine = engine
        self.added = added = self._added_tokens(config)  # Tokens that are matched whole, before anything else.
        self.size = max(engine.compiled.get_vocab_size(), max(added, default=-1) + 1)
        self._lengths = np.full(self.size, -1, np.int32)

    def _added_tokens(self, config: dict[str, Any]) -> dict[int, str]:
        return {id: token.content for id, token in self.engine.compiled.added_tokens.items()}

    def encode(self, text: str) -> Ids:
        try:
            splits = self.engine.splits_special
            return ids_of(self.engine.compiled.encode(text, add_special_tokens=False, encode_special_tokens=splits))
        except ValueError as error:  # As from a vocabulary that meets a new character, and has no unknown token.
            raise InputError(f"The model's tokenizer cannot encode this text: {error}") from None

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
        lengths = self._lengths.take(ids)
        if len(places := (lengths < 0).nonzero()[0]):
            unmet = np.unique(ids[places])
            self._lengths[unmet] = [len(self.spelling(id)) for id in unmet.tolist()]
            lengths[places] = self._lengths[ids[places]]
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

    def model_as(self, shape: type[T]) -> T:
        """The fields that `shape` has of the `model` section of the tokenizer's JSON, which is made anew each time."""
        sections = msgspec.json.decode(self.engine.compiled.__reduce__()[1][0], type=dict[str, msgspec.Raw])
        return msgspec.json.decode(sections["model"], type=shape)

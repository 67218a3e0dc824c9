"""Kimi's vocabulary, with its control tokens, and its input cut where Moonshot's tokenizer cuts it."""

import heapq
import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np

from inspector.core.prompt import Control
from inspector.vocabulary.engine import Engine
from inspector.vocabulary.vocabulary import Ids, Vocabulary, ids_of

CONTROL_TOKENS = 256
# Moonshot's tokenizer cuts its input at these lengths, and a cut can change the ids.
MAX_CHUNK, MAX_RUN = 400_000, 25_000
_UNIFORM = re.compile(r"\s++|\S++")


class KimiVocabulary(Vocabulary):
    """Control tokens are matched here, not in the engine, so models that name them differently still share it."""

    def __init__(self, engine: Engine, config: dict[str, Any]) -> None:
        super().__init__(engine, config)
        added = self.added
        self._control_ids = {text: np.array([id], np.int64) for id, text in added.items()}
        # `re` scans many times faster for one first character than for a set of them.
        self._finders = [
            re.compile("|".join(map(re.escape, sorted(group, key=len, reverse=True))))
            for _, group in groupby(sorted(added.values()), lambda text: text[0])
        ]

    def _added_tokens(self, config: dict[str, Any]) -> dict[int, str]:
        if "added_tokens_decoder" not in config:
            raise ValueError("tiktoken.model needs a tokenizer_config.json that names its control tokens")
        names, first = config["added_tokens_decoder"], self.engine.compiled.get_vocab_size()
        return {
            id: names[str(id)]["content"] if str(id) in names else f"<|reserved_token_{id}|>"
            for id in range(first, first + CONTROL_TOKENS)
        }

    def find_controls(self, text: str) -> Iterator[re.Match[str]]:
        return heapq.merge(*(finder.finditer(text) for finder in self._finders), key=re.Match.start)

    def encode(self, text: str) -> Ids:
        pieces = []
        for chunk in _chunks(text):
            position = 0
            for match in self.find_controls(chunk):
                if match.start() >= position:
                    pieces += [chunk[position : match.start()], Control(match[0])]
                    position = match.end()
            pieces.append(chunk[position:])
        return self._encode_cut(pieces)

    def encode_pieces(self, pieces: Sequence[str]) -> Ids:
        if max(map(len, pieces), default=0) > MAX_RUN:
            pieces = [chunk for piece in pieces for chunk in (_chunks(piece) if len(piece) > MAX_RUN else [piece])]
        return self._encode_cut(pieces)

    def _encode_cut(self, pieces: Sequence[str]) -> Ids:
        texts = [*{piece for piece in pieces if type(piece) is not Control}]
        encodings = self.engine.compiled.encode_batch(texts, add_special_tokens=False)
        plain = {text: ids_of(encoding) for text, encoding in zip(texts, encodings, strict=True)}
        controls = self._control_ids
        arrays = [controls[piece] if type(piece) is Control else plain[piece] for piece in pieces]
        return np.concatenate(arrays) if arrays else np.empty(0, np.int64)


def _chunks(text: str) -> Iterator[str]:
    for offset in range(0, len(text), MAX_CHUNK):
        chunk, start = text[offset : offset + MAX_CHUNK], 0
        for run in re.finditer(r"\s+|\S+", chunk) if _may_have_long_run(chunk) else ():
            for cut in range(run.start() + MAX_RUN, run.end(), MAX_RUN):
                yield chunk[start:cut]
                start = cut
        yield chunk[start:]


def _may_have_long_run(text: str) -> bool:
    """A run that is too long covers one of these blocks whole."""
    block = MAX_RUN // 2
    return any(_UNIFORM.fullmatch(text, start, start + block) for start in range(0, len(text) - block + 1, block))

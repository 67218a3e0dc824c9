"""A vocabulary from a `tiktoken` file of ranks, which holds no control tokens."""

import heapq
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

import numpy as np

from inspector.core.prompt import Control
from inspector.vocabulary.engine import Engine
from inspector.vocabulary.vocabulary import Ids, Vocabulary, ids_of


class RankedVocabulary(Vocabulary):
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

    def chunks(self, text: str) -> Iterable[str]:
        """`text`, cut where the maker's tokenizer cuts it."""
        return (text,)

    def find_controls(self, text: str) -> Iterator[re.Match[str]]:
        return heapq.merge(*(finder.finditer(text) for finder in self._finders), key=re.Match.start)

    def encode(self, text: str) -> Ids:
        pieces = []
        for chunk in self.chunks(text):
            position = 0
            for match in self.find_controls(chunk):
                if match.start() >= position:
                    pieces += [chunk[position : match.start()], Control(match[0])]
                    position = match.end()
            pieces.append(chunk[position:])
        return self._encode_cut(pieces)

    def encode_pieces(self, pieces: Sequence[str]) -> Ids:
        return self._encode_cut(pieces)

    def _encode_cut(self, pieces: Sequence[str]) -> Ids:
        texts = [*{piece for piece in pieces if type(piece) is not Control}]
        encodings = self.engine.compiled.encode_batch(texts, add_special_tokens=False)
        plain = {text: ids_of(encoding) for text, encoding in zip(texts, encodings, strict=True)}
        controls = self._control_ids
        arrays = [controls[piece] if type(piece) is Control else plain[piece] for piece in pieces]
        return np.concatenate(arrays) if arrays else np.empty(0, np.int64)

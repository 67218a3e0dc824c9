"""Kimi's `tiktoken.model`, on the same engine as every other vocabulary."""

import base64
import hashlib
import heapq
import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs
from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers

from inspector.formats.base import Control
from inspector.models.vocabulary import BYTE_CHARACTERS, Ids, Vocabulary, ids_of, shared_engine

CONTROL_TOKENS = 256
_UPPER, _LOWER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}&&[^\p{Han}]]", r"[\p{Ll}\p{Lm}\p{Lo}\p{M}&&[^\p{Han}]]"
_LEAD, _CLITIC = r"[^\r\n\p{L}\p{N}]?", "(?i:'s|'t|'re|'ve|'m|'ll|'d)?"
PATTERN = (
    rf"[\p{{Han}}]+|{_LEAD}{_UPPER}*{_LOWER}+{_CLITIC}|{_LEAD}{_UPPER}+{_LOWER}*{_CLITIC}"
    r"|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
# Moonshot's tokenizer cuts its input at these lengths, and a cut can change the ids.
MAX_CHUNK, MAX_RUN = 400_000, 25_000


class TiktokenVocabulary(Vocabulary):
    """Control tokens are matched here, not in the engine, so models that name them differently still share it."""

    def __init__(self, path: Path, config: dict[str, Any]) -> None:
        engine = shared_engine(path, lambda digest: _converted(path, digest))
        names, first = config["added_tokens_decoder"], engine.compiled.get_vocab_size()
        added = {
            id: names[str(id)]["content"] if str(id) in names else f"<|reserved_token_{id}|>"
            for id in range(first, first + CONTROL_TOKENS)
        }
        super().__init__(engine, added)
        self._control_ids = {text: np.array([id], np.int64) for id, text in added.items()}
        # `re` scans many times faster for one first character than for a set of them.
        self._finders = [
            re.compile("|".join(map(re.escape, sorted(group, key=len, reverse=True))))
            for _, group in groupby(sorted(added.values()), lambda text: text[0])
        ]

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


_UNIFORM = re.compile(r"\s++|\S++")


def cache_folder() -> Path:
    return Path(os.environ.get("TOKEN_INSPECTOR_CACHE") or platformdirs.user_cache_dir("token-inspector"))


def _converted(path: Path, digest: str) -> Tokenizer:
    """Converting takes seconds, so the result is cached, behind a line with its checksum."""
    cache = cache_folder() / f"{digest}.tokenizer"
    with suppress(OSError, ValueError):
        checksum, _, stored = cache.read_bytes().partition(b"\n")
        if checksum == _checksum(stored):
            return Tokenizer.from_str(stored.decode())
    tokenizer = _convert(path)
    with suppress(OSError):  # A read-only cache costs only time.
        cache.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache.parent) as scratch:
            stored = tokenizer.to_str().encode()
            (draft := Path(scratch, cache.name)).write_bytes(_checksum(stored) + b"\n" + stored)
            draft.replace(cache)
    return tokenizer


def _checksum(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest().encode()


def _convert(path: Path) -> Tokenizer:
    ranks = {}
    for line in filter(None, path.read_bytes().splitlines()):
        token, rank = line.split()
        ranks[base64.b64decode(token, validate=True).decode("latin-1").translate(BYTE_CHARACTERS)] = int(rank)
    if sorted(ranks.values()) != [*range(max(256, len(ranks)))]:
        raise ValueError("its ranks are incomplete")
    merges = [pair for token in sorted(ranks, key=ranks.__getitem__) if (pair := _last_merge(token, ranks))]
    tokenizer = Tokenizer(models.BPE(ranks, merges, ignore_merges=True, byte_level=True))
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(PATTERN))
    tokenizer.decoder = decoders.ByteLevel()
    return tokenizer


def _last_merge(token: str, ranks: dict[str, int]) -> tuple[str, str] | None:
    """tiktoken ranks tokens, not pairs. But a token always forms from one pair: the last when it is encoded alone."""
    parts, never = [*token], len(ranks)
    while len(parts) > 2:
        scores = [ranks.get(parts[index] + parts[index + 1], never) for index in range(len(parts) - 1)]
        if (best := min(scores)) == never:
            return None
        index = scores.index(best)
        parts[index : index + 2] = [parts[index] + parts[index + 1]]
    return (parts[0], parts[1]) if len(parts) == 2 else None

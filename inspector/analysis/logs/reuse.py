"""The longest start that a call shares with any earlier call to the same model."""

from functools import cache, lru_cache
from typing import Any

import numpy as np

from inspector.analysis.logs.ledger import Ledger
from inspector.analysis.logs.measuring import Call
from inspector.analysis.logs.pieces import TOKEN
from inspector.models.catalog import known
from inspector.vocabulary.vocabulary import shared_length

_SHORT = 2048  # Bytes. Python's integers compare so few faster than NumPy can start.


def reusable_tokens(ledger: Ledger) -> list[int | None]:
    """A trie that holds no tokens: each call hangs on the earlier one that it parts from, by where and how it does."""
    roots: dict[tuple[str | None, str | None], int] = {}
    branches: dict[tuple[int, int, bytes], int] = {}
    tokens_of = lru_cache(maxsize=256)(lambda index: ledger.tokens(ledger.calls[index]))
    same_model = cache(_same_model)
    # A run's calls start alike, so each takes up the walk where the last one was: at that call, after so many bytes.
    passed: dict[tuple[int, int | None], tuple[int, int]] = {}
    found: list[int | None] = []
    for index, call in ledger.numbered():
        if call.count is None or call.is_training:
            found.append(None)
            continue
        own, in_run = tokens_of(index), call.count.shared * TOKEN.itemsize
        root = roots.setdefault((same_model(call.model), call.counted_on), index)
        other, shared = passed.get((root, call.run), (root, 0))
        if shared >= in_run:
            other, shared = root, 0
        while other != index:
            shared = _known_start(call, ledger.calls[other], own) or _parting(own, tokens_of(other), shared)
            if shared == len(own):
                break
            other = branches.setdefault((other, shared, own[shared : shared + TOKEN.itemsize]), index)
            if shared < in_run:
                passed[root, call.run] = other, shared
        found.append(shared // TOKEN.itemsize)
    return found


def _same_model(name: str | None) -> str | None:
    return entry.id if (entry := known(name)) else name


def _known_start(call: Call, other: Call, own: bytes) -> int | None:
    """An earlier call of the same run differs from this one only in its ending."""
    assert call.count and other.count
    if call.run != other.run or other.count.shared > call.count.shared:
        return None
    start, ending = other.count.shared * TOKEN.itemsize, other.count.ending
    return start + _parting(own[start : start + len(ending)], ending, 0)


def _parting(one: bytes, other: bytes, start: int) -> int:
    """The offset of the first token that differs, given that none before `start` does."""
    end = min(len(one), len(other))
    if end - start > _SHORT:
        arrays: list[Any] = [np.frombuffer(data, TOKEN, offset=start) for data in (one, other)]
        return start + shared_length(*arrays) * TOKEN.itemsize
    difference = int.from_bytes(one[start:end]) ^ int.from_bytes(other[start:end])
    token_bits = 8 * TOKEN.itemsize
    return end - (difference.bit_length() + token_bits - 1) // token_bits * TOKEN.itemsize

"""How a word becomes tokens, step by step, from the model's real merges."""

from functools import lru_cache
from itertools import count, pairwise
from typing import NamedTuple

from msgspec import Struct

from inspector.vocabulary.from_ranks import BYTE_CHARACTERS
from inspector.vocabulary.vocabulary import Vocabulary


class Step(NamedTuple):
    ids: list[int]
    merged: int | None = None  # The place in `ids` of the token that this step made.
    rank: int | None = None  # None at the start, and for a word that is looked up whole.


class _Bpe(Struct):
    merges: list[tuple[str, str]]
    ignore_merges: bool = False  # A whole word is looked up first.


class _Unigram(Struct):
    vocab: list[tuple[str, float]]


def merge_steps(vocabulary: Vocabulary, word: str) -> list[Step]:
    """Byte-pair encoding: merge the pair with the lowest rank, the leftmost first, until none is left."""
    engine, (ranks, whole_words_first) = vocabulary.engine, _ranks(vocabulary)
    if added := [id for id, token in vocabulary.added.items() if token == word]:
        return [Step(added)]
    written = word.encode().decode("latin-1").translate(BYTE_CHARACTERS) if engine.byte_level else word
    steps = [Step(ids := _symbols(vocabulary, written))]
    tokens = [engine.compiled.id_to_token(id) or "" for id in ids]
    while options := [(ranks[pair], place) for place, pair in enumerate(pairwise(tokens)) if pair in ranks]:
        rank, place = min(options)
        tokens[place : place + 2] = [tokens[place] + tokens[place + 1].removeprefix(engine.continuation)]
        merged = engine.compiled.token_to_id(tokens[place])
        assert merged is not None  # Or the vocabulary would not have compiled.
        ids = [*ids[:place], merged, *ids[place + 2 :]]
        steps.append(Step(ids, place, rank))
    whole = engine.compiled.token_to_id(written) if whole_words_first else None
    return steps if whole is None or ids == [whole] else [*steps, Step([whole], 0)]


def _symbols(vocabulary: Vocabulary, written: str) -> list[int]:
    engine, ids = vocabulary.engine, []
    find = engine.compiled.token_to_id
    for place, character in enumerate(written):
        symbol = engine.continuation + character if place else character
        if place == len(written) - 1:
            symbol += engine.word_end
        if (id := find(symbol)) is not None:
            ids.append(id)
        elif engine.byte_fallback:
            ids += [id for byte in character.encode() if (id := find(f"<0x{byte:02X}>")) is not None]
        elif engine.unknown is not None:
            ids.append(engine.unknown)
    return ids


@lru_cache(maxsize=1)
def _ranks(vocabulary: Vocabulary) -> tuple[dict[tuple[str, str], int], bool]:
    model = vocabulary.model_as(_Bpe)
    return dict(zip(model.merges, count(), strict=False)), model.ignore_merges


@lru_cache(maxsize=1)
def unigram_scores(vocabulary: Vocabulary) -> list[float]:
    """Each token's log probability, by id."""
    return [score for _, score in vocabulary.model_as(_Unigram).vocab]

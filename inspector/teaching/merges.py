"""How a word becomes tokens, step by step, from the model's real merges."""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from inspector.vocabulary.from_ranks import BYTE_CHARACTERS
from inspector.vocabulary.vocabulary import Vocabulary


class Step(NamedTuple):
    ids: list[int]
    merged: int | None = None  # The place in `ids` of the token that this step made.
    rank: int | None = None  # None at the start, and for a word that is looked up whole.


class _Rules(NamedTuple):
    merges: dict[tuple[int, int], tuple[int, int]]  # A pair's rank, and the token that it makes.
    whole_words_first: bool


def merge_steps(vocabulary: Vocabulary, word: str) -> list[Step]:
    """Byte-pair encoding: merge the pair with the lowest rank, the leftmost first, until none is left."""
    engine, rules = vocabulary.engine, _rules(vocabulary)
    if added := [id for id, token in vocabulary.added.items() if token == word]:
        return [Step(added)]
    written = word.encode().decode("latin-1").translate(BYTE_CHARACTERS) if engine.byte_level else word
    steps = [Step(ids := _symbols(vocabulary, written))]
    while options := [(*rules.merges[pair], place) for place, pair in enumerate(pairwise(ids)) if pair in rules.merges]:
        rank, token, place = min(options)
        ids = [*ids[:place], token, *ids[place + 2 :]]
        steps.append(Step(ids, place, rank))
    whole = engine.compiled.token_to_id(written) if rules.whole_words_first else None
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
def _rules(vocabulary: Vocabulary) -> _Rules:
    model, continuation = vocabulary.model_json(), vocabulary.engine.continuation
    ids = model["vocab"]
    merges = {
        (ids[left], ids[right]): (rank, ids[left + right.removeprefix(continuation)])
        for rank, (left, right) in enumerate(model["merges"])
    }
    return _Rules(merges, model.get("ignore_merges", False))


@lru_cache(maxsize=1)
def unigram_scores(vocabulary: Vocabulary) -> list[float]:
    """Each token's log probability, by id."""
    return [score for _, score in vocabulary.model_json()["vocab"]]

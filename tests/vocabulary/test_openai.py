"""OpenAI's encodings, against `tiktoken`."""

import random

import pytest
import tiktoken

from inspector import inspect
from inspector.teaching.lookup import decode
from inspector.teaching.merges import merge_steps
from inspector.teaching.stages import words
from tests.generate import WORDS
from tests.samples import SCRIPTS, TEXTS
from tests.support import need, shared

AWKWARD = [" ", "  ", "\n", "\r\n", "\t", "\u00a0", "'S", "'ll", "HTTP", "1234", "/", "<|endoftext|>", "<|fim_prefix|>"]


@pytest.fixture(scope="module", params=["o200k_base", "cl100k_base"])
def reference(request):
    shared(f"encodings/{request.param}.tiktoken")  # Without its cache, `tiktoken` would download.
    return tiktoken.get_encoding(request.param)


def test_ids_equal_tiktokens(reference):
    rng, vocabulary = random.Random(1), need(reference.name).vocabulary
    tokens = [reference.decode([rng.randrange(100_000)]) for _ in range(5000)]
    pool = [*WORDS, *tokens, *[SCRIPTS, *AWKWARD] * 200]
    for text in [*TEXTS, *("".join(rng.choices(pool, k=rng.choice([2, 5, 300]))) for _ in range(200))]:
        assert vocabulary.encode(text).tolist() == reference.encode(text, allowed_special="all")
    inspection = inspect(SCRIPTS, reference.name)
    ends = inspection.boundaries.ends.tolist()
    cut = [SCRIPTS.encode()[start:end] for start, end in zip([0, *ends], ends, strict=False)]
    assert cut == reference.decode_tokens_bytes(inspection.ids)


def test_the_lessons_reach_the_same_ids(reference):
    vocabulary, text = need(reference.name).vocabulary, "Untokenisable wörds, 12345 😀<|endoftext|>"
    ids = [id for word in words(vocabulary, text) for id in merge_steps(vocabulary, word)[-1].ids]
    assert (ids, decode(vocabulary, ids)) == (reference.encode(text, allowed_special="all"), text)

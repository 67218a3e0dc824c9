"""Kimi's vocabulary, against `tiktoken`."""

import base64
import random
from itertools import groupby

import pytest
import tiktoken

from inspector import inspect
from inspector.vocabulary import from_ranks
from tests.generate import WORDS
from tests.samples import SCRIPTS, user
from tests.support import KIMI_K3, folder_of, need, noted

# From Moonshot's `tokenization_kimi.py`.
PATTERN = (
    r"[\p{Han}]+|[^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}&&[^\p{Han}]]*[\p{Ll}\p{Lm}\p{Lo}\p{M}&&[^\p{Han}]]+"
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)?|[^\r\n\p{L}\p{N}]?[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}&&[^\p{Han}]]+"
    r"[\p{Ll}\p{Lm}\p{Lo}\p{M}&&[^\p{Han}]]*(?i:'s|'t|'re|'ve|'m|'ll|'d)?|\p{N}{1,3}| ?[^\s\p{L}\p{N}]+[\r\n]*"
    r"|\s*[\r\n]+|\s+(?!\S)|\s+"
)


@pytest.fixture(scope="module")
def reference():
    lines = (folder_of(need(KIMI_K3).entry) / "tiktoken.model").read_bytes().splitlines()
    ranks = {base64.b64decode(token): int(rank) for token, rank in map(bytes.split, lines)}
    return tiktoken.Encoding("kimi", pat_str=PATTERN, mergeable_ranks=ranks, special_tokens={"<|open|>": 163587})


def test_typed_control_text_is_plain_in_a_k3_conversation_only(reference):
    inspection = inspect([user("<|open|>")], KIMI_K3)
    (segment,) = [segment for segment in inspection.segments if segment.path]
    assert inspection.ids[segment.first_token :][: segment.tokens] == reference.encode_ordinary("<|open|>")
    assert noted(inspection, "control") == ["messages[0].content"]
    assert inspect("<|open|><|reserved_token_163700|>", KIMI_K3).ids == [163587, 163700]


def test_ids_equal_tiktokens(reference):
    rng = random.Random(1)
    tokens = [reference.decode([rng.randrange(163584)]) for _ in range(20_000)]
    pool = [*WORDS, *tokens, *[SCRIPTS, "<|open|>", " ", "'S", "\r\n", "aaa", "===="] * 300]
    for _ in range(20):
        text = "".join(rng.choices(pool, k=3000))
        assert inspect(text, KIMI_K3).ids == reference.encode(text, allowed_special="all")


@pytest.mark.parametrize("text", ["ab" * 30_001, "x" + " " * 50_003 + "y", "word " * 79_999 + "straddling " * 9])
def test_long_input_is_cut_as_moonshot_cuts_it(reference, text):
    ids = []
    for offset in range(0, len(text), 400_000):
        pieces = [""]
        for _, run in groupby(text[offset : offset + 400_000], str.isspace):
            run = "".join(run)
            pieces[-1] += run[:25_000]
            pieces += [run[start : start + 25_000] for start in range(25_000, len(run), 25_000)]
        ids += [id for piece in pieces for id in reference.encode_ordinary(piece)]
    assert inspect(text, KIMI_K3).ids == ids


def test_conversion_is_cached_and_rebuilt_if_damaged(tmp_path, monkeypatch):
    tokens = [*(bytes([byte]) for byte in range(256)), b"ab", b"abc"]
    path = tmp_path / "tiktoken.model"
    path.write_bytes(b"".join(b"%s %d\n" % (base64.b64encode(token), rank) for rank, token in enumerate(tokens)))
    conversions, convert = [], from_ranks._convert
    monkeypatch.setattr(from_ranks, "_convert", lambda *args: conversions.append(args) or convert(*args))
    monkeypatch.setenv("TOKEN_INSPECTOR_CACHE", str(tmp_path / "cache"))

    def encode():
        return from_ranks.converted(path, "hash", r"\w+").compile().encode("abcab").ids

    assert encode() == encode() == [257, 256]
    assert len(conversions) == 1
    (cached,) = (tmp_path / "cache").iterdir()
    cached.write_bytes(cached.read_bytes().replace(b"257", b"258"))
    assert encode() == encode() == [257, 256]
    assert len(conversions) == 2
    monkeypatch.setenv("TOKEN_INSPECTOR_CACHE", str(path / "cannot-be-made"))
    assert encode() == [257, 256]

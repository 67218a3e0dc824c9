import json
import random
import subprocess
import sys

import pytest

from inspector.core.errors import InputError
from inspector.teaching import lookup
from inspector.teaching.merges import Step, merge_steps
from inspector.teaching.stages import words
from tests import generate
from tests.places import ROOT
from tests.samples import SCRIPTS, sentencepiece_bpe
from tests.support import HOSTED, need, write_model


@pytest.mark.parametrize("model", ["Lossy", "sentencepiece-bpe", "GPT-2", "SmolLM2", *HOSTED])
def test_the_last_merge_step_is_the_real_encoding(model, tmp_path):
    (tmp_path / "tokenizer.json").write_text(json.dumps(sentencepiece_bpe()))
    vocabulary, rng = need(tmp_path if model == "sentencepiece-bpe" else model).vocabulary, random.Random(0)
    tokens = [vocabulary.spelling(rng.randrange(vocabulary.size)).decode(errors="ignore") for _ in range(300)]
    for _ in range(60):
        text = generate.words(rng, [*generate.WORDS, *SCRIPTS.split(), *tokens, "aaaaaaa", " Hello"])
        ids = [id for word in words(vocabulary, text) for id in merge_steps(vocabulary, word)[-1].ids]
        assert ids == vocabulary.encode(text).tolist(), text


def test_steps_have_their_ranks(tmp_path):
    vocabulary = need(write_model(tmp_path, merges=[("b", "c"), ("a", "b"), ("a", "bc")])).vocabulary
    assert merge_steps(vocabulary, "abc") == [Step([97, 98, 99]), Step([97, 256], 1, 0), Step([258], 0, 2)]


def test_words_are_normalised_and_split():
    assert words(need("BERT").vocabulary, "Héllo, [SEP] WORLD") == ["hello", ",", "[SEP]", "world"]
    assert words(need("T5").vocabulary, "ﬁne  day") == ["▁fine", "▁day"]


def test_search_and_decode():
    vocabulary = need("Lossy").vocabulary
    assert lookup.search(vocabulary, "l") == [ord("l"), ord("L"), 256]
    assert lookup.search(vocabulary, "256") == [256]
    assert lookup.decode(vocabulary, lookup.parse_ids(vocabulary, "[104, 101,256\n195]")) == "hell\\xc3"
    with pytest.raises(InputError, match="Item 2, `999`"):
        lookup.parse_ids(vocabulary, "1 999")


def test_counting_does_not_import_the_teaching_code():
    code = "import sys; from inspector import *; sys.exit('inspector.teaching' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT).returncode == 0

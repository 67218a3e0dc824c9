"""A model's files."""

import json
import re

import pytest
from tokenizers import Tokenizer, models

from inspector import InspectorError, count, inspect
from inspector.core.errors import ModelUnavailableError
from tests.samples import WEATHER, user
from tests.support import DEEPSEEK, DEEPSEEK_PRO, KIMI_K2, KIMI_K3, need, write_model


def test_which_template_is_taken(tmp_path):
    named = [{"name": "default", "template": "plain"}, {"name": "tool_use", "template": "with tools"}]
    for folder in (write_model(tmp_path / "config", None), write_model(tmp_path / "file", "file")):
        (folder / "tokenizer_config.json").write_text(json.dumps({"chat_template": named}))
    assert inspect([user("a")], tmp_path / "config").prompt == "plain"
    assert inspect({"messages": [user("a")], "tools": [WEATHER]}, tmp_path / "config").prompt == "with tools"
    assert inspect([user("a")], tmp_path / "file").prompt == "file"


@pytest.mark.parametrize("name", ["tokenizer.json", "tokenizer_config.json"])
def test_a_damaged_local_file_is_named(name, tmp_path):
    (write_model(tmp_path) / name).write_text("{")
    with pytest.raises(ModelUnavailableError, match=re.escape(name)):
        count("a", tmp_path)


@pytest.mark.parametrize("pair", [(DEEPSEEK, DEEPSEEK_PRO), (KIMI_K2, KIMI_K3)])
def test_one_vocabulary_file_is_one_engine(pair):
    assert need(pair[0]).vocabulary.engine is need(pair[1]).vocabulary.engine


def test_a_tokenizer_that_cannot_encode_a_text_says_so(tmp_path):
    Tokenizer(models.Unigram([("a", 0.0)])).save(tmp_path / "tokenizer.json")
    with pytest.raises(InspectorError, match="cannot encode"):
        count("b", tmp_path)

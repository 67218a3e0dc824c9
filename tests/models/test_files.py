"""A model's files."""

import base64
import json
import re

import pytest
from tokenizers import Tokenizer, models

from inspector import InspectorError, count, inspect
from inspector.core.errors import ModelUnavailableError
from tests.reference import folders
from tests.samples import WEATHER, user
from tests.support import (
    DEEPSEEK,
    DEEPSEEK_PRO,
    GLM,
    KIMI_K2,
    KIMI_K3,
    assert_adds_up,
    expected,
    need,
    noted,
    write_model,
)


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


def test_an_empty_template_is_refused(tmp_path):
    with pytest.raises(ModelUnavailableError, match="chat template is empty"):
        count([user("a")], write_model(tmp_path, ""))


def test_a_placed_template_that_is_not_the_published_one_is_noted(tmp_path, monkeypatch):
    write_model(tmp_path / "zai-org" / "GLM-5.2", "{{ messages[0].content }}")
    monkeypatch.setenv("TOKEN_INSPECTOR_MODELS", str(tmp_path))
    assert "may be damaged" in inspect([user("a")], GLM).notes[0]


@pytest.mark.parametrize("pair", [(DEEPSEEK, DEEPSEEK_PRO), (KIMI_K2, KIMI_K3)])
def test_one_vocabulary_file_is_one_engine(pair):
    assert need(pair[0]).vocabulary.engine is need(pair[1]).vocabulary.engine


def test_a_tokenizer_that_cannot_encode_a_text_says_so(tmp_path):
    Tokenizer(models.Unigram([("a", 0.0)])).save(tmp_path / "tokenizer.json")
    with pytest.raises(InspectorError, match="cannot encode"):
        count("b", tmp_path)


@pytest.mark.parametrize(("case", "ids"), [row[1:] for row in expected("folders")], ids=lambda value: str(value)[:24])
def test_the_files_beside_a_tokenizer_count_as_in_transformers(case, ids, tmp_path):
    inspection = inspect(folders.MESSAGES, folders.write_case(case, tmp_path))
    assert inspection.ids == ids and not noted(inspection, "model")
    assert_adds_up(inspection)


def test_a_rebuild_that_we_cannot_follow_is_said(tmp_path):
    (folders.write_case("legacy", tmp_path) / "config.json").write_text('{"model_type": "phi3"}')
    assert "`AutoTokenizer` may rebuild it because of `legacy`" in inspect("a", tmp_path).notes[0]


def test_the_context_window_is_the_configs(tmp_path):
    (write_model(tmp_path) / "config.json").write_text('{"text_config": {"max_position_embeddings": 4096}}')
    assert inspect("a", tmp_path).context_window == 4096


def test_an_edited_template_is_read_again(tmp_path):
    assert count([user("a")], write_model(tmp_path, "one")) == 3
    assert count([user("a")], write_model(tmp_path, "three")) == 5


def test_ranks_whose_pattern_is_unknown_are_refused(tmp_path):
    ranks = b"".join(b"%s %d\n" % (base64.b64encode(bytes([byte])), byte) for byte in range(256))
    (tmp_path / "tiktoken.model").write_bytes(ranks)
    (tmp_path / "tokenizer_config.json").write_text('{"added_tokens_decoder": {}}')
    with pytest.raises(ModelUnavailableError, match="split pattern we do not know"):
        count("a", tmp_path)

"""The catalog, a model's files, and prices."""

import json
import re

import pytest
from tokenizers import Tokenizer, models

from inspector import InspectorError, count, inspect
from inspector.cost import Price, dollars, price_of
from inspector.errors import ModelUnavailableError, UnknownModelError
from inspector.models.catalog import catalog, known
from tests.samples import WEATHER, user
from tests.support import DEEPSEEK, DEEPSEEK_PRO, GLM, KIMI_K2, KIMI_K3, MINIMAX, need, shared, write_model


def test_the_hosted_models_and_their_prices_are_the_specified_ones():
    facts = shared("MODELS.md")
    rows = re.findall(r"^\| (\S+) \| (\S+/\S+) \| ([0-9a-f]{40}) \|$", facts, re.MULTILINE)
    assert [(entry.id, entry.repo, entry.revision) for entry in catalog()[:12]] == rows
    prices = re.findall(r"\| (\w+), `(.+)` \| ([\d.]+) / ([\d.]+) / ([\d.]+).* \| ([\d,]+)", facts)
    assert len(prices) == 12
    for provider, model, *rates, context in prices:
        (entry,) = [entry for entry in catalog() if entry.price == {"provider": provider, "model": model}]
        price = price_of(entry, 1)
        assert entry.context == int(context.replace(",", ""))
        # Prices move with each release of genai-prices, so this catches only a model mistaken for another.
        assert [price.input, price.cached, price.output] == pytest.approx([*map(float, rates)], rel=0.5)


def test_a_model_is_named_by_id_or_repo_in_any_case():
    assert known(GLM.lower()) is known("ZAI-ORG/glm-5.2") is known(GLM)
    for name in ("no such model", "a/b--c", "a/../b", "a/b."):
        with pytest.raises(UnknownModelError):
            count("a", name)


def test_a_bodys_model_is_never_a_path(own_models):
    with pytest.raises(UnknownModelError):
        count({"model": str(own_models / "tiny"), "text": "a"})


def test_untested_vocabularies_say_so():
    assert {entry.title for entry in catalog() if entry.caveat} == {"Laguna-S-2.1", "Hy3", "MiMo-V2.5-Pro"}


def test_an_operator_can_change_a_known_model(tmp_path, monkeypatch):
    (file := tmp_path / "own.toml").write_text(
        f'[[models]]\nid = "{GLM.lower()}"\nprice = {{ input = 9 }}', "utf-8-sig"
    )
    monkeypatch.setenv("TOKEN_INSPECTOR_CATALOG", str(file))
    assert (known(GLM).id, known(GLM).repo, price_of(known(GLM), 1).input) == (GLM, "zai-org/GLM-5.2", 9)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[[models]\n", "line 1"),
        ('[[models]]\nid = "a"', r"model 1 \(a\) needs a `repo`"),
        ('[[models]]\nid = "a"\ncontxt = 1', "unknown field `contxt`"),
        ('[[models]]\nid = "a"\nrepo = "a/b"\nprice = { input = "1" }', "needs a `price`"),
    ],
)
def test_a_bad_catalog_file_is_explained(text, message, tmp_path, monkeypatch):
    (file := tmp_path / "own.toml").write_text(text)
    monkeypatch.setenv("TOKEN_INSPECTOR_CATALOG", str(file))
    with pytest.raises(InspectorError, match=message):
        catalog()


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


def test_cost(own_models):
    assert inspect("a" * 1000, "Tiny").cost == pytest.approx(0.002)
    assert inspect("a", own_models / "tiny").cost is None
    assert Price(2, 0.5, 8).cost(1000, 0.5, 100) == pytest.approx(0.001 + 0.00025 + 0.0008)
    assert Price(2).cost(1000, output_tokens=1) is None


def test_tiers():
    low, high = (price_of(known(MINIMAX), tokens) for tokens in (512_000, 512_001))
    assert (high.input, high.output, high.tier, low.tier) == (2 * low.input, 2 * low.output, 512_000, None)


def test_amounts_stay_readable():
    amounts = {None: "unknown", 0: "$0.00", 4.2e-7: "$0.00000042", 0.0017388: "$0.00174", 1234.5: "$1,234.50"}
    assert {amount: dollars(amount) for amount in amounts} == amounts

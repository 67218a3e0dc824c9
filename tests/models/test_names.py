"""A name says which model, and whose rules."""

import json

import pytest
import tiktoken

from inspector import count, inspect
from inspector.core.errors import UncountableModelError, UnknownModelError
from inspector.inspection.export import to_json
from inspector.models import catalog
from inspector.models.catalog import known, under_rules
from inspector.models.catalog_files import read_entries
from inspector.models.prices import Price, price_by_name, price_of
from tests.samples import user
from tests.support import DEEPSEEK, GLM, image_url, need, png_header, shared_rows

BUILT_IN = read_entries("")


@pytest.mark.parametrize(
    ("name", "id", "rules"),
    [
        ("zai-org/GLM-5.2", GLM, "hosted"),
        ("GLM-5.2", "glm-5.2", "maker"),
        ("z-ai/glm-5.2", "glm-5.2", "maker"),
        ("openai/gpt-4o-2024-08-06", "gpt-4o", "maker"),
        ("Qwen/Qwen3-8B", "qwen3-8b", "maker"),
        ("HuggingFaceTB/SmolLM2-135M-Instruct", "SmolLM2", "hosted"),
    ],
)
def test_names(name, id, rules):
    assert (known(name).id, known(name).rules) == (id, rules)


def test_no_spelling_is_taken_by_another_model():
    assert [(name, entry.id) for entry in BUILT_IN for name in entry.spellings if known(name) != entry] == []


@pytest.mark.parametrize("file", ["openai", "hosted"])
def test_every_name_in_the_bills_is_known(file):
    names = {
        name for row in shared_rows(f"vectors/billed/{file}.jsonl") for name in (row["served"], row["body"]["model"])
    }
    assert [name for name in names if not known(name)] == []


def test_openais_models_have_the_encoding_that_tiktoken_names():
    for entry in BUILT_IN:
        if entry.encoding and entry.id != entry.vocabulary:
            assert {*map(tiktoken.encoding_name_for_model, [entry.id, *entry.names])} == {entry.vocabulary}


def test_every_price_is_found():
    assert [entry.id for entry in BUILT_IN if entry.price and price_of(entry, 1).input is None] == []


def test_only_the_twelve_are_served_and_each_has_a_short_name():
    served, listed = [entry for entry in BUILT_IN if entry.served], catalog.listed()
    assert served == BUILT_IN[:12]
    for entry in served:
        short = under_rules(entry, "maker")
        assert short in listed and entry not in listed and under_rules(short, "hosted") == entry
    assert under_rules(known("deepseek-chat"), "hosted").id == DEEPSEEK
    assert under_rules(known("gpt-4o-mini"), "hosted") is under_rules(known("Tiny"), "maker") is None


def test_the_list_is_grouped():
    listed = catalog.listed()
    groups = [entry.group for entry in listed]
    assert groups == sorted(groups, key=groups.index) and groups[-1] == "Your catalog" and "Teaching" in groups
    assert len({entry.title for entry in listed}) == len(listed)
    assert 2 < len(compared := catalog.compared_by_default()) < 7 and "Teaching" not in {
        each.group for each in compared
    }


@pytest.mark.parametrize(
    "name",
    [
        "claude-sonnet-4-5",
        "anthropic/claude-opus-4.1",
        "us.anthropic.claude-haiku-4-5-20251001-v1:0",
        "gemini-2.5-pro",
        "google/gemini-2.5-flash",
        "gpt-6-sol",
        "openai/gpt-6-sol",
    ],
)
def test_a_model_that_cannot_be_counted_is_explained_and_priced(name):
    for arguments in [("Hi", name), ({"model": name, "messages": [user("Hi")]},)]:
        with pytest.raises(UncountableModelError, match=r"cannot be counted.*another model"):
            count(*arguments)
    assert price_by_name(name, 1000).input > 0


def test_a_similar_name_is_not_guessed():
    assert catalog.why_uncountable("someone/claude-distill") is catalog.why_uncountable("gpt-4o") is None
    assert price_by_name("glm-5.9", 1) == Price()
    with pytest.raises(UnknownModelError, match=r"'glm-5.3'\. Name a"):
        count("a", "glm-5.3")


def test_a_short_name_brings_the_makers_default():
    need(DEEPSEEK)
    body = {"messages": [user("What is the capital of France?")]}
    assert [count(body, name) for name in (DEEPSEEK, "deepseek-chat", "deepseek-v4-flash")] == [
        11,
        11,
        90,
    ]  # As billed.
    assert count(body | {"reasoning_effort": "none"}, "deepseek-v4-flash") == 11
    assert count(body, "deepseek-v4-flash", thinking=False) == 11
    whole = json.loads(to_json(inspect(body, "deepseek-v4-flash")))
    assert [whole[key] for key in ("rules", "thinking", "exact", "match_rate")] == ["maker", "high", True, None]


def test_counting_on_another_model_than_the_bodys_is_noted():
    need(GLM)

    def notes(name, model):
        return [
            note for note in inspect({"model": name, "messages": [user("Hi")]}, model).notes if note.kind == "model"
        ]

    assert notes("z-ai/glm-5.2", "glm-5.2") == notes("tiny", None) == []
    assert "not published" in notes("claude-sonnet-4-5", "Tiny")[0]
    assert "the same model, under the hosted rules" in notes("glm-5.2", GLM)[0]


def test_a_version_1_catalog_keeps_a_name_or_a_repo_that_is_now_ours(own_models, tmp_path, monkeypatch):
    (file := tmp_path / "own.toml").write_text(
        f"[[models]]\nid = 'gpt-4o'\nfolder = '{own_models / 'tiny'}'\n"
        "[[models]]\nid = 'house'\nrepo = 'Qwen/Qwen3-8B'\n"
        f"[[models]]\nid = '{GLM}'\nfolder = '{own_models / 'lossy'}'\nprice = {{ input = 9 }}"
    )
    monkeypatch.setenv("TOKEN_INSPECTOR_CATALOG", str(file))
    own = inspect([user([image_url(png_header(28, 56))])], "gpt-4o")
    assert (own.rules, own.entry.served, own.total) == ("hosted", True, len("user:") + 3 + 2)
    assert known("Qwen/Qwen3-8B").id == "house" and under_rules(own.entry, "maker") is None
    assert count([user("Hi")], "glm-5.2") == 2 and price_of(known("glm-5.2"), 1).input != 9

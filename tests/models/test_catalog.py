"""The catalog, and an operator's own."""

import csv
from pathlib import Path

import pytest

from inspector import InspectorError, count, inspect
from inspector.core.errors import UnknownModelError
from inspector.models.catalog import catalog, known, under_rules
from inspector.models.prices import RATES, price_of
from tests.samples import WEATHER, user
from tests.support import GLM, KIMI_K2, KIMI_K3, folder_of, need


def test_the_hosted_models_and_their_prices_are_the_specified_ones():
    rows = csv.DictReader(Path(__file__).with_name("hosted.csv").read_text().splitlines())
    for entry, row in zip(catalog()[:12], rows, strict=True):
        assert [entry.id, entry.repo, entry.revision] == [row["id"], row["repo"], row["revision"]]
        assert (entry.price, entry.context) == ({key: row[key] for key in ("provider", "model")}, int(row["context"]))
        # Prices move with each release of genai-prices, so this catches only a model mistaken for another.
        for rate in RATES:
            assert getattr(price_of(entry, 1), rate) == pytest.approx(float(row[rate]), rel=0.5)


def test_a_model_is_named_by_id_or_repo_in_any_case():
    assert known(GLM.lower()) is known("ZAI-ORG/glm-5.2") is known(GLM)
    for name in ("no such model", "a/b--c", "a/../b", "a/b."):
        with pytest.raises(UnknownModelError):
            count("a", name)


def test_a_bodys_model_is_never_a_path(own_models):
    with pytest.raises(UnknownModelError):
        count({"model": str(own_models / "tiny"), "text": "a"})


def test_untested_vocabularies_say_so():
    hosted = [entry for entry in catalog() if entry.group == "Hosted"]
    assert {entry.title for entry in hosted if entry.caveat} == {"Laguna-S-2.1", "Hy3", "MiMo-V2.5-Pro"}
    assert all(under_rules(entry, "maker").caveat == entry.caveat for entry in hosted)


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
        ('[[models]]\nid = "a"\nrepo = "a/b"\nprice = { input = inf }', "from 0 to 1,000,000"),
        ('[[models]]\nid = "a"\nrepo = "a/b"\nformat = "openai"', "OpenAI's encodings"),
        ('[[models]]\nid = "a"\nlike = "b"', "not the id of an earlier model"),
    ],
)
def test_a_bad_catalog_file_is_explained(text, message, tmp_path, monkeypatch):
    (file := tmp_path / "own.toml").write_text(text)
    monkeypatch.setenv("TOKEN_INSPECTOR_CATALOG", str(file))
    with pytest.raises(InspectorError, match=message):
        catalog()


def test_each_built_in_model_names_its_vocabulary():
    assert all(entry.vocabulary for entry in catalog() if not entry.folder)


@pytest.mark.parametrize("model", [KIMI_K2, KIMI_K3])
def test_a_version_1_catalog_file_needs_to_name_no_vocabulary(model, tmp_path, monkeypatch):
    folder, body = folder_of(need(model).entry), {"messages": [user("Hi")], "tools": [WEATHER]}
    right = inspect(body, model).ids
    (file := tmp_path / "own.toml").write_text(
        f"[[models]]\nid = 'own'\nfolder = '{folder}'\n[[models]]\nid = '{GLM}'\nfolder = '{folder}'"
    )
    monkeypatch.setenv("TOKEN_INSPECTOR_CATALOG", str(file))
    assert inspect(body, "own").ids == inspect(body, GLM).ids == inspect(body, folder).ids == right

"""Loaded models are shared, and those used longest ago are evicted."""

import gc
import weakref

import pytest

from inspector import InspectorError, inspect
from inspector.models import loading
from inspector.models.catalog import resolve
from tests.support import DEEPSEEK, GLM, need, write_model


@pytest.mark.parametrize(("one", "other"), [(GLM, "glm-5.2"), (DEEPSEEK, "deepseek-chat"), ("gpt-4o", "gpt-5")])
def test_names_of_one_vocabulary_share_an_engine(one, other):
    assert need(one).vocabulary.engine is need(other).vocabulary.engine


@pytest.fixture
def three(tmp_path, monkeypatch):
    """Models with vocabularies of their own, and room for two."""
    monkeypatch.setattr(loading, "_loadings", {})
    monkeypatch.setattr(loading, "BYTES_PER_TOKEN", 1500)
    monkeypatch.setenv("TOKEN_INSPECTOR_MODEL_MB", "1")
    return [resolve(write_model(tmp_path / letter, merges=[(letter, "!")])) for letter in "abc"]


def engine_after_use(entry):
    inspect("Hi", entry)
    return weakref.ref(loading.load(entry).vocabulary.engine)


def alive(*engines):
    gc.collect()
    return [engine() is not None for engine in engines]


def test_the_model_used_longest_ago_is_freed_and_can_come_back(three):
    a, b, c = three
    first, second, _, third = map(engine_after_use, [a, b, a, c])
    assert alive(first, second, third) == [True, False, True]
    assert inspect("b!", b).total == 1


def test_a_preloaded_model_stays(three):
    loading.start_loading(three[0]).is_pinned = True
    assert alive(*map(engine_after_use, three)) == [True, False, True]


def test_a_bad_limit_is_explained(three, monkeypatch):
    monkeypatch.setenv("TOKEN_INSPECTOR_MODEL_MB", "2 GB")
    with pytest.raises(InspectorError, match="whole number of megabytes"):
        inspect("a", three[0])

import pytest
from tokenizers import Tokenizer, models

from inspector.core.errors import ModelUnavailableError
from inspector.vocabulary import engine


@pytest.mark.parametrize(
    "model",
    [
        models.BPE({"a": 0, "?": 1}, [], unk_token="?"),
        models.WordPiece({"a": 0, "?": 1}, unk_token="?"),
        models.WordLevel({"a": 0, "?": 1}, unk_token="?"),
        models.Unigram([("a", 0.0), ("?", 0.0)], unk_id=1),
    ],
    ids=lambda model: type(model).__name__,
)
def test_the_unknown_token_is_found(model):
    assert engine.Engine(Tokenizer(model)).unknown == 1


def test_a_repr_that_has_changed_is_an_error(monkeypatch):
    monkeypatch.setattr(engine, "repr", lambda model: "BPE(...)", raising=False)
    with pytest.raises(ModelUnavailableError, match="does not show"):
        engine.Engine(Tokenizer(models.BPE({"a": 0}, [])))

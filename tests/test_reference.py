"""Our ids, prompts and token boundaries against those of `transformers`."""

import hashlib
import json
import unicodedata

import pytest
from msgspec.structs import replace

from inspector import count, inspect
from inspector.core.errors import FormatError
from inspector.counting import encode
from inspector.inspection.result import explain
from inspector.request.recognise import read
from tests.places import SHARED, TEMPLATES_ONLY
from tests.samples import CONVERSATIONS, ENDINGS, TEXTS, TODAY, sentencepiece_bpe, user
from tests.support import GLM, MIMO, assert_adds_up, expected, need, noted, shared, through


@pytest.mark.parametrize(("repo", "title", "ids"), expected("chat_ids"), ids=lambda value: str(value)[:24])
def test_chat_ids(repo, title, ids):
    need(repo)
    inspection = inspect(CONVERSATIONS[title], repo)
    assert inspection.ids == ids
    assert inspection.total == count(CONVERSATIONS[title], repo) == len(ids)
    assert_adds_up(inspection)


@pytest.mark.parametrize(("repo", "title", "ids"), expected("open_ids"), ids=lambda value: str(value)[:24])
def test_open_families(repo, title, ids):
    model = need(repo)
    if title == "texts":
        assert [inspect(text, repo).ids for text in TEXTS] == ids
        return
    conversation = replace(read(CONVERSATIONS[title], rules="maker"), sent_at=TODAY)
    if ids is None:
        with pytest.raises(FormatError, match="template refused"):
            encode(conversation, model)
        return
    inspection = explain(conversation, model)
    assert (inspection.ids, noted(inspection, "untraced")) == (ids, [])
    assert_adds_up(inspection)


@pytest.mark.parametrize(("name", "title", "digest"), expected("prompt_sha256"), ids=lambda value: value[:16])
def test_templates_of_models_whose_vocabulary_we_lack(name, title, digest):
    copy = SHARED / "templates" / f"{name}.jinja"
    template = copy.read_text("utf-8") if copy.exists() else need(TEMPLATES_ONLY[name]).format.templates["default"]
    prompt = through(template, CONVERSATIONS[title]).prompt
    assert hashlib.sha256(prompt.encode()).hexdigest() == digest


@pytest.mark.parametrize(("repo", "title", "ids"), expected("endings"), ids=lambda value: str(value)[:24])
def test_a_prompt_ends_where_transformers_ends_it(repo, title, ids):
    need(repo)
    inspection = inspect(ENDINGS[title], repo)
    assert inspection.ids == ids
    assert not {"generation_prompt", "untraced"} & {segment.kind for segment in inspection.segments}
    assert_adds_up(inspection)


def test_the_documented_count():
    need(GLM)
    assert count("Hello, world", model=GLM) == 3
    assert count("", model=GLM) == 0


def test_mimo_vector():
    need(MIMO)
    (vector,) = json.loads(shared("vectors/mimo-v2.5/chat_ids.json"))
    assert vector["messages"] == [user("Hello")]
    assert inspect(vector["messages"], MIMO, template_args=vector["kwargs"]).ids == vector["ids"]


@pytest.mark.parametrize(("name", "index", "tokens"), expected("tokens"), ids=lambda value: str(value)[:24])
def test_boundaries_over_the_original_text(name, index, tokens, tmp_path):
    text = TEXTS[int(index)]
    if name == "sentencepiece-bpe":
        (tmp_path / "tokenizer.json").write_text(json.dumps(sentencepiece_bpe()))
        name = tmp_path
    vocabulary = need(name).vocabulary
    inspection = inspect(text, name)
    assert inspection.ids == tokens["ids"]
    starts, ends = inspection.boundaries.starts.tolist(), inspection.boundaries.ends.tolist()
    assert (offsets := [offset for pair in zip(starts, ends, strict=True) for offset in pair]) == sorted(offsets)
    if "SmolLM2" in str(name) and "\x04" in text:
        assert text.encode()[starts[1] : ends[1]] != b"\x04"  # The reference's own offsets slip after a dropped byte.
        return
    # The reference counts characters and we count bytes, so compare the characters that each token touches.
    character_at = [place for place, character in enumerate(text) for _ in character.encode()]
    for id, start, end, (first, last) in zip(inspection.ids, starts, ends, tokens["offsets"], strict=True):
        ours = text[character_at[start] : character_at[end - 1] + 1] if end > start else ""
        if not vocabulary.spelling(id).strip():
            assert not _letters(ours)  # The reference lends a space that the tokenizer added the next character.
        elif ours and len(unicodedata.normalize("NFKC", ours)) == last - first < len(ours):
            assert ours.startswith(text[first:last])  # Of characters that compose, the reference has only the first.
        elif ours:
            assert _letters(ours) == _letters(text[first:last])
        else:
            assert character_at[start - 1] >= first  # An earlier token has the character that they share.


def _letters(text):
    """The two differ on which token owns a space, or a mark that the normaliser removed."""
    return [character for character in text if character.isalnum() or "!" <= character <= "~"]

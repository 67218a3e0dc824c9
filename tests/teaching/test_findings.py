"""What the lessons claim is true of the model that they are shown on."""

import pytest

from inspector import inspect
from inspector.teaching import findings, lookup
from inspector.teaching.template_code import code_of_tokens
from tests.samples import WEATHER, assistant, system, user
from tests.support import GLM, INKLING, KIMI_K3, MINIMAX, NEMOTRON, need


def test_a_language_that_became_unknown_is_not_the_cheapest():
    model = need("T5")
    found = findings.languages(
        model, [inspect(text, "T5") for text in ("火车明天出发", "The train", "Der Zug fährt ab")]
    )
    cheapest, lost = found.split("cannot spell")
    assert "The train\u2069” is the cheapest" in cheapest and "火车" in lost


@pytest.mark.parametrize(
    ("name", "spaces", "emoji"),
    [
        ("BERT", "drops spaces", "is lost"),
        ("T5", "adds a space", "is lost"),
        ("GPT-2", "token of its own", "any emoji"),
    ],
)
def test_spaces_and_emoji(name, spaces, emoji):
    model = need(name)
    assert spaces in findings.spaces(model, []) and emoji in findings.emoji(model, [])


@pytest.mark.parametrize(
    ("name", "token", "outcome"),
    [(NEMOTRON, "<|im_end|>", "real control token"), (KIMI_K3, "<|close|>", "plain text"), ("BERT", "[SEP]", "real")],
)
def test_the_control_token_ends_a_turn(name, token, outcome):
    model = need(name)
    dialogue = inspect([user("a"), assistant("b"), user("c")], name) if model.format else None
    assert findings.end_of_turn(model, dialogue) == token
    assert outcome in findings.control(model, inspect([user(token)] if model.format else token, name))


def test_a_template_with_no_tools_says_so():
    results = [inspect({"messages": [user("a")], "tools": tools}, "Lossy") for tools in ([], [WEATHER])]
    assert "leaves tools out" in findings.tools(results)


@pytest.mark.parametrize(
    ("name", "query", "first"),
    [
        ("BERT", "##ing", "##ing"),
        ("BERT", "ing\n", "ing"),
        ("T5", "▁Schm", "·Schm"),
        ("GPT-2", "·the", "·the"),
        ("GPT-2", " the", "·the"),
        ("GPT-2", "\\n", "\\n"),
    ],
)
def test_a_token_is_found_as_we_write_it(name, query, first):
    vocabulary = need(name).vocabulary
    assert lookup.written(vocabulary, lookup.search(vocabulary, query)[0]) == first


@pytest.mark.parametrize("name", [GLM, NEMOTRON, MINIMAX, INKLING])
def test_each_control_token_is_found_in_the_template(name):
    model, inspection = need(name), inspect([system("S"), user("a"), assistant("b"), user("c")], name)
    source, code = model.format.templates["default"], code_of_tokens(model.format, inspection)
    source = source.encode("utf-16-le")
    for token, id in enumerate(inspection.ids):
        if model.vocabulary.is_control[id]:
            start, end = code[token]
            written = source[2 * start : 2 * end].decode("utf-16-le")
            assert model.format.special_tokens.get(written, written) == model.vocabulary.added[id]


def test_a_token_selects_the_code_that_wrote_it():
    model, inspection = need(GLM), inspect([system("S"), user("a")], GLM)
    source, code = model.format.templates["default"], code_of_tokens(model.format, inspection)
    effort, message = (
        code[token][1] for token, id in enumerate(inspection.ids) if model.vocabulary.token(id) == "<|system|>"
    )
    assert source.startswith("Reasoning Effort", effort) and source.startswith("{{ visible_text(m.content) }}", message)

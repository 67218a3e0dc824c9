"""About 300 real templates: the same prompt as `transformers`, and every source under its own path."""

import json

import pytest

from inspector.request.recognise import read
from tests.places import CORPUS, ROOT
from tests.samples import CONVERSATIONS
from tests.support import assert_adds_up, noted, texts, through

# Words that only the request has, so that finding one in the template's own text shows a failure to trace.
MARKERS = ["Wetter", "timetable", "How far", "Where from", "Köln", "get_weather", "find_trains", "Oslo", "No trains"]
MARKERS += ["Checking both", "Two look", "Seven times", "padded", "twice", "Encore", "Привет", "Answer briefly"]
MARKERS += ["Use the tools", "What is a token", "91 prime"]


def faults(inspection, body):
    """What is wrong with the attribution, judged from the prompt and the request alone."""
    unowned = "\0".join(segment.text for segment in inspection.segments if not segment.path)
    yield from (f"{word} has no path" for word in MARKERS if word in unowned)
    yield from ("untraced" for segment in inspection.segments if segment.kind == "untraced")
    found, dropped = texts(inspection), noted(inspection, "dropped")
    for source in read(body).sources():
        text, value = found.get(source.path), source.value
        if source.optional or value == "":
            continue
        if text is None:
            if source.path not in dropped:
                yield f"{source.path} is missing, with no note"
        elif isinstance(value, str):
            forms = [value, *(json.dumps(value, ensure_ascii=escape)[1:-1] for escape in (False, True))]
            if not any(form.strip() in text and not text.replace(form.strip(), "").strip() for form in forms):
                yield f"{source.path} holds {text!r}"
        else:
            name = value.get("function", value)["name"]
            other = {"get_weather": "find_trains", "find_trains": "get_weather"}[name]
            if other in text or (name not in text and source.path not in dropped):
                yield f"{source.path} holds {text!r}"


@pytest.fixture(scope="module")
def corpus():
    if not CORPUS.exists():
        pytest.skip("needs `python3 tools/run.py corpus`")
    return json.loads(CORPUS.read_text())


def test_the_corpus_is_as_large_as_the_docs_say(corpus):
    rendered = sum(bool(entry["prompts"]) for entry in corpus.values())
    claims = (ROOT / "docs" / "counting.md").read_text("utf-8")
    assert f"The {len(corpus)} templates" in claims and f"**all {rendered}**" in claims


def test_every_template_is_traced_in_full(corpus, many_renders):
    distinct = {entry["source"]: (name, entry["prompts"]) for name, entry in corpus.items()}
    for source, (name, prompts) in distinct.items():
        for title, prompt in prompts.items():
            inspection = through(source, CONVERSATIONS[title])
            assert inspection.prompt == prompt, (name, title)
            assert_adds_up(inspection)
            assert not [*faults(inspection, CONVERSATIONS[title])], (name, title)

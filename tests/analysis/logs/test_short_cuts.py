"""Every short cut equals the plain way: `inspect` on each call, and each call's tokens against every earlier one's."""

import json
import random
from collections import Counter

import pytest

from inspector import InspectorError, inspect, report
from inspector.analysis.logs import batches, measuring
from inspector.analysis.logs.frames import rows_of
from inspector.analysis.logs.pieces import KINDS
from inspector.inspection.segments import OVERHEAD
from inspector.vocabulary.vocabulary import shared_length
from tests import generate
from tests.analysis.logs.support import column, log
from tests.samples import WEATHER, assistant, system, user
from tests.support import DEEPSEEK, GLM, KIMI_K3, NEMOTRON, image_url, need, png_header, write_model

# Each does something to the history that a short cut could miss.
TEMPLATES = {
    "drops old reasoning": "{% for m in messages %}<s>{{ m.role }}:{% if loop.revindex < 3 %}{{ m.reasoning_content }}"
    "{% endif %}{{ m.content | trim }}{% for c in m.tool_calls %}{{ c.function.name }}{% endfor %}</s>{% endfor %}<s>",
    "repeats the start last": "{% for m in messages %}<s>{{ m.content }}e{% endfor %}"
    "{% if messages | length is odd %}{{ messages[0].content }}{% endif %}",
    "moves the tools": "{% for m in messages %}{% if loop.last %}{{ tools | tojson }}{% endif %}x{{ m.content }}"
    "{% endfor %}x",
    "keeps a window": "{% for m in messages[-3:] %}<s>{{ messages | length // 4 }}{{ m.content }}</s>{% endfor %}",
    "looks at the text": "{% for m in messages %}{% if '42' in m.content %}!{% else %}{{ m.content }}{% endif %}x"
    "{% endfor %}",
}
MERGES = [("x", "x"), ("x", "e"), ("x", "H"), ("e", "n"), (".", "x"), ("xx", "x")]  # Tokens that lie across cuts.


def bodies(rng, threads, with_images=False):
    """Interleaved threads in two formats, with edits on the way, among short conversations."""
    found = []
    for _ in range(threads):
        body = generate.conversation(rng)
        body["messages"] += generate.conversation(rng)["messages"][1:]
        if rng.random() < 0.3:
            body = generate.as_messages(body)
        else:
            for index, message in enumerate(body["messages"]):
                if message["role"] == "assistant" and rng.random() < 0.5:
                    message["reasoning_content"] = generate.words(rng)
                elif with_images and message["role"] == "user" and rng.random() < 0.3:
                    parts = [image_url(png_header(rng.randint(1, 99), 30)), {"type": "text", "text": "See"}]
                    body["messages"][index] = user(rng.sample(parts, rng.randint(1, 2)))
        for end in range(1, len(body["messages"]) + 1):
            call = json.loads(json.dumps(body | {"messages": body["messages"][:end]}))
            if rng.random() < 0.1:
                call["messages"][rng.randrange(end)]["content"] = generate.words(rng)
            found.append((end + rng.random(), call | {"max_tokens": 1}))
        for _ in range(6):
            turns = [
                role(generate.words(rng).strip(rng.choice([" \n", ""]))) for role in (system, user, assistant, user)
            ]
            found.append((rng.random() * 9, {"messages": turns[: rng.choice([2, 4])]}))
    return [body for _, body in sorted(found, key=lambda pair: pair[0])]


def assert_plain(requests, model):
    result, plain = report(log(requests), model), {}
    for line, body in enumerate(requests, 1):
        try:
            plain[line] = inspect(body, model)
        except InspectorError:
            assert line in [error["line"] for error in result.errors]
    rows = [row for row in rows_of(result.calls) if row["total"] is not None]
    assert [row["line"] for row in rows] == [*plain] and len(rows) > len(requests) / 3
    parts, earlier = Counter(), []
    for row in rows:
        inspection, kinds = plain[row["line"]], Counter()
        for segment in inspection.segments:
            kind = "template" if segment.kind in OVERHEAD else segment.kind
            kinds[kind] += segment.tokens
            parts[kind, segment.tool] += segment.tokens
        assert (row["total"], [row[kind] for kind in KINDS]) == (inspection.total, [kinds[kind] for kind in KINDS])
        losses = [note for note in inspection.notes if note.kind in ("dropped", "uncounted", "untraced")]
        assert bool(row["lost"]) == bool(losses) and all(note.gist in row["lost"] for note in losses)
        if inspection.exact and not any(each.images for each in plain.values()):
            assert row["reusable"] == max((shared_length(ids, inspection.id_array) for ids in earlier), default=0)
            earlier.append(inspection.id_array)
    assert {(row["kind"], row["tool"]): row["tokens"] for row in rows_of(result.parts)} == +parts


@pytest.mark.parametrize("name", TEMPLATES)
def test_on_templates_that_rewrite_history(name, tmp_path, many_renders):
    assert_plain(bodies(random.Random(name), 8), write_model(tmp_path, TEMPLATES[name], MERGES))


@pytest.mark.parametrize("with_images", [False, True])
@pytest.mark.parametrize("model", [GLM, NEMOTRON, DEEPSEEK, KIMI_K3, "gpt-4o"])
def test_on_real_models(model, with_images):
    need(model)
    assert_plain(bodies(random.Random(f"{model} {with_images}"), 4, with_images), model)


def test_the_short_cuts_are_taken(monkeypatch):
    traced, explain = [], measuring.explain
    monkeypatch.setattr(measuring, "explain", lambda *args: traced.append(args) or explain(*args))
    history = [role(f"text {turn}") for turn in range(20) for role in (user, assistant)]
    agent = [{"messages": history[:end], "tools": [WEATHER]} for end in range(1, 40, 2)]
    short = [{"messages": [system("Be brief"), user(f"Question {number}")]} for number in range(20)]
    assert report(log(agent + short), "Tiny").totals["calls"] == 40
    assert len(traced) == 3  # The agent's last call and its first, and one of the short ones.


def test_what_python_holds_equal_is_not_taken_for_a_repeat():
    def body(value, *more):
        made = {"type": "tool_use", "id": "a", "name": "f", "input": {"n": value}}
        answer = {"type": "tool_result", "tool_use_id": "a", "content": "ok"}
        return {"messages": [user("Go"), user("on"), assistant([made]), user([answer]), *more]}

    assert_plain([body(1), body(1.0), body(True, assistant("Done"), user("Thanks"))], "Tiny")


def test_the_size_of_a_batch_changes_nothing(monkeypatch):
    file = log(bodies(random.Random(1), 4, with_images=True))
    whole = report(file, "Tiny")
    monkeypatch.setattr(batches, "BATCH_ITEMS", 1)
    singly = report(file, "Tiny")
    assert singly.calls.equals(whole.calls) and any(column(whole, "breaks_at"))
    assert singly.misses.equals(whole.misses)

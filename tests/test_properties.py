"""Seeded properties over generated and mutated input."""

import json
import random
from contextlib import suppress

import pytest

from inspector import InspectorError, advise, count, inspect, trim
from inspector.core.conversation import Conversation
from inspector.inspection.export import to_json
from inspector.request.paste import read_paste
from tests import generate
from tests.support import HOSTED, assert_adds_up, need, noted, texts

MODELS = ["Tiny", *HOSTED]


@pytest.mark.parametrize("model", MODELS)
def test_both_wire_formats_agree_and_every_text_is_found(model):
    need(model)
    for seed in range(60):
        body = generate.conversation(random.Random(seed))
        chat, messages = inspect(body, model), inspect(generate.as_messages(body), model, wire="messages")
        assert (chat.prompt, chat.ids) == (messages.prompt, messages.ids), seed
        assert chat.total == count(body, model)
        assert not noted(chat, "untraced"), seed
        for inspection in (chat, messages):
            assert_adds_up(inspection)
            found = texts(inspection)
            for source in inspection.conversation.sources():
                if isinstance(source.value, str) and not source.optional:
                    assert found.get(source.path, "").strip() == source.value.strip(), (seed, source.path)


@pytest.mark.parametrize("model", MODELS)
def test_a_mutated_request_is_counted_or_refused(model):
    need(model)
    counted = 0
    for seed in range(250):
        rng = random.Random(seed)
        body = generate.conversation(rng)
        body = generate.mutated(rng, generate.as_messages(body) if seed % 3 == 0 else body)
        with suppress(InspectorError):
            inspection = inspect(body, model)
            assert_adds_up(inspection)
            assert json.loads(to_json(inspection))["total"] == count(body, model)
            counted += 1
    assert counted > 25


def test_a_mutated_paste_is_read_or_refused():
    wrappers = ["{}", "```json\n{}\n```", "curl https://example.invalid/v1/messages -d '{}'", "curl x -d @- <<E\n{}\nE"]
    wrappers += ["x = {}", "const x = {};", "INFO sent {}", "irm x -Body '{}'", 'curl.exe x -d "{}"', "// Note\n{}"]
    outcomes = set()
    for seed in range(3000):
        rng = random.Random(seed)
        text = rng.choice(wrappers).format(json.dumps(generate.mutated(rng, generate.conversation(rng))))
        for _ in range(rng.randint(0, 2)):
            place = rng.randrange(len(text))
            text = text[:place] + rng.choice([*"{}[]\"'\\,$\n", "", "NaN", "[" * 2000, "9" * 5000]) + text[place + 1 :]
        try:
            paste = read_paste(text)
            content = paste.read()
            if isinstance(content, Conversation) and seed % 10 == 0:
                advise(paste, "Tiny")
                trim(paste, "Tiny", 40)
            outcomes.add(paste.wire)
        except InspectorError:
            outcomes.add("refused")
    assert outcomes >= {"text", "chat", "messages", "refused"}

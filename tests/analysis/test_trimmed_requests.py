"""Whatever is trimmed, the request is one that its API takes, and it reads back with the promised total."""

import json
import random
import re
from collections import Counter, abc
from functools import cache
from itertools import pairwise
from typing import Literal, get_args, get_origin

import pytest
from typing_extensions import get_type_hints, is_typeddict

from inspector import InspectorError, count, trim
from inspector.analysis.subject import Subject
from inspector.analysis.trimming import Plan, carry_out
from inspector.analysis.units import units
from inspector.request.paste import read_paste
from tests.analysis import agents
from tests.sdks import REQUEST_TYPES, options, request_type, required_fields

SEEDS = range(15)
CHOICES = ("tool_choice", "toolChoice", "functionCallingConfig")
hints_of, required_of, options_of = cache(get_type_hints), cache(required_fields), cache(options)


def conforms(value, hint):
    return any(conforms_to_option(value, option) for option in options_of(hint))


def conforms_to_option(value, hint):
    origin = get_origin(hint)
    if is_typeddict(hint):
        hints = hints_of(hint)
        is_whole = isinstance(value, dict) and required_of(hint).keys() - {"type"} <= value.keys() <= hints.keys()
        return is_whole and all(conforms(item, hints[key]) for key, item in value.items())
    if origin is Literal:
        return value in get_args(hint)
    if origin in (list, abc.Iterable, abc.Sequence):
        return isinstance(value, list) and all(conforms(item, get_args(hint)[0]) for item in value)
    return isinstance(value, origin or hint)


def found_under(value, *keys):
    """The values of those keys, at any depth."""
    if isinstance(value, list):
        return [each for item in value for each in found_under(item, *keys)]
    items = value.items() if isinstance(value, dict) else ()
    return [each for key, item in items for each in ([item] if key in keys else found_under(item, *keys))]


def named(value, pattern=r"tool_\d"):
    return re.findall(pattern, json.dumps(value))


def assert_valid(body, wire):
    if wire in REQUEST_TYPES:
        assert conforms(body | ({"max_tokens": 1} if wire == "messages" else {}), request_type(wire))
    assert [] not in found_under(body, "tools", "functionDeclarations", "tool_calls", "content", "parts")
    tools, choices = named(found_under(body, "tools")), found_under(body, *CHOICES)
    assert set(named(choices)) <= set(tools)
    assert tools or not (choices or body.keys() & {"parallel_tool_calls", "toolConfig"})
    turns = body.get("messages") or body.get("contents") or body["input"]
    assert set(Counter(named(turns, r'"(call_\d[\d_]*)"')).values()) <= {2}, "each call has its result"
    if wire == "responses":
        for item, after in pairwise([*turns, {}]):
            is_reply = after.get("role") == "assistant" or after.get("type", "").endswith("_call")
            assert item.get("type") != "reasoning" or is_reply
    if wire in ("messages", "gemini", "converse"):
        for turn, after in pairwise([*turns, {}]):
            ids = named(turn, r'"(call_\d[\d_]*)"')
            assert turn["role"] == "user" or set(ids) <= set(named(after, r'"(call_\d[\d_]*)"'))
    if wire == "gemini":
        for before, turn in pairwise([{}, *turns]):
            assert before.get("role") == "user" or not found_under(turn, "functionCall")
    if wire == "converse":
        assert [turn["role"] for turn in turns] == (["user", "assistant"] * len(turns))[: len(turns)]
        assert tools or not found_under(turns, "toolUse")


def assert_keeps_its_promise(trimmed, wire):
    assert_valid(trimmed.request, wire)
    assert count(read_paste(json.dumps(trimmed.request)), trimmed.inspection.model) == trimmed.total


@pytest.mark.parametrize("wire", agents.SPELLINGS)
def test_any_parts_can_be_left_out(wire, many_renders):
    made = 0
    for seed in SEEDS:
        rng = random.Random(seed)
        assert_valid(body := agents.SPELLINGS[wire](agents.chat(rng)), wire)
        subject = Subject.of(body, "Tiny", None, None, None)
        assert subject.whole.reading.wire == wire or wire == "ollama"
        removed = [unit for unit in units(subject.conversation) if rng.random() < 0.4]
        try:
            trimmed = carry_out(subject, Plan([], removed), None)
        except InspectorError as error:
            assert re.match("No messages are left|Bedrock refuses|Gemini refuses", str(error))
        else:
            assert_keeps_its_promise(trimmed, wire)
            made += 1
    assert made > len(SEEDS) / 3


@pytest.mark.parametrize("wire", agents.SPELLINGS)
def test_any_budget_is_met_or_only_what_must_stay_is_left(wire, many_renders):
    for seed in SEEDS:
        rng = random.Random(seed)
        body = agents.SPELLINGS[wire](chat := agents.chat(rng))
        written, budget = json.dumps(body), rng.randrange(count(body, "Tiny"))
        trimmed = trim(body, "Tiny", budget)
        assert_keeps_its_promise(trimmed, wire)
        assert json.dumps(body) == written and trimmed.over == max(0, trimmed.total - budget)
        pinned = {"The rules", named(chat, r"Question \d")[-1], *named(found_under(body, *CHOICES))}
        left = set(named(trimmed.request, r"The rules|Question \d|Answer \d|tool_\d"))
        assert left == pinned if trimmed.over else left >= pinned

"""Lessons that set a few examples side by side."""

import json
from typing import Any

import streamlit as st
import yaml

from inspector.core.display import several
from inspector.core.errors import InputError
from inspector.core.json_values import check, expect, parse_json
from inspector.counting import encode
from inspector.inspection.result import Inspection, explain
from inspector.models.model import Model
from inspector.request.recognise import Value, read
from inspector.ui.components import markup, widgets
from inspector.ui.components.payload import Look
from inspector.ui.visitor import state
from inspector.ui.visitor.drafts import draft_of

MAX_EXAMPLES = 12


def inspected(slot: str, value: Value, model: Model) -> Inspection:
    return state.remember(f"lesson {slot}", (repr(value), model), lambda: explain(encode(read(value), model)))


def edited(key: str, example: str, label: str) -> str:
    lines = min(len(example.splitlines()) + 1, 6)
    return widgets.editor(draft_of(key, example), label, f"calc({lines} * 1.5em + 1.4rem)")


def line_by_line(model: Model, key: str, example: str, detailed: bool = True) -> None:
    lines = [line for line in edited(key, example, "One example on each line").split("\n") if line]
    with st.container(key="result-lines"):
        for place, line in enumerate(lines[:MAX_EXAMPLES]):
            result = inspected(str(place), line, model)
            tokens, facts = st.columns((78, 22))
            with tokens:
                widgets.token_view(result, f"{key}-{place}", Look("9rem", "line", ids=detailed, spaces=detailed))
            with facts:
                sizes = f"{several(len(line), 'character')}, {several(len(line.encode()), 'byte')}"
                markup.figure(several(result.total, "token"), sizes)
        if len(lines) > MAX_EXAMPLES:
            markup.caption(f"Only the first {MAX_EXAMPLES} lines are shown. The Inspect page takes any amount.")


def json_and_yaml(model: Model, key: str, example: str) -> None:
    check(data := parse_json(edited(key, example, "Any JSON")), "JSON")
    forms = {
        "Indented JSON": json.dumps(data, indent=2, ensure_ascii=False),
        "Compact JSON": json.dumps(data, separators=(",", ":"), ensure_ascii=False),
        "YAML": yaml.safe_dump(data, sort_keys=False, allow_unicode=True),
    }
    results = {name: inspected(name, text, model) for name, text in forms.items()}
    with st.container(key="result-forms"):
        markup.bars([(name, result.total, False) for name, result in results.items()])
        for place, (column, result) in enumerate(zip(st.columns(len(forms)), results.values(), strict=True)):
            with column:
                widgets.token_view(result, f"{key}-{place}", Look("26rem", "line"))


def control_tokens(model: Model, key: str, example: str) -> None:
    vocabulary = model.vocabulary
    used = inspected("greeting", _chat("Hello"), model).ids if model.format else [*vocabulary.added]
    control = next((vocabulary.added[id] for id in reversed(used) if vocabulary.is_control[id]), "")
    # The example holds one of the model's own tokens, so each model has its own draft.
    text = edited(f"{key}-{abs(hash(control))}", example.format(control=control), "A user's message")
    result = inspected("control", _chat(text) if model.format else text, model)
    with st.container(key="result-control"):
        widgets.token_view(result, key, Look("18rem", "line", ids=True))
        markup.notes(result.notes)


def tools(model: Model, key: str, example: str) -> None:
    functions = expect(parse_json(edited(key, example, "An array of functions")), "The example", list)
    if len(functions) > MAX_EXAMPLES:
        raise InputError(f"This lesson takes up to {MAX_EXAMPLES} tools. The Inspect page takes any number.")
    offered = [{"type": "function", "function": function} for function in functions]
    results = [inspected(f"tools {n}", _chat("Hello") | {"tools": offered[:n]}, model) for n in range(len(offered) + 1)]
    with st.container(key="result-tools"):
        labels = (f"“Hello” with {several(n, 'tool')}" for n in range(len(results)))
        markup.bars([(label, result.total, False) for label, result in zip(labels, results, strict=True)])
        with st.container():
            markup.notes(results[-1].notes)
        with st.container(key="linked"):
            widgets.token_view(results[-1], key, Look("34rem"))


def _chat(text: str) -> dict[str, Any]:
    return {"messages": [{"role": "user", "content": text}]}

"""Lessons that set a few examples side by side."""

import json
import re
import weakref
from typing import Any

import streamlit as st
import yaml

from inspector.core.conversation import Conversation
from inspector.core.display import several
from inspector.core.errors import InputError
from inspector.core.json_values import check, parse_json
from inspector.inspection.result import Inspection, explain
from inspector.models.model import Model
from inspector.request.paste import read_paste
from inspector.request.recognise import Value, read
from inspector.teaching import findings
from inspector.ui.components import markup, widgets
from inspector.ui.components.payload import Look
from inspector.ui.visitor import state

MAX_EXAMPLES = 12


def inspected(slot: str, value: Value, model: Model) -> Inspection:
    key = repr(value), weakref.ref(model)
    return state.remember(f"lesson {slot}", key, lambda: explain(read(value, None, model.entry.rules), model))


def edited(key: str, example: str, label: str) -> str:
    lines = min(len(example.splitlines()) + 1, 6)
    return widgets.editor(state.draft_of(key, example), label, f"calc({lines} * 1.5 * var(--ti-code-size) + 1.6rem)")


def line_by_line(model: Model, key: str, example: str) -> None:
    name = key.removeprefix("lesson-")
    lines = [line for line in re.split(r"\r\n?|\n", edited(key, example, "One example on each line")) if line]
    results = [inspected(str(place), line, model) for place, line in enumerate(lines[:MAX_EXAMPLES])]
    is_detailed = name != "languages"
    with st.container(key="result-lines"):
        markup.finding(findings.BY_LESSON[name](model, results))
        for place, result in enumerate(results):
            tokens, facts = st.columns((78, 22))
            with tokens:
                widgets.token_view(result, f"{key}-{place}", Look("9rem", "line", ids=is_detailed, spaces=is_detailed))
            with facts:
                _facts(result)
        if len(lines) > MAX_EXAMPLES:
            markup.caption(f"Only the first {MAX_EXAMPLES} lines are shown. The Inspect page takes any amount.")


def _facts(line: Inspection) -> None:
    tokens = several(line.total, "token")
    if findings.is_lossy(line):
        markup.figure("⚠ Not spelled", f"The vocabulary lacks part of it, and its {tokens} lose that")
    else:
        markup.figure(tokens, f"{several(len(line.prompt), 'character')}, {several(len(line.prompt.encode()), 'byte')}")


def json_and_yaml(model: Model, key: str, example: str) -> None:
    check(data := parse_json(edited(key, example, "Any JSON")), "JSON")
    forms = {
        "Indented JSON": json.dumps(data, indent=2, ensure_ascii=False),
        "Compact JSON": json.dumps(data, separators=(",", ":"), ensure_ascii=False),
        "YAML": yaml.safe_dump(data, sort_keys=False, allow_unicode=True),
    }
    results = {name: inspected(name, text, model) for name, text in forms.items()}
    with st.container(key="result-forms"):
        markup.bars([(name, result.total, findings.is_lossy(result)) for name, result in results.items()])
        with st.container():
            if any(map(findings.is_lossy, results.values())):
                markup.finding(
                    "This vocabulary cannot spell all of the forms marked ⚠, so their counts do not compare."
                )
        for place, (column, result) in enumerate(zip(st.columns(len(forms)), results.values(), strict=True)):
            with column:
                widgets.token_view(result, f"{key}-{place}", Look("26rem", "line"))


def control_tokens(model: Model, key: str, example: str) -> None:
    turns = [{"role": role, "content": "Hello"} for role in ("user", "assistant", "user")]
    control = findings.end_of_turn(model, inspected("dialogue", turns, model) if model.format else None)
    text = edited(key, example.format(control=control), "A user's message")
    result = inspected("control", _chat(text) if model.format else text, model)
    with st.container(key="result-control"):
        markup.finding(findings.control(model, result))
        widgets.token_view(result, key, Look("18rem", "line", ids=True))


def tools(model: Model, key: str, example: str) -> None:
    listed = read_paste(edited(key, example, "Tools, in any format"), "tools").read()
    offered = [tool.definition for tool in listed.tools] if isinstance(listed, Conversation) else []
    if len(offered) > MAX_EXAMPLES:
        raise InputError(f"This lesson takes up to {MAX_EXAMPLES} tools. The Inspect page takes any number.")
    results = [inspected(f"tools {n}", _chat("Hello") | {"tools": offered[:n]}, model) for n in range(len(offered) + 1)]
    with st.container(key="result-tools"):
        markup.finding(findings.tools(results))
        labels = (f"“Hello” with {several(n, 'tool')}" for n in range(len(results)))
        markup.bars(
            [(label, result.total, findings.is_lossy(result)) for label, result in zip(labels, results, strict=True)]
        )
        with st.container():
            markup.notes([*listed.notes, *results[-1].notes])
        with st.container(key="linked"):
            widgets.token_view(results[-1], key, Look("34rem"))


def _chat(text: str) -> dict[str, Any]:
    return {"messages": [{"role": "user", "content": text}]}

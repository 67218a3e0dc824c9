"""Which code of a template wrote each token. Its literals are traced, as a request's values are."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from jinja2 import Environment, TemplateError

from inspector.core.errors import InputError
from inspector.core.tracing import labelled, spans_of
from inspector.formats.jinja.format import JinjaFormat
from inspector.inspection.result import Inspection

_JINJA = Environment(trim_blocks=True, lstrip_blocks=True)
_LITERALS = "traced_literals"
Range = tuple[int, int]


class _Literal(NamedTuple):
    start: int
    source: str
    value: str


def code_of_tokens(chat_format: JinjaFormat, inspection: Inspection) -> dict[int, Range]:
    """By token, a range of the default template in UTF-16, as an editor counts, if a literal wrote it."""
    source = chat_format.templates.get("default", "")
    literals, spans = _traced(chat_format, source, inspection)
    prompt, data = inspection.prompt, inspection.prompt.encode()
    starts = [start for start, _, _ in spans]
    found = {}
    for token, (low, high) in enumerate(zip(*inspection.boundaries[:2], strict=True)):
        first, last = (len(data[:offset].decode(errors="ignore")) for offset in (low, high))
        if (index := bisect_right(starts, first) - 1) >= 0 and first < spans[index][1]:
            start, end, literal = spans[index]
            text = prompt[first : min(last, end)]
            place = _within(literals[literal], text, prompt.count(text, start, first))
            found[token] = _in_utf16(source, place[0]), _in_utf16(source, place[1])
    return found


def _traced(
    chat_format: JinjaFormat, source: str, inspection: Inspection
) -> tuple[list[_Literal], list[tuple[int, int, int]]]:
    """The literals, and the spans that each wrote. They are believed only if they give the very same prompt."""
    with suppress(InputError, TemplateError, ValueError):
        literals: list[_Literal] = []
        rewritten = "".join(_with_variables(source, chat_format.special_tokens, literals))
        values: dict[str, Any] = {_LITERALS: [labelled(each.value, (_LITERALS, n)) for n, each in enumerate(literals)]}
        tracer = type(chat_format)({"default": rewritten}, chat_format.special_tokens | values)
        if inspection.conversation:
            prompt = tracer.render(inspection.conversation.traced(), inspection.arguments).text
            if prompt == inspection.prompt:
                return literals, [
                    (start, end, label[1]) for start, end, label in spans_of(prompt) if label[0] == _LITERALS
                ]
    return [], []


def _with_variables(source: str, named_tokens: dict[str, str], literals: list[_Literal]) -> Iterator[str]:
    """The source, with a variable in the place of each text, string and named token. Those go into `literals`."""
    position, previous = 0, ""
    for _, kind, text in _JINJA.lex(source):
        start = source.index(text, position)
        position = start + len(text)
        variable = f"{_LITERALS}[{len(literals)}]"
        if kind == "data" and text:
            literals.append(_Literal(start, text, text))
            yield "{{ " + variable + " }}"
        elif kind == "string":
            literals.append(_Literal(start, text, str(_JINJA.compile_expression(text)())))
            yield f"~ {variable}" if previous == "string" else variable
        elif kind == "name" and text in named_tokens and previous not in (".", "set"):
            literals.append(_Literal(start, text, named_tokens[text]))
            yield variable
        elif not kind.startswith("raw"):
            yield text
        if kind != "whitespace":
            previous = kind if kind == "string" else text


def _within(literal: _Literal, text: str, earlier: int) -> Range:
    """Where the literal spells `text`, after `earlier` like it. Failing that, all of the literal."""
    for spelling in (text, text.replace("\n", "\\n")):
        pieces = literal.source.split(spelling) if spelling else []
        if len(pieces) > earlier + 1:
            start = literal.start + len(spelling.join(pieces[: earlier + 1]))
            return start, start + len(spelling)
    return literal.start, literal.start + len(literal.source)


def _in_utf16(text: str, index: int) -> int:
    return len(text[:index].encode("utf-16-le", "surrogatepass")) // 2

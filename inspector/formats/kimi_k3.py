"""Kimi K3's format. It is encoded piece by piece, so where the pieces are cut is part of the format."""

import json
from collections.abc import Iterator
from itertools import groupby, takewhile

from inspector.core.conversation import Call, Conversation, Json, Message, Tool, response_schema
from inspector.core.display import printable
from inspector.core.errors import FormatError, InputError
from inspector.core.json_values import parse_json
from inspector.core.prompt import ChatFormat, Control, Prompt
from inspector.core.tracing import concat, derived, joined

OPEN, CLOSE, SEP, END = map(Control, ("<|open|>", "<|close|>", "<|sep|>", "<|end_of_msg|>"))

TOOLS = "# Tools\nHere are the available tools, described in JSONSchema.\n\n"
LATER_TOOLS = (
    "## New Tools Available\nThe system dynamically extends the toolset via lazy-loading.\n"
    "You have access to all existing and extended tools.\nHere are the specs for the extended tools.\n\n"
)
EFFORT = (
    "`thinking_effort` guides on how much to think in your thinking channel (not including the response channel), "
    "supported values include `low`, `medium`, `high`, and `max`.\nNow the system is invoked with `thinking_effort={}`."
)
TOOL_CHOICES = {
    "required": "The system is invoked with `tool_choice=required`.\nYou MUST call tools in the next message.",
    "none": "The system is invoked with `tool_choice=none`.\nYou MUST NOT call any tools in the next message.",
}
RESPONSE_FORMAT = (
    "The system is invoked with `response_format={}`.\n"
    "Your response must be raw JSON data without markdown code blocks (```json) or any additional formatting."
)

# bool comes before int, which it is a kind of.
_TYPES = {str: "string", bool: "boolean", int: "number", float: "number", dict: "object", list: "array"}
_spaced_json = json.JSONEncoder(ensure_ascii=False).encode
_sorted_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), sort_keys=True).encode

Pieces = list[str]
_CUT = Control("")  # Where a prefill ends.


class KimiK3(ChatFormat):
    unbilled_opener = 3
    controls = (OPEN, CLOSE, SEP, END)

    def render(self, conversation: Conversation, arguments: Json) -> Prompt:
        thinking = bool(arguments.get("thinking", True))
        pieces = _declare(TOOLS, conversation.tools) if conversation.tools else []
        if thinking:
            effort = arguments.get("thinking_effort", arguments.get("reasoning_effort", "max"))
            if effort not in ("low", "high", "max", None):
                raise FormatError(f"reasoning_effort: Kimi K3 takes none, low, high or max, not `{printable(effort)}`")
            pieces += _notice("thinking-effort", EFFORT.format(effort)) if effort else []
        pieces += _turns(conversation.messages, thinking)
        if conversation.messages[-1].prefix:
            return _prompt([*takewhile(lambda piece: piece is not _CUT, pieces)], conversation)
        if choice := TOOL_CHOICES.get(str(arguments.get("tool_choice"))):
            pieces += _notice("tool-choice", choice)
        shape = conversation.response_format or {}
        if (kind := shape.get("type")) in ("json_object", "json_schema"):
            text = RESPONSE_FORMAT.format(kind)
            if kind == "json_schema":
                schema = response_schema(shape)
                text += "\nThe JSON data must match the following schema:\n"
                text += _fenced(derived(_sorted_json(schema), schema))
            pieces += _notice("response-format", text)
        if conversation.opens_reply:
            pieces += _open("message", role="assistant") + _open("think" if thinking else "response")
        return _prompt(pieces, conversation)


def _prompt(pieces: Pieces, conversation: Conversation) -> Prompt:
    return Prompt(concat(pieces) if conversation.is_traced else "".join(pieces), pieces=pieces)


def _texts(message: Message) -> Pieces:
    texts = [part.text for part in message.parts]
    return [*texts, _CUT] if message.prefix else texts


def _open(tag: str, /, **attributes: str) -> Pieces:
    pieces = [OPEN, tag]
    for name, value in attributes.items():
        pieces += (" " + name, '="', value.replace("&", "&amp;").replace('"', "&quot;"), '"')
    pieces.append(SEP)
    return pieces


def _element(tag: str, body: Pieces, /, **attributes: str) -> Pieces:
    return [*_open(tag, **attributes), *body, CLOSE, tag, SEP]


def _message(body: Pieces, /, **attributes: str) -> Pieces:
    return [*_element("message", body, **attributes), END]


def _notice(kind: str, text: str) -> Pieces:
    return _message([text], role="system", type=kind)


def _fenced(code: str) -> str:
    return "```json\n" + code + "\n```"


def _declare(heading: str, tools: list[Tool]) -> Pieces:
    definitions = joined(",", [derived(_sorted_json(tool.definition), tool.definition) for tool in tools])
    return _notice("tool-declare", heading + _fenced("[" + definitions + "]"))


def _turns(messages: list[Message], thinking: bool) -> Iterator[str]:
    calls: list[Call] = []
    positions: dict[str | None, int] = {}  # Of the first call with each id.
    answered = 0
    for are_results, run in groupby(messages, lambda message: message.role == "tool"):
        if are_results:
            for result, name in _named_results([*run], calls, positions, answered):
                answered += 1
                yield from _message(_texts(result), role="tool", tool=name, index=str(answered))
            continue
        for message in run:
            if message.role == "system" and message.tools:
                yield from _declare(LATER_TOOLS, message.tools)
                continue
            body = _texts(message)
            if message.role == "assistant":
                calls, answered = message.calls, 0
                positions = {call.id: position for position, call in reversed([*enumerate(calls)])}
                body = _reply(message, body, thinking)
            named = {"name": message.name.text} if message.name and message.name.text else {}
            yield from _message(body, role=message.role, **named)


def _named_results(
    results: list[Message], calls: list[Call], positions: dict[str | None, int], answered: int
) -> Iterator[tuple[Message, str]]:
    """Results with their tools' names: in call order if every id matches a call, and otherwise as they came."""
    matched = [positions.get(result.call_id.text, -1) if result.call_id else -1 for result in results]
    if -1 not in matched:
        for position, index in sorted(zip(matched, range(len(results)), strict=True)):
            yield results[index], calls[position].name
        return
    for position, result in enumerate(results, answered):
        if result.name:
            yield result, result.name.text
        elif result.answers_unseen:
            yield result, ""  # Its tool's name is not in the request.
        elif position < len(calls):
            yield result, calls[position].name
        else:
            raise FormatError(f"{result.path}: Kimi K3 needs a tool result to have a `name`, or a call before it")


def _reply(message: Message, content: Pieces, thinking: bool) -> Pieces:
    reasoning = [message.thought] if message.reasoning and message.thought.strip() else []
    pieces = (_element("think", reasoning) if thinking else []) + _element("response", content)
    calls = [
        piece
        for index, call in enumerate(message.calls, 1)
        for piece in _element("call", _arguments(call), tool=call.name, index=str(index))
    ]
    return pieces + _element("tools", calls) if calls else pieces


def _arguments(call: Call) -> Pieces:
    if call.arguments is None and call.raw and call.raw.strip():
        try:
            parse_json(call.raw)
        except InputError:
            return _element("json", [call.raw], type="object")
        raise FormatError(f"{call.path}: Kimi K3 needs a call's arguments to be a JSON object")
    pieces = []
    for key, value in (call.arguments or {}).items():
        kind = next((name for python_type, name in _TYPES.items() if isinstance(value, python_type)), "null")
        text = value if kind == "string" else derived(_spaced_json(value), value)
        pieces += _element("argument", [text], key=key, type=kind)
    return pieces

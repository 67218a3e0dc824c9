"""Whether something is a request, or only shares a key with one."""

import re
from typing import Any

from inspector.core.conversation import Json
from inspector.request.leftovers import SETTINGS
from inspector.request.wires import WIRES

SNIFFED = 200_000  # Characters. A request shows itself before this, so a long text is never searched whole.

_QUOTE = r"""\\*+["'“”`]*+"""  # Escaped too, and doubled.
_IS = rf"{_QUOTE}\s*+[:=]\s*+"
_ROLE = re.compile(rf"""role{_IS}\\*+["'“`][\\"]*+(?:system|developer|user|assistant|model|tool)\b""")
_TOOL = re.compile(rf"input(?:S|_s)chema{_IS}\{{")
_MODEL = re.compile(rf"model(?:Id)?{_QUOTE}\s*+[:=,]")
_TURNS = re.compile(rf"(?:messages|input|instructions|contents|prompt|text){_QUOTE}\s*+[:=,}}]")
_BROKEN_TURNS = re.compile(rf"""\W*+(?:messages|contents){_IS}\[\s*+(?:[\[\]}}]|\Z)""")
_RESPONSES_FIELDS = {"model", "instructions", "tools", "previous_response_id"}


def first_turn_or_tool(text: str) -> int | None:
    """Where `text` first spells out a message's role or a tool's schema, in any language."""
    places = [match.start() for pattern in (_ROLE, _TOOL) if (match := pattern.search(text, 0, SNIFFED))]
    return min(places, default=None)


def may_hold_request(text: str) -> bool:
    """Cheap, and only a reason to parse."""
    names_model = _MODEL.search(text, 0, SNIFFED) and _TURNS.search(text, 0, SNIFFED)
    return bool(names_model or first_turn_or_tool(text) is not None or _BROKEN_TURNS.match(text))


def is_request(value: Any) -> bool:
    if isinstance(value, list):
        return any(is_message(item) or _is_other_turn(item) for item in value[:200])
    if not isinstance(value, dict):
        return False
    if "messages" in value:
        return _holds_turns(value, "messages")
    if "contents" in value:
        return _holds_turns(value, "contents")
    if "input" in value:
        return bool(value.keys() & _RESPONSES_FIELDS) or (
            isinstance(value["input"], list) and is_request(value["input"])
        )
    if WIRES["prompt"].holds(value):
        return "model" in value or value.keys() <= {"prompt", "system", *SETTINGS}
    if WIRES["text"].holds(value):
        return value.keys() == {"text"} or ("model" in value and value.keys() <= {"text", *SETTINGS})
    return WIRES["tools"].holds(value) and not value.keys() & {"name", "version", "description"}


def is_message(value: Any) -> bool:
    return isinstance(value, dict) and "role" in value and bool(value.keys() & {"content", "tool_calls", "parts"})


def _is_other_turn(item: Any) -> bool:
    """A tool, or an item of Responses, which has no role."""
    if not isinstance(item, dict):
        return False
    return WIRES["tools"].claims(item) or (WIRES["responses"].claims(item) and "call_id" in item)


def _holds_turns(body: Json, key: str) -> bool:
    """Turns that are malformed make a broken request, if something else shows that it is one."""
    turns = body[key]
    items = turns if isinstance(turns, list) else [turns]
    if any(isinstance(item, dict) and item.keys() & {"role", "parts"} for item in items):
        return True
    return bool(body.keys() & {"model", "modelId", "system", "tools"}) or (turns == [] and len(body) == 1)

"""What people paste or upload: text, a body, a bare array, a curl command, or any of those in a Markdown fence."""

import json
import re
from dataclasses import dataclass
from typing import Any

from inspector.core.errors import InputError, TooLargeError
from inspector.core.json_values import broken_json, parse_prefix
from inspector.core.limits import MAX_BODY_BYTES
from inspector.request.curl import read_curl
from inspector.request.recognise import Input, as_body, recognise
from inspector.request.wires import WIRES

_FENCE = re.compile(r"^[ \t]*(?:```+|~~~+)[\w+ -]*$", re.MULTILINE)
_BLANK = re.compile(r"[\s\ufeff]*")
_COMMENTS = re.compile(r"(?:(?://|#).*+\s*+|/\*(?s:.*?)\*/\s*+)*+")
_BETWEEN_VALUES = re.compile(r"[\s,;]*")
_JSON_START = re.compile(r"""\{\s*(?:["'“/]|\w+\s*:)|\[\s*[{/]|"(?:model|messages)"\s*:""")
_REQUEST_KEY = re.compile(r"""["'“{,\s](?:messages["'”]?\s*:|role["'”]?\s*:\s*["'“](?:system|developer|user|assis))""")
_MODEL_KEY = re.compile(r'"model"\s*:')
_INPUT_KEY = re.compile(r'"(?:input|instructions|text)"\s*:')


@dataclass(frozen=True, eq=False)
class Paste:
    """It equals only itself: bodies that differ in key order, or in 1 and 1.0, are equal to Python."""

    value: Input
    wire: str
    model: str | None = None  # The body's own.


def read_paste(text: str, read_as: str = "auto") -> Paste:
    """Recognise a request, or take the text exactly as it is."""
    check_size(len(text) if text.isascii() else len(text.encode(errors="replace")))
    if read_as == "text":
        return Paste(text, "text")
    # JSON holds no raw line end in a string, so this changes no request.
    source, endpoint = _unfenced(text.replace("\r\n", "\n").replace("\r", "\n")), None
    if curl := read_curl(source):
        source = "\n".join(curl.bodies)
        endpoint = next((name for name, wire in WIRES.items() if wire.url and wire.url in curl.url), None)
    start = _skip(_BLANK, source, 0)
    if read_as == "auto" and not curl and not _JSON_START.match(source, _skip(_COMMENTS, source, start)):
        return Paste(text, "text")
    try:
        value = _one_value(source, start)
    except json.JSONDecodeError as error:
        if read_as == "auto" and not _plainly_a_request(source):
            return Paste(text, "text")
        place = " (in the body of the curl command)" if curl else ""
        raise InputError(f"{broken_json(error)}{place}. Mend it, or read it as text.") from None
    if read_as == "auto" and not _is_request(value):
        return Paste(text, "text")
    if isinstance(value, str):
        raise InputError("A request must be a JSON object, or an array of messages")
    body = as_body(value)
    wire = (endpoint or recognise(body)) if read_as == "auto" or read_as == "request" else read_as
    return Paste(value, wire, body["model"] if isinstance(body.get("model"), str) else None)


def check_size(size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise TooLargeError(f"The input is over the limit of {MAX_BODY_BYTES // 2**20} MiB")


def _unfenced(text: str) -> str:
    """Blank out the fences around a paste, so that lines and columns stay as the user sees them."""
    fenced = text.startswith(("```", "~~~"), _skip(_BLANK, text, 0))
    return _FENCE.sub("", text.lstrip("\ufeff")) if fenced else text


def _one_value(source: str, start: int) -> Any:
    value, end = parse_prefix(source, start)
    rest = _skip(_BETWEEN_VALUES, source, end)
    more = rest < len(source)
    if more and _is_message(value):
        raise InputError("These are loose messages. Put them in one JSON array to count them as a conversation.")
    several = more and source[rest] in "{[" and (_is_request(value) or _is_batch([value]))
    if several or _is_batch(value.get("requests") if isinstance(value, dict) else value):
        raise InputError("The input holds several requests. Count one at a time, or read it as text.")
    if more:
        raise json.JSONDecodeError("Extra data after the request", source, rest)
    return value["body"] if isinstance(value, dict) and _is_request(value.get("body")) else value


def _skip(pattern: re.Pattern[str], text: str, start: int) -> int:
    return match.end() if (match := pattern.match(text, start)) else start


def _plainly_a_request(source: str) -> bool:
    return bool(_REQUEST_KEY.search(source) or (_MODEL_KEY.search(source) and _INPUT_KEY.search(source)))


def _is_request(value: Any) -> bool:
    if isinstance(value, list):
        return any(map(_is_message, value))
    if not isinstance(value, dict):
        return False
    is_responses = "input" in value and (
        bool(value.keys() & {"model", "instructions", "tools", "previous_response_id"})
        or (isinstance(value["input"], list) and _is_request(value["input"]))
    )
    return "messages" in value or is_responses or isinstance(value.get("text"), str)


def _is_message(value: Any) -> bool:
    return isinstance(value, dict) and "role" in value and ("content" in value or "tool_calls" in value)


def _is_batch(value: Any) -> bool:
    """A list of chat requests, bare or wrapped as the batch APIs wrap them."""
    if not (isinstance(value, list) and value and isinstance(value[0], dict)):
        return False
    first = value[0].get("body") or value[0].get("params") or value[0]
    return isinstance(first, dict) and ("messages" in first or ("model" in first and _is_request(first)))

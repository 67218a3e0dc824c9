"""A request inside another value: a batch's row, an HTTP client's options, or a string of JSON."""

from contextlib import suppress
from typing import Any

from inspector.core.errors import InputError, TooLargeError
from inspector.core.json_values import parse_json
from inspector.core.limits import MAX_BODY_BYTES, MAX_NESTING
from inspector.request.leftovers import SETTINGS
from inspector.request.logs import ENVELOPE_KEYS, refuse_log
from inspector.request.signs import is_request
from inspector.request.usage import billed_in
from inspector.request.wrappings.found import Found, Unknown

_MAX_ENVELOPES = 4
_MAX_VALUES = 2_000_000  # A variable can be used many times over, so short code can stand for a huge value.
_MERGED = ("extra_body", "extra_json")  # The SDKs send these at the top of the body.


def request_in(value: Any, depth: int = 0) -> Found | None:
    if depth > _MAX_ENVELOPES:
        return None
    if isinstance(value, str):
        with suppress(InputError):
            inner = parse_json(value) if value.lstrip().startswith(("{", "[", '"')) else None
            found = request_in(inner, depth + 1)
            return found and found.within("a JSON string")
        return None
    if is_request(value):
        return Found(_with_extras(value, value))
    refuse_log(value)
    for key in ENVELOPE_KEYS if isinstance(value, dict) else ():
        if (found := request_in(value.get(key), depth + 1)) and not _is_only_text(found.value):
            url = value["url"] if isinstance(value.get("url"), str) else ""
            billed = found.billed or billed_in(value)
            return found._replace(value=_with_extras(found.value, value), billed=billed).within(
                f"the field `{key}`", url
            )
    return None


def _is_only_text(value: Any) -> bool:
    return isinstance(value, dict) and value.keys() == {"text"}


def _with_extras(body: Any, options: Any) -> Any:
    if not (isinstance(body, dict) and options.keys() & _MERGED):
        return body
    merged = {key: value for key, value in body.items() if key not in _MERGED}
    for key in _MERGED:
        extra = options.get(key) or {}
        merged |= extra if isinstance(extra, dict) else {key: extra}
    return merged


def known(body: Any) -> Any:
    """`body`, less the settings whose values are unknown. Any other unknown value is an error that names it."""
    if isinstance(body, dict):
        ignorable = SETTINGS - {"thinking", "reasoning", "reasoning_effort", "think", "tool_choice"}
        body = {key: value for key, value in body.items() if not (key in ignorable and _first_unknown(value))}
    if unknown := _first_unknown(body):
        raise unknown.error()
    return body


def _first_unknown(value: Any) -> Unknown | None:
    waiting, size = [(value, 0)], 0
    for _ in range(_MAX_VALUES):
        if not waiting:
            return None
        value, depth = waiting.pop()
        if isinstance(value, Unknown):
            return value
        if isinstance(value, str):
            size += len(value)
        elif isinstance(value, dict | list) and depth <= MAX_NESTING:
            waiting += [(item, depth + 1) for item in reversed([*value.values()] if isinstance(value, dict) else value)]
        if size > MAX_BODY_BYTES:
            break
    raise TooLargeError("With its variables written out, the request is over the limit of 32 MiB")

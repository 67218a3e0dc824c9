"""A request, cut out of the record that holds it."""

from typing import Any

from inspector.core.conversation import Json
from inspector.core.display import printable
from inspector.request.leftovers import SETTINGS, holds_text
from inspector.request.recognise import as_body
from inspector.request.wires import WIRES

# Only what can change a count is kept, so that no header or key goes further, whatever it is called.
COUNTED = {field for wire in WIRES.values() for field in wire.fields} - {"id", "trigger", "messageId"} | {
    *("model", "modelId", "tool_choice", "function_call", "continue_final_message", "add_generation_prompt", "raw"),
    *("thinking", "think", "enable_thinking", "reasoning", "reasoning_effort", "options", "keep_alive"),
}
_OF_THE_LOG = SETTINGS | {"id", "request_id", "custom_id", "response", "usage", "timestamp", "time", "created_at"}
_CREDENTIALS = ("headers", "authorization", "httpOptions", "http_options")


def request_only(value: Json | list[Any]) -> tuple[Json, tuple[str, ...]]:
    """The body, and a remark for each other field that holds text."""
    body, remarks = {}, []
    for key, field in as_body(value).items():
        if key in COUNTED:
            body[key] = field
        elif key not in _OF_THE_LOG and holds_text(field):
            remarks.append(f"the field `{printable(key)}` is not counted")
    if "config" in body:
        body["config"] = _without_credentials(body["config"])
    if isinstance(body.get("tools"), list):
        body["tools"] = [_without_credentials(tool) for tool in body["tools"]]
    return body, tuple(remarks)


def _without_credentials(fields: Any) -> Any:
    """A remote MCP server's are in its tool, and those of Gemini's SDKs are in `config`."""
    if not isinstance(fields, dict) or fields.keys().isdisjoint(_CREDENTIALS):
        return fields
    return {key: value for key, value in fields.items() if key not in _CREDENTIALS}


def turns_key(body: Json) -> str | None:
    """The field that holds the array of turns."""
    for key in ("messages", "input", "contents"):
        if isinstance(body.get(key), list):
            return key
    return None

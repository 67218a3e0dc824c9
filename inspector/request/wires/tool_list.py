"""Tools with no conversation: a reply to MCP's `tools/list`, or an array in any spelling."""

from typing import Any

from inspector.core.conversation import GREETING, Conversation, Json
from inspector.core.errors import InputError
from inspector.core.paths import ROOT, JsonPath
from inspector.request.leftovers import SETTINGS
from inspector.request.reader import WireFormat
from inspector.request.tools import DECLARATION_KEYS, SCHEMA_KEYS

_HOLDERS = ("result", "toolConfig")
_OF_THE_PROTOCOL = SETTINGS | {"jsonrpc", "id", "nextCursor", "_meta", "resultType", "cacheScope"}


class ToolList(WireFormat):
    name, title, turns, fields = "tools", "Tool list", "tools", ("tools", "functions")
    marks, borrows = frozenset({"tool.inputSchema"}), frozenset()

    @classmethod
    def holds(cls, body: Json) -> bool:
        holder, _ = _holder(body)
        return any(isinstance(holder.get(key), list) and any(map(_is_tool, holder[key])) for key in cls.fields)

    @classmethod
    def claims(cls, item: Json) -> bool:
        return _is_tool(item)

    def content(self, body: Json) -> Conversation:
        holder, path = _holder(body)
        for key in self.fields:
            self.read_tools(holder, key, path)
        self.leftovers.besides(holder, path, *self.fields, harmless=_OF_THE_PROTOCOL)
        if holder is not body:
            self.leftovers.besides(body, ROOT, path, harmless=_OF_THE_PROTOCOL)
        conversation = self.conversation
        if not conversation.tools:
            raise InputError("No tools are left to count: a tool needs a name and a schema")
        conversation.messages, conversation.is_tool_list = GREETING.messages, True
        return conversation


def _holder(body: Json) -> tuple[Json, JsonPath]:
    key = next((key for key in _HOLDERS if isinstance(body.get(key), dict) and "tools" in body[key]), None)
    return (body[key], ROOT / key) if key else (body, ROOT)


def _is_tool(item: Any) -> bool:
    if not isinstance(item, dict) or "role" in item:
        return False
    if item.keys() & {"toolSpec", *DECLARATION_KEYS}:
        return True
    function = item.get("function")
    if isinstance(function, dict):
        return "name" in function and "arguments" not in function
    is_typed = item.get("type") == "namespace" and isinstance(item.get("tools"), list)
    parameters = item.get("parameters")
    is_described = isinstance(parameters, dict) and bool(parameters.keys() & {"type", "properties"})
    return "name" in item and (is_typed or is_described or any(isinstance(item.get(key), dict) for key in SCHEMA_KEYS))

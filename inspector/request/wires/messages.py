"""Anthropic's Messages bodies."""

from collections.abc import Collection
from typing import Any

from inspector.core.conversation import Json, Message, Part
from inspector.core.json_values import objects, optional, required
from inspector.core.notes import Note
from inspector.core.paths import ROOT, JsonPath
from inspector.request.reader import WireFormat
from inspector.request.tools import without_noise


class AnthropicMessages(WireFormat):
    name, title, url = "messages", "Anthropic Messages", r"/messages\b"
    fields = ("messages", "system", "tools", "output_config", "thread")
    marks = frozenset({"system", "tool.input_schema", "block=tool_use", "block=tool_result", "block=image"})
    hints = frozenset(
        {
            "block=thinking",
            "block=redacted_thinking",
            "block=document",
            "message.clear_at",
            "output_config",
            "system=[]",
        }
    )

    @classmethod
    def forget_tools(cls, body: Json, gone: Collection[str]) -> None:
        super().forget_tools(body, gone)
        body["messages"] = _without_references(body["messages"], gone)
        tools = body.get("tools") or []
        if tools and all(tool.get("defer_loading") for tool in tools):  # The API needs one that is loaded.
            body["tools"] = [tools[0] | {"defer_loading": False}, *tools[1:]]

    @classmethod
    def mend(cls, body: Json, original: Json) -> None:
        """With no mark left it would be read as Chat Completions, where these settings change the count."""
        tools = [tool for tool in body.get("tools") or () if "input_schema" in tool]
        if body.keys() & {"thinking", "tool_choice"} and not (body.get("system") or tools):
            body["system"] = []

    def read(self, body: Json) -> None:
        required(body, "messages", ROOT, list)
        if isinstance(body.get("thread"), dict) and body["thread"].get("previous_message_id"):
            self.skip_stored(body, "thread")
        self.read_tools(body)
        self.read_system(body, "system")
        turns = [(self.read_role(item, path), item, path) for item, path in objects(body, "messages", ROOT)]
        last_user = max((index for index, (role, _, _) in enumerate(turns) if role == "user"), default=-1)
        for index, (role, item, path) in enumerate(turns):
            if role == "system" and item.get("clear_at") == "next_user_message" and index < last_user:
                self.conversation.notes.append(Note("omitted", path, "`clear_at` has cleared this system message"))
            else:
                self.read_item(role, item, path)
        self.read_settings(body)

    def read_item(self, role: str, item: Json, path: JsonPath) -> None:
        content = optional(item, "content", path, str, list)
        if isinstance(content, list):
            self.read_turn(role, path, content, path / "content")
        else:
            self.add(Message(role, path, [Part(content or "", path / "content")]))
        self.leftovers.besides(item, path, "content", "clear_at", "output_config")

    def read_settings(self, body: Json) -> None:
        output = optional(body, "output_config", ROOT, dict) or {}
        self.leftovers.besides(output, ROOT / "output_config", "effort")
        if self.rules == "maker":  # The hosted service documents that they never change its count.
            thinking = optional(body, "thinking", ROOT, dict) or {}
            switch = {"type": thinking["type"]} if "type" in thinking else None
            self.conversation.settings = without_noise({"thinking": switch, "reasoning_effort": output.get("effort")})

    def read_result(self, block: Json, turn: JsonPath, path: JsonPath) -> Message | None:
        if block.get("type") != "tool_result":
            return None
        call_id = Part(required(block, "tool_use_id", path, str), path / "tool_use_id")
        message = Message("tool", turn, call_id=call_id, origins=[path])
        if isinstance(block.get("content"), str):
            message.parts.append(Part(block["content"], path))
        else:
            self.read_content(message, block, "content", path)
        self.leftovers.besides(block, path, "tool_use_id", "content")
        return message

    def read_block(self, message: Message, kind: str, block: Json, path: JsonPath) -> None:
        if kind == "tool_use":
            message.calls.append(self.read_call(optional(block, "id", path, str), block, "input", path, path))
            self.leftovers.besides(block, path, "name", "input")
        elif kind == "thinking" and self.rules == "maker":
            message.reasoning.append(self.read_text(block, "thinking", path))
        elif kind == "image":
            self.read_image(message, block, path)
        else:
            super().read_block(message, kind, block, path)

    def read_image(self, message: Message, block: Json, path: JsonPath) -> None:
        source = required(block, "source", path, dict)
        if source.get("type") == "file":
            return self.skip_block(message, path, "an image that is stored on the server")
        key = "url" if source.get("type") == "url" else "data"
        self.add_image(message, required(source, key, path / "source", str), path)
        self.leftovers.besides(block, path, "source")
        self.leftovers.besides(source, path / "source", key)


def _without_references(value: Any, gone: Collection[str]) -> Any:
    """Messages or blocks, less the references to tools that are `gone`."""
    if isinstance(value, list):
        kept = (item for item in value if not (isinstance(item, dict) and _refers_to(item, gone)))
        return [_without_references(item, gone) for item in kept]
    if isinstance(value, dict) and isinstance(value.get("content"), list):
        return value | {"content": _without_references(value["content"], gone)}
    return value


def _refers_to(block: Json, names: Collection[str]) -> bool:
    return block.get("type") == "tool_reference" and block.get("tool_name") in names

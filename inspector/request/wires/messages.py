"""Anthropic's Messages bodies."""

from itertools import groupby
from typing import Any

from inspector.core.conversation import Json, Message, Part
from inspector.core.json_values import objects, optional, required
from inspector.core.paths import ROOT, JsonPath
from inspector.request.reader import WireFormat


class AnthropicMessages(WireFormat):
    name, title, url = "messages", "Anthropic Messages", "/messages"
    marks = frozenset({"system", "tool.input_schema", "block=tool_use", "block=tool_result", "block=image"})
    hints = frozenset({"block=thinking", "block=redacted_thinking", "block=document"})

    def read(self, body: Json) -> None:
        required(body, "messages", ROOT, list)
        for tool, path in objects(body, "tools", ROOT):
            if (schema := optional(tool, "input_schema", path, dict)) is not None:
                function = {"name": tool.get("name"), "description": tool.get("description"), "parameters": schema}
                self.conversation.tools.append(self.wrap_function(function, path))
            elif "function" not in tool:  # That one is another format's, and has its own note.
                self.skip_tool(tool, path)
        system = Message("system", ROOT / "system")
        self.read_content(system, body, "system", ROOT)
        self.add(system)
        for item, path in objects(body, "messages", ROOT):
            self.read_turn(item, path)

    def read_turn(self, item: Json, path: JsonPath) -> None:
        """A turn becomes a message for each tool result in it, and one for each run of other blocks."""
        role = self.read_role(item, path)
        content = optional(item, "content", path, str, list)
        if not (isinstance(content, list) and any(map(_is_result, content))):
            message = Message(role, path)
            self.read_content(message, item, "content", path)
            return self.add(message)
        blocks = [(block, path / "content" / index) for index, block in enumerate(content)]
        for are_results, run in groupby(blocks, lambda placed: _is_result(placed[0])):
            if are_results:
                for block, place in run:
                    self.add(self.read_result(block, path, place))
                continue
            message = Message(role, path)
            for block, place in run:
                message.origins.append(place)
                self.read_part(message, block, place)
            self.add(message)

    def read_result(self, block: Json, path: JsonPath, place: JsonPath) -> Message:
        call_id = Part(required(block, "tool_use_id", place, str), place / "tool_use_id")
        message = Message("tool", path, call_id=call_id, origins=[place])
        if isinstance(block.get("content"), str):
            message.parts.append(Part(block["content"], place))
        else:
            self.read_content(message, block, "content", place)
        return message

    def read_block(self, message: Message, kind: str, block: Json, path: JsonPath) -> None:
        if kind == "tool_use":
            message.calls.append(self.read_call(optional(block, "id", path, str), block, "input", path, path))
        elif kind != "image":
            super().read_block(message, kind, block, path)
        elif (source := required(block, "source", path, dict)).get("type") == "file":
            self.skip(path, "an image stored as a file")
        else:
            key = "url" if source.get("type") == "url" else "data"
            self.add_image(message, required(source, key, path / "source", str), path)


def _is_result(block: Any) -> bool:
    return isinstance(block, dict) and block.get("type") == "tool_result"

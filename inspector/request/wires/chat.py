"""OpenAI's Chat Completions bodies."""

from inspector.core.conversation import Json, Message, Part, Tool
from inspector.core.json_values import objects, optional, required
from inspector.core.paths import ROOT, JsonPath
from inspector.request.reader import WireFormat, without_noise

_SETTINGS = {"reasoning_effort": (str, int, float), "thinking": (dict, bool), "tool_choice": (str, dict)}


class ChatCompletions(WireFormat):
    name, title = "chat", "Chat Completions"
    marks = frozenset(
        {"functions", "tool.function", "block=image_url", "message.tools", "message.reasoning"}
        | {"message.tool_calls", "message.function_call", "message.tool_call_id", "message.reasoning_content"}
    )

    def read(self, body: Json) -> None:
        conversation = self.conversation
        required(body, "messages", ROOT, list)
        conversation.tools = self.read_tools(body, ROOT)
        conversation.tools += [self.wrap_function(*legacy) for legacy in objects(body, "functions", ROOT)]
        for item, path in objects(body, "messages", ROOT):
            self.add(self.read_message(item, path))
        conversation.settings = without_noise({key: optional(body, key, ROOT, *_SETTINGS[key]) for key in _SETTINGS})
        conversation.template_args = optional(body, "chat_template_kwargs", ROOT, dict) or {}
        conversation.response_format = optional(body, "response_format", ROOT, dict)

    def read_message(self, item: Json, path: JsonPath) -> Message:
        message = Message("tool" if item.get("role") == "function" else self.read_role(item, path), path)
        self.read_content(message, item, "content", path)
        if item.keys() <= {"role", "content"}:
            return message
        message.name = _part(item, "name", path)
        message.call_id = _part(item, "tool_call_id", path)
        reasonings = [part for key in ("reasoning_content", "reasoning") if (part := _part(item, key, path))]
        message.reasoning = next((part for part in reasonings if part.text), reasonings[0] if reasonings else None)
        message.tools = self.read_tools(item, path)
        message.prefix = item.get("prefix") is True
        for call, place in objects(item, "tool_calls", path):
            if call.get("type") not in (None, "function"):
                self.skip(place, "a call that is not to a function")
                continue
            call_id, function = optional(call, "id", place, str), required(call, "function", place, dict)
            message.calls.append(self.read_call(call_id, function, "arguments", place, place / "function"))
        if legacy := optional(item, "function_call", path, dict):
            place = path / "function_call"
            message.calls.append(self.read_call(None, legacy, "arguments", place, place))
        for key in ("audio", "refusal", "reasoning_details", "thinking_blocks"):
            if item.get(key):
                self.skip(path / key, f"`{key}`")
        return message

    def read_block(self, message: Message, kind: str, block: Json, path: JsonPath) -> None:
        if kind != "image_url":
            return super().read_block(message, kind, block, path)
        link = required(block, "image_url", path, dict, str)
        self.add_image(message, link if isinstance(link, str) else required(link, "url", path / "image_url", str), path)

    def read_tools(self, parent: Json, path: JsonPath) -> list[Tool]:
        tools = []
        for tool, place in objects(parent, "tools", path):
            if tool.get("type") == "function" or tool.get("function") is not None:
                function = self.read_function(required(tool, "function", place, dict), place / "function")
                tools.append(Tool(without_noise(tool) | {"function": function}, place))
            elif "parameters" in tool:
                tools.append(self.wrap_function(tool, place))
            elif "input_schema" not in tool:  # That one is another format's, and has its own note.
                self.skip_tool(tool, place)
        return tools


def _part(item: Json, key: str, path: JsonPath) -> Part | None:
    text = optional(item, key, path, str)
    return None if text is None else Part(text, path / key)

"""OpenAI's Chat Completions bodies, with the fields that other servers add to them."""

from typing import Any, ClassVar

from inspector.core.conversation import Call, Json, Message
from inspector.core.json_values import objects, optional, required
from inspector.core.paths import ROOT, JsonPath
from inspector.request.reader import WireFormat, text_field
from inspector.request.tools import read_tools, without_noise


class ChatCompletions(WireFormat):
    name, title = "chat", "Chat Completions"
    fields: ClassVar[tuple[str, ...]] = (
        "messages",
        "tools",
        "functions",
        "chat_template_kwargs",
        "response_format",
        "web_search_options",
    )
    roles: ClassVar = WireFormat.roles | {"function": "tool"}
    marks = frozenset(
        {"functions", "tool.function", "block=image_url", "message.tools", "message.reasoning"}
        | {"message.tool_calls", "message.function_call", "message.tool_call_id", "message.reasoning_content"}
    )
    message_fields: ClassVar[tuple[str, ...]] = (
        "content",
        "name",
        "tool_call_id",
        "tools",
        "tool_calls",
        "function_call",
    )

    def read(self, body: Json) -> None:
        required(body, "messages", ROOT, list)
        self.read_tools(body)
        self.read_tools(body, "functions")
        if body.get("web_search_options") is not None:
            self.leftovers.skip(ROOT / "web_search_options", "the built-in tool `web_search`")
        for item, path in objects(body, "messages", ROOT):
            self.read_item(item, path)
        self.read_settings(body)

    def read_settings(self, body: Json) -> None:
        conversation = self.conversation
        reasoning = optional(body, "reasoning", ROOT, dict, bool, str)
        reasoning = reasoning if isinstance(reasoning, dict) else {}
        settings = {
            "reasoning_effort": _first(
                optional(body, "reasoning_effort", ROOT, str, int, float),
                optional(reasoning, "effort", ROOT / "reasoning", str),
            ),
            "thinking": _first(
                optional(body, "thinking", ROOT, dict, bool),
                optional(body, "enable_thinking", ROOT, bool),
                optional(reasoning, "enabled", ROOT / "reasoning", bool),
            ),
            "tool_choice": optional(body, "tool_choice", ROOT, str, dict) or _legacy_choice(body.get("function_call")),
        }
        conversation.settings = without_noise(settings)
        conversation.template_args = optional(body, "chat_template_kwargs", ROOT, dict) or {}
        conversation.response_format = optional(body, "response_format", ROOT, dict)

    def read_item(self, item: Json, path: JsonPath) -> None:
        message = Message(self.read_role(item, path), path)
        self.read_content(message, item, "content", path)
        if len(item) > 2 or "content" not in item:
            self.read_fields(message, item, path)
        self.add(message)

    def read_fields(self, message: Message, item: Json, path: JsonPath) -> None:
        """Those beside the role and the content."""
        if "name" in item:
            message.name = text_field(item, "name", path)
        if "tool_call_id" in item:
            message.call_id = text_field(item, "tool_call_id", path)
        if message.role == "assistant":
            message.prefix = True in (item.get("prefix"), item.get("partial"))
        if "tools" in item:
            message.tools = read_tools(item, "tools", path, self.leftovers)
        if "tool_calls" in item:
            for call, place in objects(item, "tool_calls", path):
                message.calls.append(self.read_tool_call(call, place))
        if "function_call" in item:
            self.read_legacy_call(message, item, path)
        taken = self.read_reasoning(message, item, path) if "reasoning_content" in item or "reasoning" in item else ()
        self.leftovers.besides(item, path, *self.message_fields, *taken)

    def read_legacy_call(self, message: Message, item: Json, path: JsonPath) -> None:
        if call := optional(item, "function_call", path, dict):
            place = path / "function_call"
            message.calls.append(self.read_call(None, call, "arguments", place, place))
            self.leftovers.besides(call, place, "name", "arguments")

    def read_reasoning(self, message: Message, item: Json, path: JsonPath) -> list[str]:
        """Returns the fields that it took. Some servers send the same reasoning under both names."""
        thoughts = {key: part for key in ("reasoning_content", "reasoning") if (part := text_field(item, key, path))}
        message.reasoning = sorted(thoughts.values(), key=lambda part: not part.text)[:1]
        return [key for key, part in thoughts.items() if part.text == message.thought]

    def read_tool_call(self, call: Json, path: JsonPath) -> Call:
        call_id = optional(call, "id", path, str)
        key = "custom" if call.get("type") == "custom" else "function"
        inner, place = required(call, key, path, dict), path / key
        self.leftovers.besides(call, path, key)
        if key == "custom":
            self.leftovers.besides(inner, place, "name", "input")
            return self.read_custom_call(call_id, inner, path, place)
        self.leftovers.besides(inner, place, "name", "arguments")
        return self.read_call(call_id, inner, "arguments", path, place)

    def read_block(self, message: Message, kind: str, block: Json, path: JsonPath) -> None:
        if kind != "image_url":
            return super().read_block(message, kind, block, path)
        link = required(block, "image_url", path, dict, str)
        link = {"url": link} if isinstance(link, str) else link
        self.add_image(message, required(link, "url", path / "image_url", str), path, link.get("detail"))
        self.leftovers.besides(block, path, "image_url")
        self.leftovers.besides(link, path / "image_url", "url")


def _first(*spellings: Any) -> Any:
    return next((value for value in spellings if value is not None), None)


def _legacy_choice(choice: Any) -> Any:
    return {"type": "function", "function": choice} if isinstance(choice, dict) else choice

"""Ollama's chat bodies: Chat Completions, with a few fields of its own."""

from inspector.core.conversation import Json, Message
from inspector.core.json_values import expect, optional
from inspector.core.paths import ROOT, JsonPath
from inspector.request.reader import schema_format, text_field
from inspector.request.wires.chat import ChatCompletions


class Ollama(ChatCompletions):
    name, title, url = "ollama", "Ollama", r":11434/api/chat\b"
    fields = (*ChatCompletions.fields, "format")
    message_fields = (*ChatCompletions.message_fields, "images", "thinking", "tool_name")
    marks = frozenset({"message.images", "message.thinking", "message.tool_name"})
    borrows = ChatCompletions.marks | ChatCompletions.borrows
    hints = frozenset({"think", "format", "options", "keep_alive"})

    def read_fields(self, message: Message, item: Json, path: JsonPath) -> None:
        super().read_fields(message, item, path)
        message.name = text_field(item, "tool_name", path) or message.name
        if thought := text_field(item, "thinking", path):
            message.reasoning.append(thought)
        for index, image in enumerate(optional(item, "images", path, list) or ()):
            place = path / "images" / index
            self.add_image(message, expect(image, place, str), place)

    def read_settings(self, body: Json) -> None:
        super().read_settings(body)
        conversation = self.conversation
        if (think := optional(body, "think", ROOT, bool, str)) is not None:
            conversation.settings["thinking" if isinstance(think, bool) else "reasoning_effort"] = think
        if shape := optional(body, "format", ROOT, str, dict):
            conversation.response_format = schema_format(shape) if isinstance(shape, dict) else {"type": "json_object"}
            conversation.response_format_path = ROOT / "format"

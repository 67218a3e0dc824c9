"""OpenAI's Responses bodies."""

from inspector.core.conversation import Json, Message, Part
from inspector.core.display import printable
from inspector.core.json_values import objects, optional, required
from inspector.core.paths import ROOT, JsonPath
from inspector.request.reader import WireFormat, without_noise


class OpenAIResponses(WireFormat):
    name, title, url = "responses", "OpenAI Responses", "/responses"
    turns, fields = "input", ("input", "instructions")

    def read(self, body: Json) -> None:
        for key in ("previous_response_id", "conversation", "prompt"):
            if body.get(key):
                self.skip(ROOT / key, "content that is stored on the server")
        for tool, path in objects(body, "tools", ROOT):
            if tool.get("type") == "function":
                function = {key: value for key, value in tool.items() if key != "type"}
                self.conversation.tools.append(self.wrap_function(function, path))
            else:
                self.skip_tool(tool, path)
        instructions = Message("system", ROOT / "instructions")
        self.read_content(instructions, body, "instructions", ROOT)
        self.add(instructions)
        if isinstance(text := optional(body, "input", ROOT, str, list), str):
            self.add(Message("user", ROOT / "input", [Part(text, ROOT / "input")]))
        else:
            for item, path in objects(body, "input", ROOT):
                self.read_item(item, path)
        self.read_settings(body)

    def read_item(self, item: Json, path: JsonPath) -> None:
        kind = optional(item, "type", path, str) or ("message" if "role" in item else "item_reference")
        if kind == "message":
            message = Message(self.read_role(item, path), path)
            self.read_content(message, item, "content", path)
            self.add(message)
        elif kind == "function_call":
            call = self.read_call(optional(item, "call_id", path, str), item, "arguments", path, path)
            messages = self.conversation.messages
            # Calls are items of their own here, and part of the assistant's message everywhere else.
            if not messages or messages[-1].role != "assistant":
                messages.append(Message("assistant", path, origins=[path]))
            else:
                messages[-1].origins = [*(messages[-1].origins or [messages[-1].path]), path]
            messages[-1].calls.append(call)
        elif kind == "function_call_output":
            message = Message("tool", path, call_id=Part(required(item, "call_id", path, str), path / "call_id"))
            self.read_content(message, item, "output", path)
            self.add(message)
        elif kind == "item_reference":
            self.skip(path, "an item that is stored on the server")
        else:
            self.skip(path, f"an item of type `{printable(kind)}`")

    def read_block(self, message: Message, kind: str, block: Json, path: JsonPath) -> None:
        if kind != "input_image":
            super().read_block(message, kind, block, path)
        elif block.get("file_id"):
            self.skip(path, "an image that is stored on the server")
        else:
            self.add_image(message, required(block, "image_url", path, str), path)

    def read_settings(self, body: Json) -> None:
        conversation = self.conversation
        effort = optional(optional(body, "reasoning", ROOT, dict) or {}, "effort", ROOT / "reasoning", str)
        choice = optional(body, "tool_choice", ROOT, str, dict)
        if isinstance(choice, dict) and choice.get("type") == "function":
            choice = {"type": "function", "function": {"name": choice.get("name")}}
        conversation.settings = without_noise({"reasoning_effort": effort, "tool_choice": choice})
        shape = optional(optional(body, "text", ROOT, dict) or {}, "format", ROOT / "text", dict)
        if shape and shape.get("type") == "json_schema":
            shape = {"type": "json_schema", "json_schema": {key: shape[key] for key in shape if key != "type"}}
        conversation.response_format, conversation.response_format_path = shape, ROOT / "text" / "format"

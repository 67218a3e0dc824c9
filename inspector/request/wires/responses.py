"""OpenAI's Responses bodies."""

from msgspec.structs import replace

from inspector.core.conversation import Json, Message, Part, Rules
from inspector.core.display import printable
from inspector.core.json_values import objects, optional
from inspector.core.paths import ROOT, JsonPath
from inspector.request.reader import WireFormat, text_field
from inspector.request.tools import qualified, read_tools, without_noise

_STORED = ("previous_response_id", "conversation", "prompt")
_CALLS = ("function_call", "custom_tool_call")
_RESULTS = ("function_call_output", "custom_tool_call_output")


class OpenAIResponses(WireFormat):
    name, title, url = "responses", "OpenAI Responses", r"/responses\b"
    turns, fields = "input", ("input", "instructions", "tools", "text", *_STORED)
    marks = frozenset({"input", "instructions", "block=input_image"})
    borrows = frozenset({"prompt"})

    @classmethod
    def holds(cls, body: Json) -> bool:
        return body.get("input") is not None or body.get("instructions") is not None

    @classmethod
    def claims(cls, item: Json) -> bool:
        blocks = item["content"] if isinstance(item.get("content"), list) else []
        has_image = any(isinstance(block, dict) and block.get("type") == "input_image" for block in blocks)
        return has_image or item.get("type") in (*_CALLS, *_RESULTS, "reasoning")

    def __init__(self, rules: Rules = "hosted") -> None:
        super().__init__(rules)
        # Reasoning and calls are items of their own here, and part of the assistant's message everywhere else.
        self.reply: Message | None = None

    def read(self, body: Json) -> None:
        self.skip_stored(body, *_STORED)
        self.read_tools(body)
        self.read_system(body, "instructions")
        if isinstance(text := optional(body, "input", ROOT, str, list), str):
            self.add(Message("user", ROOT / "input", [Part(text, ROOT / "input")]))
        else:
            for item, path in objects(body, "input", ROOT):
                self.read_item(item, path)
            self.end_reply()
        self.read_settings(body)

    def read_item(self, item: Json, path: JsonPath) -> None:
        kind = optional(item, "type", path, str) or ("message" if "role" in item else "item_reference")
        if kind == "message":
            self.read_message(item, path)
        elif kind == "reasoning":
            self.read_reasoning(item, path)
        elif kind in _CALLS:
            self.read_call_item(kind, item, path)
        elif kind == "additional_tools" and self.rules == "maker":
            self.end_reply()
            self.add(Message("system", path, tools=read_tools(item, "tools", path, self.leftovers)))
            self.leftovers.besides(item, path, "tools")
        elif kind in _RESULTS:
            self.end_reply()
            result = Message(
                "tool", path, call_id=text_field(item, "call_id", path), name=text_field(item, "name", path)
            )
            self.read_content(result, item, "output", path)
            self.leftovers.besides(item, path, "call_id", "output", "name", "namespace")
            self.add(result)
        else:
            what = (
                "an item that is stored on the server"
                if kind == "item_reference"
                else f"an item of type `{printable(kind)}`"
            )
            self.leftovers.skip(path, what, item)
            self.has_unseen_calls = True
            self.tie_to_reply(item, path)

    def tie_to_reply(self, item: Json, path: JsonPath) -> None:
        """The API takes a built-in tool's call only with the reasoning before it, and with its output."""
        if self.reply and item.get("call_id"):
            self.reply.is_pinned = True
        elif self.reply and str(item.get("type")).endswith("_call"):
            self.reply.origins.append(path)

    def reply_with(self, path: JsonPath) -> Message:
        self.reply = self.reply or Message("assistant", path, reasoning_gap="\n")
        self.reply.origins.append(path)
        return self.reply

    def end_reply(self) -> None:
        if self.reply:
            self.add(self.reply)
        self.reply = None

    def end_spoken_reply(self) -> None:
        """Only a call adds to a reply that has more than reasoning."""
        if self.reply and (self.reply.parts or self.reply.calls):
            self.end_reply()

    def read_message(self, item: Json, path: JsonPath) -> None:
        role = self.read_role(item, path)
        if role == "assistant":
            self.end_spoken_reply()
            message = self.reply_with(path)
        else:
            self.end_reply()
            message = Message(role, path)
        self.read_content(message, item, "content", path)
        self.leftovers.besides(item, path, "content")
        if message is not self.reply:
            self.add(message)

    def read_reasoning(self, item: Json, path: JsonPath) -> None:
        self.end_spoken_reply()
        reply = self.reply_with(path)
        if not item.get("content"):
            return self.leftovers.skip(path, "reasoning that is encrypted, summarised or on the server", item)
        reply.reasoning += [self.read_text(block, "text", place) for block, place in objects(item, "content", path)]
        self.leftovers.besides(item, path, "content")

    def read_call_item(self, kind: str, item: Json, path: JsonPath) -> None:
        call_id = optional(item, "call_id", path, str)
        if kind == "function_call":
            key, call = "arguments", self.read_call(call_id, item, "arguments", path, path)
        else:
            key, call = "input", self.read_custom_call(call_id, item, path, path)
        name = qualified(optional(item, "namespace", path, str), call.name, path)
        self.reply_with(path).calls.append(replace(call, name=name))
        self.leftovers.besides(item, path, "call_id", "name", "namespace", key)

    def read_block(self, message: Message, kind: str, block: Json, path: JsonPath) -> None:
        if kind != "input_image":
            super().read_block(message, kind, block, path)
        elif url := optional(block, "image_url", path, str):
            self.add_image(message, url, path, block.get("detail"))
            self.leftovers.besides(block, path, "image_url")
        else:
            self.skip_block(message, path, "an image that is stored on the server")

    def read_settings(self, body: Json) -> None:
        conversation = self.conversation
        effort = optional(optional(body, "reasoning", ROOT, dict) or {}, "effort", ROOT / "reasoning", str)
        choice = optional(body, "tool_choice", ROOT, str, dict)
        if isinstance(choice, dict) and choice.get("type") in ("function", "custom"):
            choice = {"type": "function", "function": {"name": choice.get("name")}}
        conversation.settings = without_noise({"reasoning_effort": effort, "tool_choice": choice})
        text = optional(body, "text", ROOT, dict) or {}
        self.leftovers.besides(text, ROOT / "text", "format", "verbosity")
        shape = optional(text, "format", ROOT / "text", dict)
        if shape and shape.get("type") == "json_schema":
            shape = {"type": "json_schema", "json_schema": {key: shape[key] for key in shape if key != "type"}}
        conversation.response_format, conversation.response_format_path = shape, ROOT / "text" / "format"

"""Amazon Bedrock's Converse bodies. A block has no `type`: its one key says what it is."""

from collections.abc import Collection, Iterable
from typing import Any

from inspector.core.conversation import Json, Message, Part
from inspector.core.display import printable
from inspector.core.errors import InputError
from inspector.core.json_values import expect, objects, optional, required
from inspector.core.paths import ROOT, JsonPath
from inspector.request.edits import Edit
from inspector.request.reader import WireFormat, as_part, merged_turns
from inspector.request.tools import without_tools

_BLOCKS = ("text", "image", "document", "toolUse", "toolResult", "reasoningContent", "json")


class BedrockConverse(WireFormat):
    name, title, url = "converse", "Bedrock Converse", r"/converse\b"
    fields = ("messages", "system", "toolConfig", "additionalModelRequestFields")
    marks = frozenset({"toolConfig", *(f"block.{key}" for key in _BLOCKS)})
    borrows = frozenset({"messages", "system"})

    @classmethod
    def edited(cls, body: Json, edits: Iterable[Edit], gone: Collection[str] = ()) -> Json:
        edited = super().edited(body, edits, gone)
        blocks = [block for turn in edited["messages"] for block in turn.get("content") or ()]
        if gone and "toolConfig" not in edited and any("toolUse" in block for block in blocks):
            raise InputError("Bedrock refuses calls in a request with no tools. Keep a tool, or leave out the calls.")
        return edited

    @classmethod
    def tool_choice(cls, body: Json) -> Any:
        return (body.get("toolConfig") or {}).get("toolChoice")

    @classmethod
    def forget_tools(cls, body: Json, gone: Collection[str]) -> None:
        config = dict(body.pop("toolConfig", {}))
        if without_tools(config.get("toolChoice"), gone) is None:
            config.pop("toolChoice", None)
        if any("toolSpec" in tool for tool in config.get("tools", ())):
            body["toolConfig"] = config

    @classmethod
    def mend(cls, body: Json, original: Json) -> None:
        """The API wants turns that alternate, from the user's."""
        if len(body["messages"]) == len(original["messages"]):
            return
        body["messages"] = turns = merged_turns(body["messages"], "content", ["user", "assistant"])
        if turns and turns[0]["role"] != "user":
            raise InputError("Bedrock refuses a conversation that does not start with a user's turn. Keep that turn.")

    def read(self, body: Json) -> None:
        required(body, "messages", ROOT, list)
        config = optional(body, "toolConfig", ROOT, dict) or {}
        self.read_tools(config, "tools", ROOT / "toolConfig")
        self.leftovers.besides(config, ROOT / "toolConfig", "tools", "toolChoice")
        self.read_choice(optional(config, "toolChoice", ROOT / "toolConfig", dict) or {})
        extra = optional(body, "additionalModelRequestFields", ROOT, dict) or {}
        self.leftovers.besides(extra, ROOT / "additionalModelRequestFields", "anthropic_beta")
        self.read_system(body, "system")
        for item, path in objects(body, "messages", ROOT):
            blocks = optional(item, "content", path, list) or []
            self.read_turn(self.read_role(item, path), path, blocks, path / "content")
            self.leftovers.besides(item, path, "content")

    def read_choice(self, choice: Json) -> None:
        if "any" in choice:
            self.conversation.settings["tool_choice"] = "required"
        elif isinstance(choice.get("tool"), dict):
            self.conversation.settings["tool_choice"] = {"type": "function", "function": choice["tool"]}

    def read_part(self, message: Message, block: Any, path: JsonPath) -> None:
        expect(block, path, dict)
        key = next((key for key in _BLOCKS if key in block), next(iter(block), "cachePoint"))
        if key == "text":
            return message.parts.append(self.read_text(block, key, path))
        if key == "json":
            message.parts.append(as_part(block[key], path))
        elif key == "toolUse":
            use, place = required(block, key, path, dict), path / key
            message.calls.append(self.read_call(optional(use, "toolUseId", place, str), use, "input", path, place))
            self.leftovers.besides(use, place, "toolUseId", "name", "input")
        elif key == "image" and (data := _inside(block, "image", "source", "bytes")):
            self.add_image(message, data, path)
        elif key == "reasoningContent" and (text := _inside(block, key, "reasoningText", "text")):
            message.reasoning.append(Part(text, path))
        elif key != "cachePoint":
            return self.skip_block(message, path, f"a block with `{printable(key)}`", block)
        self.leftovers.besides(block, path, key)

    def read_result(self, block: Json, turn: JsonPath, path: JsonPath) -> Message | None:
        if (result := optional(block, "toolResult", path, dict)) is None:
            return None
        place = path / "toolResult"
        call_id = Part(required(result, "toolUseId", place, str), place / "toolUseId")
        message = Message("tool", turn, call_id=call_id, origins=[path])
        self.read_content(message, result, "content", place)
        self.leftovers.besides(block, path, "toolResult")
        self.leftovers.besides(result, place, "toolUseId", "content")
        return message


def _inside(value: Any, *keys: str) -> str | None:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, str) else None

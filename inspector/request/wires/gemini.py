"""Gemini's `generateContent` bodies, and the arguments of its SDKs. A field has two spellings: `aB` and `a_b`."""

import re
from collections.abc import Collection
from typing import Any, ClassVar

from inspector.core.conversation import Json, Message, Part
from inspector.core.display import printable
from inspector.core.errors import InputError
from inspector.core.json_values import expect, optional, required
from inspector.core.paths import ROOT, JsonPath
from inspector.request.leftovers import SETTINGS
from inspector.request.reader import WireFormat, as_part, merged_turns, schema_format, text_field
from inspector.request.tools import json_schema, without_noise, without_tools


def _both(*names: str) -> tuple[str, ...]:
    return (*names, *(re.sub("[A-Z]", lambda capital: "_" + capital[0].lower(), name) for name in names))


def _key(fields: Json, *names: str) -> str:
    """The first of `names` that is there, as it is spelled there."""
    return next((key for key in _both(*names) if fields.get(key) is not None), names[0])


_CONFIG = _both("systemInstruction", "tools", "toolConfig", "cachedContent")
_GENERATION = _both("responseSchema", "responseJsonSchema", "thinkingConfig")
_NO_CONTENT = SETTINGS | {*_both("responseMimeType", "responseModalities", "mediaResolution", "httpOptions")}
_CHOICES = {"ANY": "required", "NONE": "none"}


class Gemini(WireFormat):
    name, title, url = "gemini", "Gemini", r":(?:generateContent|streamGenerateContent|countTokens)"
    turns, fields = "contents", ("contents", "config", *_CONFIG, *_both("generationConfig"))
    roles: ClassVar = {"user": "user", "model": "assistant", "system": "system", "function": "user", "tool": "user"}
    marks = frozenset({"contents", *_both("systemInstruction", "tool.functionDeclarations")})
    borrows = frozenset({"toolConfig"})

    @classmethod
    def claims(cls, item: Json) -> bool:
        parts = item.get("parts")
        return isinstance(parts, list) and any(isinstance(part, dict) and "type" not in part for part in parts)

    @classmethod
    def tool_choice(cls, body: Json) -> Any:
        return [config.get(_key(config, "toolConfig")) for config in (body, body.get("config") or {})]

    @classmethod
    def forget_tools(cls, body: Json, gone: Collection[str]) -> None:
        if isinstance(body.get("config"), dict):
            body["config"] = dict(body["config"])
            cls.forget_tools(body["config"], gone)
        key = _key(body, "toolConfig")
        if config := body.get("tools") and without_tools(body.get(key), gone):
            body[key] = config
        else:
            body.pop(key, None)

    @classmethod
    def mend(cls, body: Json, original: Json) -> None:
        """The API takes a call only straight after a user's turn or a result."""
        turns = body["contents"]
        if not isinstance(turns, list) or len(turns) == len(original["contents"]):
            return
        body["contents"] = merged_turns(turns, "parts", ["model"])
        first = body["contents"][0] if turns else None
        parts = first.get("parts") if isinstance(first, dict) else None
        if any(isinstance(part, dict) and part.keys() & _both("functionCall") for part in parts or ()):
            raise InputError("Gemini refuses a conversation that starts with a call. Keep the user's turn before it.")

    def read(self, body: Json) -> None:
        # The SDKs take in `config` what the API has at the top and in `generationConfig`.
        config = optional(body, "config", ROOT, dict) or {}
        self.read_config(body, ROOT)
        self.read_config(config, ROOT / "config")
        contents, path = required(body, "contents", ROOT, list, dict, str), ROOT / "contents"
        if isinstance(contents, list) and all(isinstance(item, dict) and "parts" in item for item in contents):
            for index, item in enumerate(contents):
                self.read_contents("user", item, path / index)
        else:
            self.read_contents("user", contents, path)
        key = _key(body, "generationConfig")
        self.read_generation(optional(body, key, ROOT, dict) or {}, ROOT / key)
        self.read_generation(config, ROOT / "config", *_CONFIG)

    def read_config(self, config: Json, path: JsonPath) -> None:
        if config.get(key := _key(config, "cachedContent")):
            self.leftovers.skip(path / key, "content that is stored on the server")
            self.has_unseen_calls = True
        if isinstance(config.get("tools"), dict):
            config = config | {"tools": [config["tools"]]}
        self.read_tools(config, "tools", path)
        if system := config.get(key := _key(config, "systemInstruction")):
            self.read_contents("system", system, path / key)
        tool_config = optional(config, _key(config, "toolConfig"), path, dict) or {}
        calling = tool_config.get(_key(tool_config, "functionCallingConfig"))
        if isinstance(calling, dict) and (choice := _CHOICES.get(str(calling.get("mode")).upper())):
            self.conversation.settings["tool_choice"] = choice

    def read_generation(self, config: Json, path: JsonPath, *taken: str) -> None:
        conversation = self.conversation
        if schema := config.get(key := _key(config, "responseSchema", "responseJsonSchema")):
            conversation.response_format = schema_format(json_schema(schema))
            conversation.response_format_path = path / key
        thinking = optional(config, _key(config, "thinkingConfig"), path, dict) or {}
        level = optional(thinking, _key(thinking, "thinkingLevel"), path, str)
        effort = "none" if thinking.get(_key(thinking, "thinkingBudget")) == 0 else level and level.lower()
        conversation.settings |= without_noise({"reasoning_effort": effort})
        self.leftovers.besides(config, path, *_GENERATION, *taken, harmless=_NO_CONTENT)

    def read_contents(self, role: str, item: Any, path: JsonPath) -> None:
        """A turn, or just its parts, or just one of them."""
        parts, place = item, path
        if isinstance(item, dict) and "parts" in item:
            if role != "system" and item.get("role"):
                role = self.read_role(item, path)
            self.leftovers.besides(item, path, "parts")
            parts, place = item["parts"] or [], path / "parts"
        if isinstance(parts, list):
            return self.read_turn(role, path, parts, place)
        message = Message(role, path)
        self.read_part(message, parts, place)
        self.add(message)

    def read_part(self, message: Message, block: Any, path: JsonPath) -> None:
        if isinstance(expect(block, path, dict, str), str):
            return message.parts.append(Part(block, path))
        key = _key(block, "text", "functionCall", "inlineData", "fileData")
        if block.get(key) is None:
            return self.skip_block(message, path, f"a part with `{printable(next(iter(block), ''))}`", block)
        if key == "text":
            return (message.reasoning if block.get("thought") else message.parts).append(
                self.read_text(block, key, path)
            )
        fields, place = required(block, key, path, dict), path / key
        self.leftovers.besides(block, path, key)
        if key in _both("functionCall"):
            message.calls.append(self.read_call(optional(fields, "id", place, str), fields, "args", path, place))
            self.leftovers.besides(fields, place, "name", "args")
        else:
            self.read_media(message, fields, path, place)

    def read_media(self, message: Message, media: Json, path: JsonPath, place: JsonPath) -> None:
        media_type = str(media.get(_key(media, "mimeType")))
        if not (media_type.startswith("image/") and "data" in media):
            return self.skip_block(message, path, f"a file of type `{printable(media_type)}`")
        self.add_image(message, required(media, "data", place, str), path)
        self.leftovers.besides(media, place, "data")

    def read_result(self, block: Json, turn: JsonPath, path: JsonPath) -> Message | None:
        key = _key(block, "functionResponse")
        if (result := optional(block, key, path, dict)) is None:
            return None
        place = path / key
        self.leftovers.besides(block, path, key)
        self.leftovers.besides(result, place, "name", "response")
        parts = [as_part(result.get("response", ""), path)]
        call_id, name = text_field(result, "id", place), text_field(result, "name", place)
        return Message("tool", turn, parts, call_id=call_id, name=name, origins=[path])

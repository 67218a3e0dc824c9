"""What a wire format is, and the rules that all of them share."""

import copy
from collections.abc import Iterable
from typing import Any, ClassVar

from inspector.core.conversation import Call, Conversation, Json, Message, Part, Tool
from inspector.core.display import printable
from inspector.core.errors import InputError
from inspector.core.images import read_image
from inspector.core.json_values import check, expect, optional, parse_json, required
from inspector.core.notes import Note
from inspector.core.paths import JsonPath, Step

_ROLES = {"system": "system", "developer": "system", "user": "user", "assistant": "assistant", "tool": "tool"}


class WireFormat:
    """A subclass says how its bodies are recognised and edited. An instance reads one body into a conversation."""

    name: ClassVar[str]  # As `wire=` and `--as` take it.
    title: ClassVar[str]
    turns: ClassVar[str] = "messages"  # The field that holds the conversation. A bare array stands for it.
    fields: ClassVar[tuple[str, ...]] = ("messages",)  # A body has at least one of these.
    url: ClassVar[str | None] = None  # A part of its endpoint's address that no other format's has.
    # The content that sets it apart, spelled as `recognise.marks_in` spells it. It reads all of these.
    marks: ClassVar[frozenset[str]] = frozenset()
    # Signs that hold nothing that is counted. They choose between formats that fit, and are never an error.
    hints: ClassVar[frozenset[str]] = frozenset()

    @classmethod
    def without(cls, body: Json, paths: Iterable[JsonPath]) -> Json:
        """A copy of `body`, less what stands at `paths`."""
        body = copy.deepcopy(body)
        for steps in sorted((path.steps for path in paths), reverse=True):  # From the end, so that indexes hold.
            cls._remove(body, *steps)
        return body

    @classmethod
    def _remove(cls, parent: Any, step: Step, *rest: Step) -> None:
        """Remove an item, and whatever that leaves hollow, since APIs refuse an empty `tools` or `content`."""
        if rest:
            cls._remove(parent[step], *rest)
            is_hollow = parent[step] == [] if isinstance(step, str) else rest[0] not in parent[step]
            if not is_hollow or step == cls.turns:
                return
        del parent[step]

    def __init__(self) -> None:
        self.conversation = Conversation()

    def read(self, body: Json) -> None:
        raise NotImplementedError

    def read_block(self, message: Message, kind: str, block: Json, path: JsonPath) -> None:
        """Take a content block that is not text."""
        self.skip(path, f"a block of type `{printable(kind)}`")

    def skip(self, path: JsonPath, what: str) -> None:
        self.conversation.notes.append(Note("uncounted", path, f"{what} is not counted"))

    def read_role(self, item: Json, path: JsonPath) -> str:
        role = required(item, "role", path, str)
        if role.lower() not in _ROLES:
            raise InputError(f"{path}.role: unknown role `{printable(role)}`; use one of {', '.join(_ROLES)}")
        return _ROLES[role.lower()]

    def read_content(self, message: Message, parent: Json, key: str, path: JsonPath) -> None:
        content = optional(parent, key, path, str, list)
        if isinstance(content, str):
            message.parts.append(Part(content, path / key))
        elif content:
            for index, block in enumerate(content):
                self.read_part(message, block, path / key / index)

    def read_part(self, message: Message, block: Any, path: JsonPath) -> None:
        if isinstance(expect(block, path, dict, str), str):
            message.parts.append(Part(block, path))
        elif (kind := required(block, "type", path, str)) in ("text", "input_text", "output_text"):
            message.parts.append(Part(required(block, "text", path, str), path))
        else:
            self.read_block(message, kind, block, path)

    def add_image(self, message: Message, url: str, path: JsonPath) -> None:
        message.images.append((len(message.parts), read_image(url, path)))

    def add(self, message: Message) -> None:
        """Keep a message unless it has nothing to say. A tool's result always answers a call."""
        has_text = any(part.text for part in message.parts)
        if not has_text:
            keeps_frame = message.images or message.role == "tool"
            if not (keeps_frame or message.calls or message.tools or (message.prefix and message.reasoning)):
                if message.reasoning and message.reasoning.text:
                    self.skip(message.reasoning.path, "reasoning in a message with no content and no tool call")
                return
            empty = Part("", (message.origins or [message.path])[0] / "content")
            message.parts = message.parts[:1] or ([empty] if keeps_frame else [])
        self.conversation.messages.append(message)

    def read_call(self, call_id: str | None, function: Json, key: str, path: JsonPath, place: JsonPath) -> Call:
        """`function`, at `place`, holds the name, and the arguments under `key` as an object or a string."""
        name = required(function, "name", place, str)
        arguments = optional(function, key, place, str, dict)
        if not isinstance(arguments, str):
            return Call(call_id, name, arguments or {}, None, path)
        try:
            parsed = parse_json(arguments)
        except InputError:
            parsed = None
        if not isinstance(parsed, dict):
            return Call(call_id, name, None, arguments, path)
        check(parsed, place / key)
        return Call(call_id, name, parsed, arguments, path)

    def read_function(self, function: Json, place: JsonPath) -> Json:
        """A function's own keys, in its own order."""
        required(function, "name", place, str)
        optional(function, "description", place, str)
        optional(function, "parameters", place, dict)
        return without_noise(function)

    def wrap_function(self, function: Json, path: JsonPath) -> Tool:
        return Tool({"type": "function", "function": self.read_function(function, path)}, path)

    def skip_tool(self, tool: Json, path: JsonPath) -> None:
        self.skip(path, f"the tool `{printable(tool.get('name') or tool.get('type'))}`, which has no schema,")


def without_noise(fields: Json) -> Json:
    return {key: value for key, value in fields.items() if value is not None and key != "cache_control"}

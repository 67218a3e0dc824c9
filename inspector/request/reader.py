"""What a wire format is, and the rules that all of them share."""

import json
from collections.abc import Collection, Iterable
from operator import attrgetter
from typing import Any, ClassVar

from inspector.core.conversation import Call, Conversation, Json, Message, Part, Rules, Text
from inspector.core.display import printable
from inspector.core.errors import InputError, TooLargeError
from inspector.core.images import read_image
from inspector.core.json_values import check, expect, optional, parse_json, required
from inspector.core.limits import MAX_VALUES
from inspector.core.paths import ROOT, JsonPath
from inspector.request.edits import Edit, applied
from inspector.request.leftovers import SETTINGS, Leftovers
from inspector.request.pairing import pair_results
from inspector.request.tools import read_tools, without_tools

_ROLES = {"system": "system", "developer": "system", "user": "user", "assistant": "assistant", "tool": "tool"}
_TEXT = attrgetter("text")


class WireFormat:
    """A subclass says how its bodies are recognised and edited. An instance reads one body."""

    name: ClassVar[str]  # As `wire=` and `--as` take it.
    title: ClassVar[str]
    turns: ClassVar[str] = "messages"  # The field that holds the conversation. A bare array stands for it.
    fields: ClassVar[tuple[str, ...]]  # The top-level fields that it reads.
    roles: ClassVar[dict[str, str]] = _ROLES
    url: ClassVar[str | None] = None  # A pattern for its endpoint's address.
    # The content that sets it apart, spelled as `recognise.marks_in` spells it,
    marks: ClassVar[frozenset[str]] = frozenset()
    # and other formats' marks that it reads too.
    borrows: ClassVar[frozenset[str]] = frozenset({"messages"})
    # Signs that hold nothing that is counted. They choose between formats that fit, and are never an error.
    hints: ClassVar[frozenset[str]] = frozenset()

    @classmethod
    def holds(cls, body: Json) -> bool:
        """Whether `body` has the field that this format cannot do without."""
        return body.get(cls.turns) is not None

    @classmethod
    def claims(cls, item: Json) -> bool:
        """Whether `item` shows that a bare array is this format's turns, and not `messages`."""
        return False

    @classmethod
    def edited(cls, body: Json, edits: Iterable[Edit], gone: Collection[str] = ()) -> Json:
        """A copy of `body` with the `edits`, which its API still takes. `gone` names the tools that they remove."""
        edited = applied(body, edits)
        if cls.turns in body and cls.turns not in edited:
            what = "tools" if cls.turns == "tools" else "messages"
            raise InputError(f"No {what} are left to count: a request needs `{cls.turns}`. Keep one.")
        if gone:
            cls.forget_tools(edited, gone)
        cls.mend(edited, body)
        return edited

    @classmethod
    def tool_choice(cls, body: Json) -> Any:
        """The settings that can name tools."""
        return [body.get("tool_choice"), body.get("function_call")]

    @classmethod
    def forget_tools(cls, body: Json, gone: Collection[str]) -> None:
        """Take out the settings that name a tool that is `gone`, or that need there to be tools."""
        if not body.keys() & {"tools", "functions"}:
            for key in ("tool_choice", "function_call", "parallel_tool_calls"):
                body.pop(key, None)
        for key in body.keys() & {"tool_choice", "function_call"}:
            if (choice := without_tools(body[key], gone)) is None:
                del body[key]
            else:
                body[key] = choice

    @classmethod
    def mend(cls, body: Json, original: Json) -> None:
        """Make an edited `body` follow its API's rules again. Only its top level may be changed in place."""

    def __init__(self, rules: Rules = "hosted") -> None:
        self.rules = rules
        self.leftovers = Leftovers()
        self.conversation = Conversation(notes=self.leftovers.notes)
        self.has_unseen_calls = False  # Some are on the server, or are of a kind that is not counted.
        self._room_for_arguments = MAX_VALUES
        self._empty_last: Message | None = None
        self._with_skipped_block: Message | None = None

    def content(self, body: Json) -> Text | Conversation:
        """What there is to count in `body`."""
        self.read(body)
        self.leftovers.besides(body, ROOT, *self.fields, harmless=SETTINGS)
        self._read_ending(body)
        conversation = self.conversation
        if not conversation.messages:
            skipped = f" ({conversation.notes[0]})" if conversation.notes else ""
            raise InputError(f"No messages are left to count: a message needs content or a tool call{skipped}")
        pair_results(conversation.messages, self.has_unseen_calls)
        return conversation

    def read(self, body: Json) -> None:
        """Walk `body`, and `add` its messages."""
        raise NotImplementedError

    def read_block(self, message: Message, kind: str, block: Json, path: JsonPath) -> None:
        """Take a content block that is not text."""
        if kind == "tool_reference" and message.role == "tool":
            key = "tool_name" if "tool_name" in block else "name"
            message.parts.append(Part(required(block, key, path, str), path, is_reference=True))
            self.leftovers.besides(block, path, key)
        else:
            self.skip_block(message, path, f"a block of type `{printable(kind)}`", block)

    def skip_block(self, message: Message, path: JsonPath, what: str, block: Any = None) -> None:
        self.leftovers.skip(path, what, block)
        self._with_skipped_block = message

    def skip_stored(self, body: Json, *keys: str) -> None:
        for key in keys:
            if body.get(key):
                self.leftovers.skip(ROOT / key, "content that is stored on the server")
                self.has_unseen_calls = True

    def read_tools(self, parent: Json, key: str = "tools", path: JsonPath = ROOT) -> None:
        self.conversation.tools += read_tools(parent, key, path, self.leftovers)

    def read_role(self, item: Json, path: JsonPath) -> str:
        spelled = required(item, "role", path, str)
        if (role := self.roles.get(spelled.lower())) is None:
            raise InputError(f"{path}.role: unknown role `{printable(spelled)}`; use one of {', '.join(self.roles)}")
        return role

    def read_system(self, parent: Json, key: str, path: JsonPath = ROOT) -> None:
        system = Message("system", path / key)
        self.read_content(system, parent, key, path)
        self.add(system)

    def read_content(self, message: Message, parent: Json, key: str, path: JsonPath) -> None:
        content, place = parent.get(key), path / key
        if isinstance(content, str):
            message.parts.append(Part(content, place))
        elif content is not None:
            for index, block in enumerate(expect(content, place, str, list)):
                self.read_part(message, block, place / index)

    def read_part(self, message: Message, block: Any, path: JsonPath) -> None:
        if isinstance(expect(block, path, dict, str), str):
            message.parts.append(Part(block, path))
        elif (kind := required(block, "type", path, str)) in ("text", "input_text", "output_text"):
            message.parts.append(self.read_text(block, "text", path))
        else:
            self.read_block(message, kind, block, path)

    def read_text(self, block: Json, key: str, path: JsonPath) -> Part:
        self.leftovers.besides(block, path, key)
        return Part(required(block, key, path, str), path)

    def read_turn(self, role: str, path: JsonPath, blocks: list[Any], array: JsonPath) -> None:
        """A turn whose `blocks` may hold results: a message for each result, and one for each run of other blocks."""
        messages = [Message(role, path)]
        for index, block in enumerate(blocks):
            place = array / index
            if isinstance(block, dict) and (result := self.read_result(block, path, place)):
                self.add(messages[-1])
                self.add(result)
                messages += [result, Message(role, path)]
            else:
                messages[-1].origins.append(place)
                self.read_part(messages[-1], block, place)
        if len(messages) == 1:
            messages[0].origins = []
        if len(messages) == 1 or messages[-1].origins:
            self.add(messages[-1])

    def read_result(self, block: Json, turn: JsonPath, path: JsonPath) -> Message | None:
        """The message that `block` makes, if it is a tool's result."""
        return None

    def add_image(self, message: Message, url: str, path: JsonPath, detail: Any = None) -> None:
        message.images.append((len(message.parts), read_image(url, path, detail)))

    def add(self, message: Message) -> None:
        """Keep a message unless it has nothing to say. A tool's result always answers a call."""
        self._empty_last = None
        if not any(map(_TEXT, message.parts)):
            keeps_frame = message.images or message.role == "tool" or message.prefix
            if message is self._with_skipped_block and not message.calls:
                keeps_frame = True
            if not (keeps_frame or message.calls or message.tools):
                self._empty_last = message
                if message.parts and message.path.steps[0] == self.turns:
                    self.conversation.blank_messages += 1
                for part in (message.name, *message.reasoning):
                    if part and part.text:
                        self.leftovers.skip(part.path, "this, in a message with no content and no call,", part.text)
                return
            empty = Part("", (message.origins or [message.path])[0] / "content")
            message.parts = message.parts[:1] or ([empty] if keeps_frame else [])
        self.conversation.messages.append(message)

    def read_call(
        self, call_id: str | None, function: Json, key: str, path: JsonPath, place: JsonPath, name_key: str = "name"
    ) -> Call:
        """`function`, at `place`, holds the name, and the arguments under `key` as an object or a string."""
        name = required(function, name_key, place, str)
        arguments = optional(function, key, place, str, dict)
        if not isinstance(arguments, str):
            return Call(call_id, name, arguments or {}, None, path)
        try:
            parsed = parse_json(arguments)
        except TooLargeError as error:
            raise TooLargeError(f"{place / key}: {error}") from None
        except InputError:
            parsed = None
        if not isinstance(parsed, dict):
            return Call(call_id, name, None, arguments, path)
        self._room_for_arguments = check(parsed, place / key, self._room_for_arguments)
        return Call(call_id, name, parsed, arguments, path)

    def read_custom_call(self, call_id: str | None, call: Json, path: JsonPath, place: JsonPath) -> Call:
        arguments = {"input": optional(call, "input", place, str) or ""}
        return Call(call_id, required(call, "name", place, str), arguments, None, path)

    def _read_ending(self, body: Json) -> None:
        """A prefill, or no opener for the reply."""
        conversation = self.conversation
        continues = optional(body, "continue_final_message", ROOT, bool)
        if conversation.template_args.get("continue_final_message") is True:
            continues = True
        if continues and self._empty_last and self._empty_last.role == "assistant":
            self._empty_last.prefix, self._empty_last.reasoning = True, []
            self.add(self._empty_last)
        for message in conversation.messages[:-1]:
            message.prefix = False
        for last in conversation.messages[-1:]:
            last.prefix = last.prefix or bool(continues)
            conversation.opens_reply = not last.prefix
        if optional(body, "add_generation_prompt", ROOT, bool) is False:
            conversation.opens_reply = False


def text_field(item: Json, key: str, path: JsonPath) -> Part | None:
    text = optional(item, key, path, str)
    return None if text is None else Part(text, path / key)


def as_part(value: Any, path: JsonPath) -> Part:
    """A result that may be any JSON value."""
    return Part(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False), path)


def schema_format(schema: Any) -> Json:
    """A bare schema as the `response_format` of Chat Completions."""
    return {"type": "json_schema", "json_schema": {"schema": schema}}


def merged_turns(turns: list[Any], key: str, roles: Collection[str]) -> list[Any]:
    """Neighbours of one of these `roles` become one turn, whose `key` has the blocks of both."""
    merged: list[Any] = []
    for turn in turns:
        last = merged[-1] if merged else {}
        are_turns = all(isinstance(each, dict) and isinstance(each.get(key), list) for each in (last, turn))
        if are_turns and turn.get("role") in roles and turn.get("role") == last.get("role"):
            merged[-1] = last | {key: last[key] + turn[key]}
        else:
            merged.append(turn)
    return merged

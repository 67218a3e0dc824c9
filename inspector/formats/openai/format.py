"""The layout. What stands around each message is not published, so only the number of its tokens is written."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, groupby, pairwise
from typing import NamedTuple

from msgspec.structs import replace

from inspector.core.conversation import Call, Conversation, Json, Message, Part, Tool
from inspector.core.paths import ROOT, JsonPath
from inspector.core.prompt import ChatFormat, Prompt
from inspector.core.tracing import concat, joined, plain
from inspector.formats.openai.schemas import compact, declaration, response_name, response_section

FRAME = 4  # Around a message: a start, the role, a separator and an end.
OPENER = 2  # A start and the role. A separator follows, unless the model may address its reply itself.
FORCED_CALL = {"chat": 1, "responses": 4}  # After the name of the function that must be called.
FORCED_SCHEMA = {"chat": 2, "responses": 1}  # When the reply must follow a schema.
RESULT_FRAME = {"chat": 2, "responses": 3}  # Around a result, whose function's name stands in the place of a role.
EMPTY_ITEM = 1  # On Responses, an assistant's empty text before its call.
# From GPT-5 on:
CHANNEL = 2  # An assistant's text names its channel,
CALL_CHANNELS = 6  # and so do a call and its result.
TOOLS_HEADING = 15  # Tools have a message of their own.
TOOLS_GUIDANCE = 82  # Instructions come with them on Chat Completions, and when they are added later.


class Unpublished(NamedTuple):
    tokens: int


Pieces = Iterator[str | Unpublished]


@dataclass(frozen=True)
class OpenAI(ChatFormat):
    match_rate = 0.83  # Of the held-out bills. A test keeps it true.
    reasons: bool = False  # The o series, and GPT-5.
    has_channels: bool = False  # GPT-5.

    def render(self, conversation: Conversation, arguments: Json) -> Prompt:
        texts: list[str] = []
        unpublished: Counter[int] = Counter()
        length = 0
        for piece in _Writer(self, conversation, arguments.get("tool_choice")).pieces():
            if isinstance(piece, Unpublished):
                unpublished[length] += piece.tokens
            else:
                texts.append(piece)
                length += len(piece)
        return Prompt(concat(texts), pieces=texts, unpublished=+unpublished)


class _Writer:
    """One conversation, as pieces that are encoded apart."""

    def __init__(self, model: OpenAI, conversation: Conversation, tool_choice: object) -> None:
        self.model, self.conversation, self.tool_choice = model, conversation, tool_choice
        self.wire = "responses" if conversation.reading.wire == "responses" else "chat"
        self.on_chat = self.wire == "chat"
        self.callers = {call.path: (call, message) for message in conversation.messages for call in message.calls}
        shape = conversation.response_format or {}
        self.response_format = shape if shape.get("type") == "json_schema" else None

    def pieces(self) -> Pieces:
        conversation, messages = self.conversation, self.conversation.messages
        if conversation.tools and self.model.has_channels:
            yield Unpublished(TOOLS_HEADING + (TOOLS_GUIDANCE if self.on_chat else 0))
            yield _declarations(conversation.tools)
        if sections := [*self._sections()]:
            if self.on_chat:
                messages = _with_sections(messages, sections)
            else:  # Responses bills them with no message around them.
                yield joined("\n\n", sections)
        for bundle, run in groupby(messages, self._bundle_of):
            if bundle:
                yield from _bundled_results([*run])
            else:
                yield from chain.from_iterable(map(self._message, run))
        if self.on_chat:
            yield Unpublished(FRAME * conversation.blank_messages)
        if conversation.opens_reply:
            yield from self._opener()

    def _sections(self) -> Iterator[str]:
        tools = self.conversation.tools
        if tools and not self.model.has_channels:
            title = "# Tools\n\n" if self.on_chat else ""
            yield (
                title + "## functions\n\nnamespace functions {\n\n" + _declarations(tools) + "} // namespace functions"
            )
        if self.response_format:
            yield response_section(self.response_format)

    def _bundles(self, message: Message) -> bool:
        """Before GPT-5, Chat Completions writes several calls as one, to a function that makes them all."""
        return len(message.calls) > 1 and self.on_chat and not self.model.has_channels

    def _bundle_of(self, message: Message) -> JsonPath | None:
        """For the result of a bundled call, the path of the message that made it."""
        if message.answers is None:
            return None
        _, caller = self.callers[message.answers]
        return caller.path if self._bundles(caller) else None

    def _message(self, message: Message) -> Pieces:
        if message.role == "tool":
            yield from self._result(message)
        elif message.images or any(part.text for part in message.parts) or not (message.calls or message.tools):
            names_channel = message.role == "assistant" and self.model.has_channels
            yield Unpublished(FRAME + (CHANNEL if names_channel else 0))
            if message.name:
                yield ":" + message.name.text
            yield from _content(message)
        elif message.parts and not self.on_chat:
            yield Unpublished(EMPTY_ITEM)
        if message.tools:
            yield from (Unpublished(TOOLS_HEADING + TOOLS_GUIDANCE), _declarations(message.tools))
        if self._bundles(message):
            yield from _bundled_calls(message.calls)
        else:
            for call in message.calls:
                yield Unpublished(FRAME + (CALL_CHANNELS if self.model.has_channels else 0))
                yield from (" to=functions." + call.name, _arguments(call))

    def _result(self, message: Message) -> Pieces:
        name, is_parallel = message.name.text if message.name else "", False
        if message.answers:
            call, caller = self.callers[message.answers]
            name, is_parallel = call.name, len(caller.calls) > 1
        recipient = "" if is_parallel and not self.on_chat else " to=assistant"
        yield Unpublished(RESULT_FRAME[self.wire])
        yield f"functions.{plain(name)}{recipient}"
        yield from _content(message)

    def _opener(self) -> Pieces:
        tools, choice = self.conversation.tools, self.tool_choice
        may_call = bool(tools) and self.on_chat and choice != "none"
        yield Unpublished(OPENER if self.model.reasons or may_call else OPENER + 1)
        if self.model.has_channels:
            return
        if tools and isinstance(choice, dict) and isinstance(choice.get("function"), dict):
            yield f" to=functions.{choice['function'].get('name')}"
            yield Unpublished(FORCED_CALL[self.wire])
        elif self.response_format and not tools:
            if self.on_chat:
                yield plain(response_name(self.response_format))
            yield Unpublished(FORCED_SCHEMA[self.wire])


def _declarations(tools: list[Tool]) -> str:
    return concat(map(declaration, tools))


def _with_sections(messages: list[Message], sections: list[str]) -> list[Message]:
    """Chat Completions adds them to the system message, or makes one for them."""
    first, text = messages[0], joined("\n\n", sections)
    if first.role != "system":
        return [Message("system", ROOT, [Part(text, ROOT)]), *messages]
    return [replace(first, parts=[*first.parts, Part("\n\n" + text, ROOT)]), *messages[1:]]


def _content(message: Message) -> Iterator[str]:
    """Text parts run together, unless an image stands between them."""
    cuts = [0, *(before for before, _ in message.images), len(message.parts)]
    for start, end in pairwise(cuts):
        yield concat(part.text for part in message.parts[start:end])


def _arguments(call: Call) -> str:
    return (call.raw or "") if call.arguments is None else compact(call.arguments)


def _bundled_calls(calls: list[Call]) -> Pieces:
    uses = ['{"recipient_name":"functions.' + call.name + '","parameters":' + _arguments(call) + "}" for call in calls]
    yield from (Unpublished(FRAME), " to=multi_tool_use.parallel", '{"tool_uses":[' + joined(",", uses) + "]}")


def _bundled_results(results: list[Message]) -> Pieces:
    quoted = ["'" + concat(_content(result)) + "'" for result in results]
    yield from (Unpublished(FRAME - 1), "multi_tool_use.parallel to=assistant", "(" + joined(", ", quoted) + ")")

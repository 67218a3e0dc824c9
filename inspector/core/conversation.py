"""One conversation, whichever wire format it came in. Each piece keeps its path in the request as it was written.

A request has thousands of pieces. They hold no cycles, so `gc=False` spares the garbage collector from walking them.
"""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, Literal, NamedTuple

from msgspec import Struct, field
from msgspec.structs import replace

from inspector.core.images import Image, Wrapper
from inspector.core.notes import Note
from inspector.core.paths import ROOT, JsonPath, path_of
from inspector.core.tracing import joined, trace

Json = dict[str, Any]
# Whose rules a count follows: those documented for the hosted models, or those of the model's maker.
Rules = Literal["hosted", "maker"]
RULES_TITLES: dict[Rules, str] = {"hosted": "the hosted rules", "maker": "its maker's rules"}


class Reading(NamedTuple):
    """How an input was read."""

    wire: str = "text"
    title: str = "Text"
    wrappings: tuple[str, ...] = ()  # Innermost first.

    def __str__(self) -> str:
        return ", in ".join([self.title, *self.wrappings])


class Text(Struct):
    """What is counted as it is, with no chat format."""

    text: str
    path: JsonPath | None = None
    notes: list[Note] = field(default_factory=list)
    reading: Reading = Reading()
    model: str | None = None  # As the body names it.


class Part(Struct, frozen=True, gc=False):
    text: str
    path: JsonPath
    is_reference: bool = False  # The text is the name of a deferred tool, which this part loads.


class Tool(NamedTuple):
    definition: Json  # In the Chat Completions shape.
    path: JsonPath

    @property
    def function(self) -> Json:
        function: Json = self.definition["function"]
        return function


class Call(Struct, frozen=True, gc=False):
    id: str | None
    name: str
    arguments: Json | None  # None if they were a string that is no JSON object.
    raw: str | None  # The string, if they came as one.
    path: JsonPath


class Message(Struct, gc=False):
    role: str
    path: JsonPath
    parts: list[Part] = field(default_factory=list)
    images: list[tuple[int, Image]] = field(default_factory=list)  # Each after that many parts.
    reasoning: list[Part] = field(default_factory=list)
    reasoning_gap: str = "\n\n"
    calls: list[Call] = field(default_factory=list)
    call_id: Part | None = None
    answers: JsonPath | None = None  # The call that this is the result of.
    answers_unseen: bool = False  # That call is on the server, or is of a kind that is not counted.
    name: Part | None = None
    tools: list[Tool] = field(default_factory=list)
    is_pinned: bool = False  # The request is not valid without it.
    prefix: bool = False  # The reply continues this message, which is the last.
    origins: list[JsonPath] = field(default_factory=list)  # Its blocks or items, where it is not simply all of `path`.

    @property
    def kind(self) -> str:
        return "tool_result" if self.role == "tool" else self.role

    @property
    def thought(self) -> str:
        return joined(self.reasoning_gap, [part.text for part in self.reasoning])


class Source(Struct, frozen=True, gc=False):
    """A piece of the request that can reach the prompt."""

    path: JsonPath
    kind: str
    value: Any
    message: Message | None
    optional: bool = False  # Leaving it out loses no content.
    noun: str | None = None  # What to call it, where its kind would mislead.


class Conversation(Struct):
    messages: list[Message] = field(default_factory=list)
    tools: list[Tool] = field(default_factory=list)
    settings: Json = field(default_factory=dict)  # `reasoning_effort`, `thinking` and `tool_choice`.
    template_args: Json = field(default_factory=dict)
    response_format: Json | None = None
    response_format_path: JsonPath = ROOT / "response_format"
    opens_reply: bool = True  # The prompt ends with the opener of the reply.
    blank_messages: int = 0  # Those with nothing to say, which are not among `messages`.
    is_tool_list: bool = False  # Only the tools are the user's. The messages are those of `GREETING`.
    notes: list[Note] = field(default_factory=list)
    reading: Reading = Reading()
    model: str | None = None  # As the body names it.
    wrapper: Wrapper | None = None  # With one, the format is shown the images in `shown_images`.
    shown_images: frozenset[JsonPath] = frozenset()
    sent_at: datetime = field(default_factory=datetime.now)  # For templates that print the time.
    is_traced: bool = False

    @property
    def images(self) -> list[Image]:
        return [image for message in self.messages for _, image in message.images]

    @property
    def own_messages(self) -> list[Message]:
        return [] if self.is_tool_list else self.messages

    def tool_names(self) -> dict[JsonPath | None, str]:
        """By path, the tool that each definition, call and result belongs to, where that is known."""
        names: dict[JsonPath | None, str] = {tool.path: tool.function["name"] for tool in self.tools}
        for message in self.messages:
            for tool in message.tools:
                names[tool.path] = tool.function["name"]
            for call in message.calls:
                names[call.path] = call.name
            if message.role == "tool" and (name := names.get(message.answers) or (message.name and message.name.text)):
                own = (message.call_id, message.name, *message.parts, *(image for _, image in message.images))
                names.update((piece.path, name) for piece in own if piece)
        return names

    def sources(self) -> Iterator[Source]:
        """Everything that `traced` labels, in the request's order."""
        for tool in self.tools:
            yield Source(tool.path, "tool_definition", tool.definition, None)
        for message in self.own_messages:
            yield from _sources_of(message)
        if shape := self.response_format:
            wrapper = shape.get("json_schema")
            described = {"description": wrapper.get("description")} if isinstance(wrapper, dict) else {}
            value = {"json_schema": {"schema": response_schema(shape), **described}}
            yield Source(self.response_format_path, "system", value, None, wrapper is None, "response format")

    def traced(self) -> "Conversation":
        """A copy whose values remember their paths through whatever a format does to them."""
        return replace(
            self,
            messages=[_traced_message(message) for message in self.own_messages] or self.messages,
            tools=[_traced_tool(tool) for tool in self.tools],
            response_format=trace(self.response_format, (self.response_format_path,)),
            is_traced=True,
        )


# The smallest conversation, for learning what a format does.
GREETING = Conversation([Message("user", path_of("messages", 0), [Part("Hello", path_of("messages", 0, "content"))])])


def response_schema(response_format: Json) -> Any:
    wrapper = response_format.get("json_schema")
    return wrapper.get("schema", wrapper) if isinstance(wrapper, dict) else wrapper


def _sources_of(message: Message) -> Iterator[Source]:
    if name := message.name:  # A result's name only repeats its call's.
        yield Source(name.path, message.kind, name.text, message, message.role == "tool", "name")
    if call_id := message.call_id:
        yield Source(call_id.path, message.kind, call_id.text, message, optional=True)
    for part in message.reasoning:
        yield Source(part.path, "reasoning", part.text, message)
    for part in message.parts:
        yield Source(part.path, message.kind, part.text, message, part.is_reference)
    for tool in message.tools:
        yield Source(tool.path, "tool_definition", tool.definition, message)
    for call in message.calls:
        yield Source(call.path, "tool_call", {"name": call.name, "arguments": call.arguments or {}}, message)


def _traced_message(message: Message) -> Message:
    return Message(
        message.role,
        message.path,
        parts=[*map(_traced_part, message.parts)],
        images=message.images,
        reasoning=message.reasoning and [*map(_traced_part, message.reasoning)],
        reasoning_gap=message.reasoning_gap,
        calls=message.calls and [*map(_traced_call, message.calls)],
        call_id=message.call_id and _traced_part(message.call_id),
        answers=message.answers,
        answers_unseen=message.answers_unseen,
        name=message.name and _traced_part(message.name),
        tools=message.tools and [*map(_traced_tool, message.tools)],
        prefix=message.prefix,
        origins=message.origins,
    )


def _traced_part(part: Part) -> Part:
    return Part(trace(part.text, (part.path,)), part.path, part.is_reference)


def _traced_tool(tool: Tool) -> Tool:
    return Tool(trace(tool.definition, (tool.path,)), tool.path)


def _traced_call(call: Call) -> Call:
    path, arguments = call.path, (call.path, "arguments")
    identity = trace(call.id, (path, "id")), trace(call.name, (path, "name"))
    return Call(*identity, trace(call.arguments, arguments), trace(call.raw, arguments), path)

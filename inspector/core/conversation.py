"""One conversation, whichever wire format it came in. Each piece keeps its path in the request as it was written."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from inspector.core.images import Image
from inspector.core.notes import Note
from inspector.core.paths import ROOT, JsonPath, path_of
from inspector.core.tracing import trace

Json = dict[str, Any]


class Part(NamedTuple):
    text: str
    path: JsonPath


class Tool(NamedTuple):
    definition: Json  # In the Chat Completions shape.
    path: JsonPath

    @property
    def function(self) -> Json:
        function: Json = self.definition["function"]
        return function


class Call(NamedTuple):
    id: str | None
    name: str
    arguments: Json | None  # None if they were a string that is no JSON object.
    raw: str | None  # The string, if they came as one.
    path: JsonPath


@dataclass(slots=True)
class Message:
    role: str
    path: JsonPath
    parts: list[Part] = field(default_factory=list)
    images: list[tuple[int, Image]] = field(default_factory=list)  # Each after that many parts.
    reasoning: Part | None = None
    calls: list[Call] = field(default_factory=list)
    call_id: Part | None = None
    name: Part | None = None
    tools: list[Tool] = field(default_factory=list)
    prefix: bool = False  # The reply continues this message.
    origins: list[JsonPath] = field(default_factory=list)  # Its blocks or items, where it is not simply all of `path`.

    @property
    def kind(self) -> str:
        return "tool_result" if self.role == "tool" else self.role


class Source(NamedTuple):
    """A piece of the request that can reach the prompt."""

    path: JsonPath
    kind: str
    value: Any
    message: Message | None
    optional: bool = False  # Leaving it out loses no content.


@dataclass(slots=True)
class Conversation:
    messages: list[Message] = field(default_factory=list)
    tools: list[Tool] = field(default_factory=list)
    settings: Json = field(default_factory=dict)  # `reasoning_effort`, `thinking` and `tool_choice`.
    template_args: Json = field(default_factory=dict)
    response_format: Json | None = None
    response_format_path: JsonPath = ROOT / "response_format"
    notes: list[Note] = field(default_factory=list)
    sent_at: datetime = field(default_factory=datetime.now)  # For templates that print the time.
    is_traced: bool = False

    @property
    def images(self) -> list[Image]:
        return [image for message in self.messages for _, image in message.images]

    def sources(self) -> Iterator[Source]:
        """Everything that `traced` labels, in the request's order."""
        for tool in self.tools:
            yield Source(tool.path, "tool_definition", tool.definition, None)
        for message in self.messages:
            for label in filter(None, (message.name, message.call_id)):
                yield Source(label.path, message.kind, label.text, message, optional=True)
            if message.reasoning:
                yield Source(message.reasoning.path, "reasoning", message.reasoning.text, message)
            for part in message.parts:
                yield Source(part.path, message.kind, part.text, message)
            for tool in message.tools:
                yield Source(tool.path, "tool_definition", tool.definition, message)
            for call in message.calls:
                value = {"name": call.name, "arguments": call.arguments or {}}
                yield Source(call.path, "tool_call", value, message)
        if shape := self.response_format:
            schema = {"json_schema": {"schema": response_schema(shape)}}
            yield Source(self.response_format_path, "system", schema, None, optional="json_schema" not in shape)

    def traced(self) -> "Conversation":
        """A copy whose values remember their paths through whatever a format does to them."""
        return Conversation(
            messages=[_traced_message(message) for message in self.messages],
            tools=[_traced_tool(tool) for tool in self.tools],
            response_format=trace(self.response_format, (self.response_format_path,)),
            sent_at=self.sent_at,
            is_traced=True,
        )


# The smallest conversation, for learning what a format does.
GREETING = Conversation([Message("user", path_of("messages", 0), [Part("Hello", path_of("messages", 0, "content"))])])


def response_schema(response_format: Json) -> Any:
    wrapper = response_format.get("json_schema")
    return wrapper.get("schema", wrapper) if isinstance(wrapper, dict) else wrapper


def _traced_message(message: Message) -> Message:
    return Message(
        message.role,
        message.path,
        parts=[_traced_part(part) for part in message.parts],
        reasoning=message.reasoning and _traced_part(message.reasoning),
        calls=[_traced_call(call) for call in message.calls],
        call_id=message.call_id and _traced_part(message.call_id),
        name=message.name and _traced_part(message.name),
        tools=[_traced_tool(tool) for tool in message.tools],
        prefix=message.prefix,
    )


def _traced_part(part: Part) -> Part:
    return Part(trace(part.text, (part.path,)), part.path)


def _traced_tool(tool: Tool) -> Tool:
    return Tool(trace(tool.definition, (tool.path,)), tool.path)


def _traced_call(call: Call) -> Call:
    path, arguments = call.path, (call.path, "arguments")
    identity = trace(call.id, (path, "id")), trace(call.name, (path, "name"))
    return Call(*identity, trace(call.arguments, arguments), trace(call.raw, arguments), path)

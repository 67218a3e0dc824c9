"""Messages made of typed parts, as Vercel's AI SDK and OpenTelemetry's GenAI conventions write them."""

from typing import Any

from inspector.core.conversation import Json, Message
from inspector.core.display import printable
from inspector.core.json_values import expect, optional, required
from inspector.core.paths import JsonPath
from inspector.request.leftovers import NO_CONTENT
from inspector.request.reader import as_part, text_field
from inspector.request.wires.chat import ChatCompletions

# Each thing has several spellings.
_ID, _NAME = ("toolCallId", "id"), ("toolName", "name")
_ARGUMENTS, _OUTPUT = ("input", "args", "arguments"), ("output", "response", "result", "errorText")
_MEDIA = ("url", "uri", "image", "data", "content")
_FOR_THE_APP = NO_CONTENT | {"metadata", "providerOptions", "providerMetadata", "callProviderMetadata"}


class MessagesWithParts(ChatCompletions):
    name, title = "parts", "Messages with parts"
    fields = (*ChatCompletions.fields, "system", "id", "trigger", "messageId")
    marks = frozenset({"message.parts", "block=tool-call", "block=tool-result", "block=reasoning"})
    borrows = ChatCompletions.marks | {"messages", "system", "block=image", "tool.input_schema"}

    def read(self, body: Json) -> None:
        self.read_system(body, "system")
        super().read(body)

    def read_item(self, item: Json, path: JsonPath) -> None:
        key = "parts" if item.get("parts") else "content"
        if not isinstance(item.get(key), list) or item.keys() & {"tool_calls", "tool_call_id"}:
            return super().read_item(item, path)
        role, parts = self.read_role(item, path), item[key]
        # The SDK once kept a copy of the text parts in `content`.
        copy = "".join(str(part.get("text")) for part in parts if isinstance(part, dict) and part.get("type") == "text")
        taken = ("content",) if item.get("content") == copy else ()
        self.leftovers.besides(item, path, key, *taken, harmless=_FOR_THE_APP)
        message, results = Message(role, path), list[Message]()
        for index, part in enumerate(parts):
            place = path / key / index
            kind = optional(expect(part, place, dict), "type", place, str) or "text"
            is_tool = kind.startswith(("tool-", "tool_call", "dynamic-tool"))
            if results and not is_tool:  # One message of the SDK holds every step of a reply.
                self.add_step(message, results)
                message, results = Message(role, path), []
            if is_tool:
                results += self.read_tool_part(message, kind, part, place)
            else:
                self.read_other_part(message, kind, part, place)
            message.origins.append(place)
        self.add_step(message, results)

    def add_step(self, message: Message, results: list[Message]) -> None:
        if message.role != "tool" or message.parts or not results:
            self.add(message)
        for result in results:
            self.add(result)

    def read_other_part(self, message: Message, kind: str, part: Json, path: JsonPath) -> None:
        if kind in ("text", "reasoning"):
            key = _key(part, ("text", "content", "reasoning"))
            texts = message.parts if kind == "text" else message.reasoning
            texts.append(as_part(required(part, key, path, str), path))
        elif _is_image(kind, part) and isinstance(part.get(key := _key(part, _MEDIA)), str):
            self.add_image(message, part[key], path)
        elif kind == "image_url":
            return self.read_block(message, kind, part, path)
        elif kind != "step-start":
            return self.skip_block(message, path, f"a part of type `{printable(kind)}`", part)
        else:
            key = "type"
        self.leftovers.besides(part, path, key, "filename", harmless=_FOR_THE_APP)

    def read_tool_part(self, message: Message, kind: str, part: Json, path: JsonPath) -> list[Message]:
        """A call, its result, or both. The call is added to `message`, and the result is returned."""
        fields, place = part, path
        if kind == "tool-invocation":
            self.leftovers.besides(part, path, "toolInvocation", harmless=_FOR_THE_APP)
            fields, place = required(part, "toolInvocation", path, dict), path / "toolInvocation"
        identity, name, arguments, output = (_key(fields, keys) for keys in (_ID, _NAME, _ARGUMENTS, _OUTPUT))
        self.leftovers.besides(fields, place, identity, name, arguments, output, harmless=_FOR_THE_APP)
        call_id, is_result = text_field(fields, identity, place), kind in ("tool-result", "tool_call_response")
        if not is_result:
            named = {name: kind.removeprefix("tool-")} | fields
            message.calls.append(self.read_call(call_id.text if call_id else None, named, arguments, path, place, name))
        if not (is_result or output in fields):
            return []
        text = as_part(_unwrapped(fields.get(output, "")), place / output)
        return [Message("tool", message.path, [text], call_id=call_id, origins=[path])]


def _key(fields: Json, spellings: tuple[str, ...]) -> str:
    return next((key for key in spellings if key in fields), spellings[0])


def _is_image(kind: str, part: Json) -> bool:
    declared = (kind, *(part.get(key) for key in ("modality", "mediaType", "mimeType", "mime_type")))
    return any(str(name).partition("/")[0] == "image" for name in declared)


def _unwrapped(output: Any) -> Any:
    """The SDK wraps what a tool returned, as in `{"type": "json", "value": …}`."""
    is_wrapped = isinstance(output, dict) and output.keys() == {"type", "value"}
    return output["value"] if is_wrapped and output["type"] in ("text", "json", "error-text", "error-json") else output

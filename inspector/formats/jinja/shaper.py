"""Messages as the dicts that one template reads."""

import json
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter

from msgspec.structs import replace

from inspector.core.conversation import Call, Json, Message, Part
from inspector.core.errors import FormatError
from inspector.core.notes import Note
from inspector.core.paths import JsonPath
from inspector.core.prompt import joined_system_note
from inspector.core.tracing import derived, joined
from inspector.formats.jinja.habits import Habits, name_results

# As in `transformers`, a prefill is rendered with a tag after it, and the prompt is cut there.
_END_OF_PREFILL = "CONTINUE_FINAL_MESSAGE_TAG "
_IS_REFERENCE = attrgetter("is_reference")
MANY_SYSTEMS = 100  # From here on, a template that grows one string from them is slow.


def cut_at_prefill(prompt: str, message: Message) -> str:
    if (end := prompt.rfind(_END_OF_PREFILL.strip())) < 0:
        raise FormatError(f"{message.path}: the chat template leaves out this message, so it cannot be continued")
    is_trimmed = not prompt.startswith(_END_OF_PREFILL, end)
    return prompt[:end].rstrip() if is_trimmed else prompt[:end]


class Shaper:
    """Turns messages into the dicts that one template reads, noting what that changes."""

    def __init__(self, habits: Habits, shown_images: frozenset[JsonPath]) -> None:
        self.habits = habits
        self.shown_images = shown_images
        self.notes: list[Note] = []

    def messages(self, messages: list[Message]) -> list[Json]:
        if any(message.role == "system" for message in messages[1:]) and not self.habits.keeps_later_systems:
            messages = self.with_one_system(messages)
        elif len(messages) > MANY_SYSTEMS:
            messages = self.with_gathered_systems(messages)
        if any(message.answers_unseen for message in messages) and self.habits.needs_calls_before_results:
            messages = [self.as_user_turn(message) if message.answers_unseen else message for message in messages]
        shaped: list[Json] = []
        for message in messages:
            if message.role == "tool" and any(map(_IS_REFERENCE, message.parts)):
                shaped += self.with_references(message)
            else:
                shaped.append(self.message(message))
        if any(message.call_id for message in messages) and self.habits.searches_for_result_names:
            name_results(shaped)
        return shaped

    def with_one_system(self, messages: list[Message]) -> list[Message]:
        systems = [message for message in messages if message.role == "system"]
        self.notes += [joined_system_note(message) for message in systems if message is not messages[0]]
        # Each system message's first part carries on from the last part of the one before.
        runs: list[list[str]] = [[]]
        for message in systems:
            runs[-1] += [part.text for part in message.parts[:1]]
            runs += [[part.text] for part in message.parts[1:]]
        first = replace(systems[0], parts=[Part(joined("\n\n", run), systems[0].path) for run in runs])
        return [first, *(message for message in messages if message.role != "system")]

    def with_gathered_systems(self, messages: list[Message]) -> list[Message]:
        """The same prompt, in linear time."""
        systems = [message for message in messages if message.role == "system"]
        if len(systems) <= MANY_SYSTEMS or self.shown_images or not self.habits.gathers_systems:
            return messages
        parts = [part for message in systems for part in message.parts]
        return [
            replace(message, parts=parts if message is systems[-1] else []) if message.role == "system" else message
            for message in messages
        ]

    def as_user_turn(self, result: Message) -> Message:
        reason = "the format refuses a result whose call is not in the request, so it stands as a user's turn"
        self.notes.append(Note("moved", result.path, reason))
        return replace(result, role="user", call_id=None)

    def with_references(self, result: Message) -> Iterator[Json]:
        """A template reads references only in a list of their own."""
        for are_references, run in groupby(result.parts, _IS_REFERENCE):
            parts = [*run]
            shaped = self.message(replace(result, parts=parts))
            if are_references:
                shaped["content"] = [{"type": "tool_reference", "name": part.text} for part in parts]
            yield shaped

    def message(self, message: Message) -> Json:
        shaped: Json = {"role": message.role}
        texts = [part.text for part in message.parts]
        if message.prefix:
            texts[-1:] = [joined("", [*texts[-1:], _END_OF_PREFILL])]
        if self.shown_images and any(image.path in self.shown_images for _, image in message.images):
            shaped["content"] = self.with_images(texts, message)
        elif texts or not message.calls or self.habits.needs_content_beside_calls:
            shaped["content"] = self.habits.content(message.role, texts)
        if message.reasoning:
            shaped |= dict.fromkeys(("reasoning_content", "reasoning", "thinking"), message.thought)
        if message.calls:
            shaped["tool_calls"] = [self.call(call) for call in message.calls]
        if message.call_id:
            shaped["tool_call_id"] = message.call_id.text
        if message.name:
            shaped["name"] = message.name.text
        if message.tools:
            shaped["tools"] = [tool.definition for tool in message.tools]
        return shaped

    def with_images(self, texts: list[str], message: Message) -> list[Json]:
        parts: list[Json] = [{"type": "text", "text": text} for text in texts]
        for before, image in reversed(message.images):
            if image.path in self.shown_images:
                parts.insert(before, {"type": "image"})
        return parts

    def call(self, call: Call) -> Json:
        arguments: Json | str | None = call.arguments
        if arguments is None and self.habits.reads_string_arguments:
            arguments = call.raw
        elif arguments is None:
            arguments = {}
            self.notes.append(Note("dropped", call.path, "the arguments are not a JSON object, so they count as {}"))
        elif self.habits.needs_string_arguments:
            arguments = call.raw or derived(json.dumps(arguments, ensure_ascii=False), arguments)
        shaped = {"type": "function", "function": {"name": call.name, "arguments": arguments}}
        return shaped if call.id is None else {"id": call.id, **shaped}

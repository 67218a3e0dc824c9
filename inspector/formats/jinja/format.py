"""A chat format that is a Jinja template, given the conversation in the shapes that it reads."""

import hashlib
import json
from dataclasses import replace
from datetime import datetime
from functools import partial

from inspector.core.conversation import Call, Conversation, Json, Message, Part
from inspector.core.errors import FormatError
from inspector.core.notes import Note
from inspector.core.prompt import ChatFormat, Prompt, joined_system_note
from inspector.core.tracing import derived, joined
from inspector.formats.jinja.habits import Habits, name_results
from inspector.formats.jinja.isolation import render_isolated
from inspector.formats.jinja.render import render_here

# The sha256 of templates that we have read, and know to take time and memory in step with their input. They run in
# this process, which is faster. Every other template runs in a worker that can be stopped.
REVIEWED = {
    "172dc74a35e1752df75ecfb2b2cf9326d2852bb1379868ebeec9571654489679",  # GLM-5.2
    "82753bef5cedc4932c1ed509b5c9a12be680fd86d1adb65bc3f7398d11c8eebc",  # Nemotron 3 Ultra
    "11421244f67553498e5c8112dae02802025bcc4305ec45ad380af95c96f9fe64",  # MiniMax-M3
    "82dc16c314f46cefe61b1bf553bc99ee8d48a0f7c057302a3e2762d2416f20d0",  # Kimi K2.5
    "444819b8ad4612870827ac05b9147fe9e3344d3850cae8c2790898fc514099ff",  # Laguna-S-2.1
    "0aa1aa0c729d90176dcaa00c440c8faffca2957ffb2cc4b79456ee6d02bcf43b",  # Inkling
    "3134ac101acd29d3ab41297707cc1a85699f5f0acb283fdeb0681e3750998403",  # MiMo-V2.5
    "84437b9746423f042920c15289ac84d4eba7a50a11ebc05e8b414c460f814873",  # Hy3
    "872be49dbb638044ad01b60388f48d469ff2980e5f0dccdc22ec907db54d0788",  # SmolLM2
}


class JinjaFormat(ChatFormat):
    def __init__(self, templates: dict[str, str], special_tokens: dict[str, str]) -> None:
        self.templates = templates  # By name. `tool_use` is taken when there are tools, and otherwise `default`.
        self.special_tokens = special_tokens
        self._renderers = {
            name: partial(render_here if _sha256(source) in REVIEWED else render_isolated, source)
            for name, source in templates.items()
        }
        self._habits = {name: Habits(partial(self._run, name, datetime.now())) for name in templates}

    def template_name(self, conversation: Conversation) -> str:
        name = "tool_use" if conversation.tools and "tool_use" in self.templates else "default"
        if name not in self.templates:
            raise FormatError(f"The model has no default chat template, only: {', '.join(self.templates)}")
        return name

    def extra_variables(self, conversation: Conversation) -> Json:
        """What a model's own code gives its template beside the conversation."""
        return {}

    def render(self, conversation: Conversation, arguments: Json, opener: bool = True) -> Prompt:
        name = self.template_name(conversation)
        shaper = _Shaper(self._habits[name])
        variables = {
            "messages": shaper.messages(conversation.messages),
            "tools": [tool.definition for tool in conversation.tools] or None,
            "add_generation_prompt": opener,
            **({"response_format": conversation.response_format} if conversation.response_format else {}),
            **self.extra_variables(conversation),
            **arguments,
        }
        return Prompt(self._run(name, conversation.sent_at, variables, conversation.is_traced), shaper.notes)

    def _run(self, name: str, now: datetime, variables: Json, traced: bool = False) -> str:
        given = {"documents": None, "strftime_now": now.strftime, **self.special_tokens, **variables}
        return self._renderers[name](given, traced)


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


class _Shaper:
    """Turns messages into the dicts that one template reads, noting what that changes."""

    def __init__(self, habits: Habits) -> None:
        self.habits = habits
        self.notes: list[Note] = []

    def messages(self, messages: list[Message]) -> list[Json]:
        if any(message.role == "system" for message in messages[1:]) and not self.habits.keeps_later_systems:
            messages = self.with_one_system(messages)
        shaped = [self.message(message) for message in messages]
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

    def message(self, message: Message) -> Json:
        shaped: Json = {"role": message.role}
        if message.parts or not message.calls or self.habits.needs_content_beside_calls:
            shaped["content"] = self.habits.content(message.role, [part.text for part in message.parts])
        if message.reasoning:
            shaped |= dict.fromkeys(("reasoning_content", "reasoning", "thinking"), message.reasoning.text)
        if message.calls:
            shaped["tool_calls"] = [self.call(call) for call in message.calls]
        if message.call_id:
            shaped["tool_call_id"] = message.call_id.text
        if message.name:
            shaped["name"] = message.name.text
        if message.tools:
            shaped["tools"] = [tool.definition for tool in message.tools]
        return shaped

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

"""Which shapes of input a template reads, learned by rendering small samples. Nothing depends on its name."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, cached_property
from typing import Any

from inspector.core.conversation import Json
from inspector.core.errors import FormatError
from inspector.core.tracing import joined

_CALL_ID = "call00001"  # Some templates insist on nine letters and digits.
_SCHEMA = {"type": "object", "properties": {"key": {"type": "string", "description": "A key"}}, "required": ["key"]}
_TOOL = {"type": "function", "function": {"name": "first_tool", "description": "A tool", "parameters": _SCHEMA}}
_OBJECT, _STRING = {"key": "probed"}, '{"key":  "probed"}'


class Habits:
    def __init__(self, render: Callable[[Json], str]) -> None:
        self._render = render
        self.reads_lists = cache(self._reads_lists)
        self.needs_lists = cache(self._needs_lists)
        self.with_image = cache(self._with_image)

    def _reads_lists(self, role: str) -> bool:
        """Whether it writes each text part of that role, and not the list itself."""
        prompt = self._with_content(role, _text_parts(["Alpha1", "Bravo2"]))
        dumped = ("'text': 'Alpha1'", '"text": "Alpha1"', '"text":"Alpha1"', "&#39;Alpha1", "&#34;Alpha1")
        return "Alpha1" in prompt and "Bravo2" in prompt and not any(form in prompt for form in dumped)

    def _needs_lists(self, role: str) -> bool:
        """Whether it reads only lists, as some vision models' templates do."""
        shapes = "Alpha1", _text_parts(["Alpha1"])
        return ["Alpha1" in self._with_content(role, content) for content in shapes] == [False, True]

    def _with_image(self, role: str) -> str:
        return self._with_content(role, [{"type": "image"}])

    @cached_property
    def keeps_later_systems(self) -> bool:
        prompt = self._with_systems(["Alpha1"], ["Bravo2"])
        return "Alpha1" in prompt and "Bravo2" in prompt

    @cached_property
    def gathers_systems(self) -> bool:
        """Whether it adds all the system texts to one string, so that the last message may as well hold them all."""
        first, second = " Alpha1\n", " Bravo2\n"
        prompt = self._with_systems([first], [second])
        return first in prompt and second in prompt and prompt == self._with_systems([""], [first, second])

    @cached_property
    def reads_string_arguments(self) -> bool:
        return _STRING in self._with_call(_STRING)

    @cached_property
    def needs_string_arguments(self) -> bool:
        prompt = self._with_call(_OBJECT)
        return ("probed" not in prompt or repr(_OBJECT) in prompt) and self.reads_string_arguments

    @cached_property
    def needs_content_beside_calls(self) -> bool:
        """Whether a call with no content makes it fail, or print None."""
        absent, empty = self._with_call(self._arguments, has_content=False), self._with_call(self._arguments)
        return bool(empty) and (not absent or absent.count("None") > empty.count("None"))

    @cached_property
    def searches_for_result_names(self) -> bool:
        """Whether it searches all the calls for each result's name, which `name_results` does in linear time."""
        messages: list[Json] = [{"role": "user", "content": "Hi"}]
        for name, answered in (("first_tool", _CALL_ID), ("second_tool", _CALL_ID), ("third_tool", "call00009")):
            messages.append({"role": "assistant", "content": "", "tool_calls": [_call(name, self._arguments)]})
            messages.append({"role": "tool", "content": "Done", "tool_call_id": answered})
        prompt = self._sample(messages)
        name_results(messages)
        return prompt.count("third_tool") > prompt.count("second_tool") and prompt == self._sample(messages)

    @cached_property
    def needs_calls_before_results(self) -> bool:
        """Whether it refuses, or leaves out, a result that follows no call."""
        return "Alpha1" not in self._sample([self._turn("tool", "Alpha1") | {"tool_call_id": _CALL_ID}])

    @cached_property
    def reads_references(self) -> bool:
        """Whether it declares a tool again where a result refers to it."""
        referring = self._with_call(self._arguments, [{"type": "tool_reference", "name": "first_tool"}])
        return referring.count("A tool") > self._with_call(self._arguments).count("A tool")

    @property
    def _arguments(self) -> Json | str:
        return _STRING if self.needs_string_arguments else _OBJECT

    def content(self, role: str, texts: list[str]) -> str | list[Json]:
        """Texts in a shape that the template reads for that role."""
        if len(texts) > 1 and self.reads_lists(role):
            return _text_parts(texts)
        text = texts[0] if len(texts) == 1 else joined("\n", texts)
        return _text_parts([text]) if self.needs_lists(role) else text

    def _turn(self, role: str, text: str) -> Json:
        return {"role": role, "content": self.content(role, [text])}

    def _with_systems(self, first: list[str], later: list[str]) -> str:
        turns = [("system", first), ("user", ["Hi"]), ("assistant", ["Hello"]), ("system", later), ("user", ["Go"])]
        return self._sample([{"role": role, "content": self.content(role, texts)} for role, texts in turns])

    def _with_content(self, role: str, content: Any) -> str:
        if role == "tool":
            return self._with_call(self._arguments, result=content)
        message = {"role": role, "content": content}
        if role == "user":
            return self._sample([message])
        question = self._turn("user", "Hi")
        return self._sample([message, question] if role == "system" else [question, message, question])

    def _with_call(self, arguments: Any, result: Any = "Done", has_content: bool = True) -> str:
        reply = self._turn("assistant", "") if has_content else {"role": "assistant"}
        messages: list[Json] = [
            self._turn("user", "Hi"),
            reply | {"tool_calls": [_call("first_tool", arguments)]},
            {"role": "tool", "content": result, "tool_call_id": _CALL_ID, "name": "first_tool"},
        ]
        return self._sample(messages, [_TOOL])

    def _sample(self, messages: list[Json], tools: list[Any] | None = None) -> str:
        with suppress(FormatError):
            return self._render({"messages": messages, "tools": tools, "add_generation_prompt": True})
        return ""


def _text_parts(texts: list[str]) -> list[Json]:
    return [{"type": "text", "text": text} for text in texts]


def name_results(messages: list[Json]) -> None:
    """Swap each result's call id for the name of the last call with that id."""
    names = {call.get("id"): call["function"]["name"] for message in messages for call in message.get("tool_calls", ())}
    for message in messages:
        call_id = message.pop("tool_call_id", None)
        if call_id and call_id in names and not message.get("name"):
            message["name"] = names[call_id]


def _call(name: str, arguments: Any) -> Json:
    return {"id": _CALL_ID, "type": "function", "function": {"name": name, "arguments": arguments}}

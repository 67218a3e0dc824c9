"""A request on a model, which can be counted again with any edits."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from inspector.core.conversation import Conversation, Json, Tool
from inspector.core.errors import InputError
from inspector.core.paths import JsonPath
from inspector.counting import Encoded, encode, read_for_model
from inspector.inspection.result import Inspection, explain
from inspector.models.catalog import ModelName
from inspector.request.edits import Edit, value_at
from inspector.request.objects import as_json
from inspector.request.paste import Input, Paste, as_paste
from inspector.request.recognise import as_body
from inspector.request.tools import chosen_names, places_in
from inspector.request.wires import WIRES


@dataclass(frozen=True, eq=False)
class Subject:
    paste: Paste
    whole: Inspection
    thinking: str | bool | None = None
    template_args: Json | None = None

    @classmethod
    def of(
        cls,
        input: Input,
        model: ModelName | None,
        thinking: str | bool | None,
        template_args: Json | None,
        wire: str | None,
    ) -> "Subject":
        paste = as_paste(input, wire)
        whole = explain(*read_for_model(paste, model), thinking, template_args)
        return cls(paste, whole, thinking, template_args)

    @property
    def conversation(self) -> Conversation:
        if self.whole.conversation is None:
            raise InputError("This needs a request with messages or tools, and the input is plain text.")
        return self.whole.conversation

    @cached_property
    def body(self) -> Json:
        return as_body(as_json(self.paste.value), self.whole.reading.wire)

    def edited(self, edits: Iterable[Edit]) -> Paste:
        """The request with those `edits`, in its own wire format."""
        edits, wire, tools = [*edits], WIRES[self.whole.reading.wire], self.conversation.tools
        removed = {edit.path for edit in edits if edit.change is None}
        gone = {name for tool in tools if tool.path in removed for name in self._names(tool)}
        body = wire.edited(self.body, edits, gone) if edits else self.body
        value = body.get(wire.turns, []) if isinstance(self.paste.value, list) else body
        return replace(self.paste, value=value, wire=wire.name, wrappings=())

    def _names(self, tool: Tool) -> list[str]:
        """As the prompt has it, and as it was written, which differs in a namespace."""
        function, _ = places_in(value_at(self.body, tool.path), tool.path)
        return [tool.function["name"], value_at(self.body, function / "name")]

    def encoded(self, edits: Iterable[Edit]) -> Encoded:
        return encode(*read_for_model(self.edited(edits), self.whole.entry), self.thinking, self.template_args)

    def inspected(self, edits: Iterable[Edit]) -> Inspection:
        content, model = read_for_model(self.edited(edits), self.whole.entry)
        return explain(content, model, self.thinking, self.template_args).at_rates(self.whole.own_rates)

    @cached_property
    def forced_tools(self) -> set[JsonPath]:
        names = set(chosen_names(WIRES[self.whole.reading.wire].tool_choice(self.body)))
        return {tool.path for tool in self.conversation.tools if names.intersection(self._names(tool))}

"""Bodies that hold one text: `text`, as the hosted service takes it, and `prompt`, as completion endpoints do."""

from inspector.core.conversation import Conversation, Json, Message, Part, Text
from inspector.core.errors import InputError
from inspector.core.json_values import expect, optional, required
from inspector.core.paths import ROOT
from inspector.request.leftovers import SETTINGS
from inspector.request.reader import WireFormat


class TextBody(WireFormat):
    name, title, turns, fields = "text", "Text", "text", ("text",)

    @classmethod
    def holds(cls, body: Json) -> bool:
        return isinstance(body.get("text"), str)

    def content(self, body: Json) -> Text:
        self.leftovers.besides(body, ROOT, "text", harmless=SETTINGS)
        return Text(required(body, "text", ROOT, str), notes=self.leftovers.notes)


# With one of these, Ollama and the AI SDK lay the prompt out as a user's turn.
_AS_A_TURN = ("system", "images", "tools", "think", "options", "keep_alive")


class PromptBody(WireFormat):
    name, title, turns, fields = "prompt", "Prompt", "prompt", ("prompt", "system", "images", "tools")
    marks, borrows = frozenset({"prompt"}), frozenset({"system"})

    @classmethod
    def holds(cls, body: Json) -> bool:
        return isinstance(body.get("prompt"), str | list)

    def content(self, body: Json) -> Text | Conversation:
        if any(body.get(key) is not None for key in _AS_A_TURN) and not body.get("raw"):
            return super().content(body)
        self.leftovers.besides(body, ROOT, "prompt", harmless=SETTINGS)
        prompt = _prompt(body)
        return Text(prompt.text, prompt.path, self.leftovers.notes)

    def read(self, body: Json) -> None:
        self.read_tools(body)
        self.read_system(body, "system")
        message = Message("user", ROOT / "prompt", [_prompt(body)])
        for index, image in enumerate(optional(body, "images", ROOT, list) or ()):
            place = ROOT / "images" / index
            self.add_image(message, expect(image, place, str), place)
        self.add(message)
        if isinstance(body.get("think"), bool):
            self.conversation.settings["thinking"] = body["think"]


def _prompt(body: Json) -> Part:
    prompt, path = required(body, "prompt", ROOT, str, list), ROOT / "prompt"
    if isinstance(prompt, str):
        return Part(prompt, path)
    if len(prompt) != 1:
        raise InputError(f"prompt: an array of {len(prompt):,} is several prompts, or ids. Count one text at a time.")
    return Part(expect(prompt[0], path / 0, str), path / 0)

"""The counting path: read, render, encode. Everything else reads its result."""

from collections.abc import Sequence
from typing import NamedTuple

from inspector.core.conversation import Conversation, Json
from inspector.core.images import CountedImage
from inspector.core.json_values import check, expect
from inspector.core.notes import Note
from inspector.core.prompt import Prompt
from inspector.models.catalog import ModelName, choose_model
from inspector.models.loading import load
from inspector.models.model import Model
from inspector.request.recognise import Input, read
from inspector.vocabulary.vocabulary import Ids

_RESERVED = ("messages", "tools", "add_generation_prompt")


class Encoded(NamedTuple):
    model: Model
    conversation: Conversation | None  # None for plain text.
    arguments: Json
    prompt: Prompt
    ids: Ids
    images: Sequence[CountedImage] = ()
    notes: Sequence[Note] = ()  # From reading and rendering.

    @property
    def total(self) -> int:
        return len(self.ids) + sum(image.tokens for image in self.images)


def count(
    input: Input,
    model: ModelName | None = None,
    *,
    thinking: str | bool | None = None,
    template_args: Json | None = None,
    wire: str | None = None,
) -> int:
    """The exact number of input tokens.

    Args:
        input: A str is text, a dict is a request body, and a list is a bare `messages` array.
        model: A catalog name, a Hub repo or a folder. The default is the body's own `model`.
        thinking: True, False or a mode. It wins over the body's own settings.
        template_args: Other variables for the chat template.
        wire: The body's format, where its own marks are not to decide.

    Raises:
        InspectorError: The input is bad, or the model cannot be had.
    """
    return encode(read(input, wire), load(choose_model(input, model)), thinking, template_args).total


def encode(
    content: str | Conversation, model: Model, thinking: str | bool | None = None, template_args: Json | None = None
) -> Encoded:
    """Lay `content` out for `model`, and encode it. `thinking` and `template_args` are as `count` takes them."""
    if isinstance(content, str):
        return Encoded(model, None, {}, Prompt(content), model.vocabulary.encode(content))
    if template_args is not None:
        check(expect(template_args, "template arguments", dict), "template arguments")
    asked = model.thinking.arguments(content, thinking, template_args)
    arguments = {key: value for key, value in asked.items() if key not in _RESERVED}
    ignored = [
        Note("uncounted", f"chat_template_kwargs.{key}", "ignored: it cannot be replaced")
        for key in _RESERVED
        if key in asked
    ]
    prompt = model.chat_format.render(content, arguments)
    vocabulary = model.vocabulary
    ids = vocabulary.encode(prompt.text) if prompt.pieces is None else vocabulary.encode_pieces(prompt.pieces)
    images = [model.image_rule(image) for image in content.images]
    return Encoded(model, content, arguments, prompt, ids, images, [*content.notes, *ignored, *prompt.notes])

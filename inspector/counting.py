"""The counting path: read, render, encode. Everything else reads its result."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from inspector.core.conversation import Conversation, Json, Text
from inspector.core.images import CountedImage
from inspector.core.json_values import check, expect
from inspector.core.notes import Note
from inspector.core.prompt import Prompt
from inspector.formats.image_rules import hosted
from inspector.models.catalog import ModelName, choose_model
from inspector.models.loading import load
from inspector.models.model import Model
from inspector.request.paste import Input, as_paste
from inspector.vocabulary.vocabulary import Ids, shared_length

_RESERVED = ("messages", "tools", "add_generation_prompt")


class Rendered(Struct, frozen=True):
    model: Model
    content: Text | Conversation
    arguments: Json
    prompt: Prompt
    images: Sequence[CountedImage]
    notes: Sequence[Note]  # From reading and rendering.


class Encoded(Rendered, frozen=True):
    ids: Ids
    added: range | None = None  # For a tool list, the tokens that it adds to the prompt. Only they are counted.
    unpublished: int = 0  # Tokens that have no ids, since their text is not known.

    @property
    def total(self) -> int:
        with_ids = len(self.ids if self.added is None else self.added)
        return with_ids + self.unpublished + sum(image.tokens for image in self.images)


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
        input: A str is text, a dict is a request body, and a list is a bare array of messages or tools. The SDKs' own
            objects may stand inside them. A `pathlib.Path` is read as the command line reads a file.
        model: A catalog name, a Hub repo or a folder. The default is the body's own `model`.
        thinking: True, False or a mode. It wins over the body's own settings.
        template_args: Other variables for the chat template.
        wire: The body's format, where its own marks are not to decide.

    Raises:
        InspectorError: The input is bad, or the model cannot be had.
    """
    return encode(*read_for_model(input, model, wire), thinking, template_args).total


def read_for_model(input: Input, model: ModelName | None, wire: str | None = None) -> tuple[Text | Conversation, Model]:
    """The content of `input`, read under the rules of its model, and that model."""
    paste = as_paste(input, wire)
    entry = choose_model(paste.model, model)
    return paste.read(entry.rules), load(entry)


def encode(
    content: Text | Conversation, model: Model, thinking: str | bool | None = None, template_args: Json | None = None
) -> Encoded:
    return encode_rendered(render(content, model, thinking, template_args))


def render(
    content: Text | Conversation, model: Model, thinking: str | bool | None, template_args: Json | None
) -> Rendered:
    """Lay `content` out for `model`. `thinking` and `template_args` are as `count` takes them."""
    if isinstance(content, Text):
        return Rendered(model, content, {}, Prompt(content.text), (), content.notes)
    if template_args is not None:
        check(expect(template_args, "template arguments", dict), "template arguments")
    asked = model.thinking.arguments(content, thinking, template_args)
    arguments = {key: value for key, value in asked.items() if key not in _RESERVED}
    ignored = [
        Note("uncounted", f"chat_template_kwargs.{key}", "ignored: it cannot be replaced")
        for key in _RESERVED
        if key in asked
    ]
    content = _with_readable_references(content, model)
    content, images = _with_counted_images(content, model)
    prompt = model.chat_format.render(content, arguments)
    return Rendered(model, content, arguments, prompt, images, [*content.notes, *ignored, *prompt.notes])


def encode_rendered(rendered: Rendered) -> Encoded:
    model, content, prompt = rendered.model, rendered.content, rendered.prompt
    ids, added, unpublished = _ids(prompt, model), None, sum(prompt.unpublished.values())
    if isinstance(content, Conversation) and content.is_tool_list:
        without = model.chat_format.render(replace(content, tools=[]), rendered.arguments)
        added = _added(_ids(without, model), ids)
        unpublished -= sum(without.unpublished.values())
    return Encoded(model, content, rendered.arguments, prompt, rendered.images, rendered.notes, ids, added, unpublished)


def _ids(prompt: Prompt, model: Model) -> Ids:
    vocabulary = model.vocabulary
    return vocabulary.encode(prompt.text) if prompt.pieces is None else vocabulary.encode_pieces(prompt.pieces)


def _with_readable_references(conversation: Conversation, model: Model) -> Conversation:
    references = [part for message in conversation.messages for part in message.parts if part.is_reference]
    if not references or model.chat_format.reads_references(conversation):
        return conversation
    notes = [Note("dropped", part.path, "the format has no references to deferred tools") for part in references]
    messages = [
        replace(message, parts=[part for part in message.parts if not part.is_reference])
        for message in conversation.messages
    ]
    return replace(conversation, messages=messages, notes=[*conversation.notes, *notes])


def _with_counted_images(conversation: Conversation, model: Model) -> tuple[Conversation, list[CountedImage]]:
    """Apply the model's rule. Where that has wrapper tokens, the format is to write them."""
    rule, images = model.image_rule, []
    for message in conversation.messages:
        for _, image in message.images:
            if rule.wrapper and not model.chat_format.shows_images(
                conversation, message.role, rule.wrapper.placeholder
            ):
                images.append(rule.uncounted(image, f"the format has no images in {message.role} messages"))
            else:
                images.append(rule(image))
    if not images:
        return conversation, images
    notes = [*conversation.notes, *(_uncounted_note(image) for image in images if not image.counted)]
    shown = frozenset(image.path for image in images if image.counted and rule.wrapper)
    return replace(conversation, notes=notes, wrapper=rule.wrapper if shown else None, shown_images=shown), images


def _uncounted_note(image: CountedImage) -> Note:
    return Note("uncounted", image.path, f"{image.formula}. By the hosted rule it would add {hosted(image).tokens:,}.")


def _added(before: Ids, after: Ids) -> range:
    """As many tokens of `after` as it has more than `before`, ending where the two agree again."""
    more = max(0, len(after) - len(before))
    shared_start = shared_length(before, after)
    end = len(after) - shared_length(before[shared_start:][::-1], after[::-1])
    return range(end - more, end)

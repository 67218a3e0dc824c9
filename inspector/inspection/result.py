"""A count with its working."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from inspector.core.conversation import Conversation, Json, Reading, Rules, Text
from inspector.core.images import CountedImage
from inspector.core.notes import Note
from inspector.core.tracing import Span
from inspector.counting import Encoded, Rendered, encode_rendered, read_for_model, render
from inspector.inspection import audit
from inspector.inspection.attribution import Attribution
from inspector.inspection.segments import OVERHEAD, Segment, cut, excerpt
from inspector.models.background import in_background
from inspector.models.catalog import Entry, ModelName
from inspector.models.model import Model
from inspector.models.prices import Price, Rates, price_of
from inspector.request.paste import Input, offer_of_request
from inspector.vocabulary.boundaries import Boundaries, find_boundaries
from inspector.vocabulary.vocabulary import Ids

_WORTH_A_THREAD = 50_000  # Characters.


@dataclass(frozen=True, repr=False)
class Inspection:
    """A count with its working. It is a plain value: it can be pickled, and it keeps no model in memory."""

    entry: Entry
    context_window: int | None
    total: int
    prompt: str
    thinking: str | None
    reading: Reading
    segments: list[Segment] = field(hash=False)
    images: list[CountedImage] = field(hash=False)
    notes: list[Note] = field(hash=False)
    id_array: Ids = field(compare=False)
    boundaries: Boundaries = field(compare=False)
    conversation: Conversation | None = field(compare=False)  # None for plain text.
    arguments: Json = field(compare=False)  # What the format was given beside the conversation.
    match_rate: float | None = None  # Where it is not `exact`, the share of recorded bills that such counts equal.
    spans: list[Span] = field(default_factory=list, compare=False)  # Where each field of the request is in the prompt.
    own_rates: Rates = field(default_factory=dict, hash=False)

    @property
    def model(self) -> str:
        return self.entry.id

    @property
    def rules(self) -> Rules:
        return self.entry.rules

    @property
    def exact(self) -> bool:
        """False where the model's layout is not published, and was worked out from bills."""
        return self.match_rate is None

    @property
    def read_as(self) -> str:
        """How the input was read, such as `Chat Completions, in a curl command`."""
        return str(self.reading)

    @cached_property
    def ids(self) -> list[int]:
        """The prompt's ids. Images and unpublished tokens add to the total, but have none."""
        ids: list[int] = self.id_array.tolist()
        return ids

    @cached_property
    def price(self) -> Price:
        return price_of(self.entry, self.total, self.own_rates)

    def at_rates(self, rates: Rates) -> "Inspection":
        """The same count, with the user's own `rates` in the place of the reference ones."""
        return self if rates == self.own_rates else replace(self, own_rates=rates)

    @property
    def cost(self) -> float | None:
        """USD at the input price, or None if that is unknown."""
        return self.price.cost(self.total)

    @property
    def overhead(self) -> int:
        return sum(segment.tokens for segment in self.segments if segment.kind in OVERHEAD)

    def __repr__(self) -> str:
        return f"<Inspection of {self.total:,} tokens on {self.model}, with {len(self.notes)} notes>"


def inspect(
    input: Input,
    model: ModelName | None = None,
    *,
    thinking: str | bool | None = None,
    template_args: Json | None = None,
    wire: str | None = None,
) -> Inspection:
    """Count, and trace every token to its source.

    `input`, `model`, `thinking`, `template_args` and `wire` are as `count` takes them, and the errors are the same.
    """
    content, loaded = read_for_model(input, model, wire)
    if isinstance(input, str) and wire is None:
        content.notes += offer_of_request(input, "give it as a dict, or as a pathlib.Path")
    return explain(content, loaded, thinking, template_args)


def explain(
    content: Text | Conversation, model: Model, thinking: str | bool | None = None, template_args: Json | None = None
) -> Inspection:
    """Encode `content`, and work out where each token came from, and what was lost on the way."""
    encoded, attribution = _encoded_and_traced(render(content, model, thinking, template_args))
    content, prompt, ids = encoded.content, encoded.prompt.text, encoded.ids
    data = prompt.encode()
    boundaries = find_boundaries(model.vocabulary, prompt, data, ids)
    notes = [
        *audit.other_model(content.model, model.entry),
        *model.notes,
        *audit.measured(encoded.notes, model.vocabulary),
    ]
    conversation = attribution.conversation if attribution else None
    if attribution:
        segments = cut(encoded, attribution, boundaries)
        notes += audit.dropped(attribution)
        notes += audit.moved(attribution, encoded.notes)
    else:
        path = content.path if isinstance(content, Text) else None
        segments = [Segment("text", path, prompt, encoded.total, 0)] if prompt else []
    notes += audit.controls(encoded, segments, attribution)
    notes += audit.unspelled(encoded, segments, boundaries, data)
    spans = attribution.spans if attribution else []
    if (added := encoded.added) is not None:
        cut_off = len(data[: boundaries.starts[added.start]].decode(errors="ignore")) if added else 0
        spans = [(start - cut_off, end - cut_off, label) for start, end, label in spans]
        segments, boundaries = excerpt(segments, boundaries, added, encoded.unpublished)
        prompt, ids = "".join(segment.text for segment in segments), ids[added.start : added.stop]
    return Inspection(
        entry=model.entry,
        context_window=model.context,
        total=encoded.total,
        prompt=prompt,
        thinking=model.thinking.mode_of(encoded.arguments) if conversation else None,
        reading=content.reading,
        segments=segments,
        images=[*encoded.images],
        notes=notes,
        id_array=ids,
        boundaries=boundaries,
        conversation=conversation,
        arguments=encoded.arguments,
        spans=spans,
        match_rate=model.chat_format.match_rate if conversation else None,
    )


def _encoded_and_traced(rendered: Rendered) -> tuple[Encoded, Attribution | None]:
    if isinstance(content := rendered.content, Text):
        return encode_rendered(rendered), None
    if len(rendered.prompt.text) < _WORTH_A_THREAD:
        return encode_rendered(rendered), Attribution(rendered, content)
    encoding = in_background(lambda: encode_rendered(rendered))  # It needs no GIL, and tracing needs no ids.
    attribution = Attribution(rendered, content)
    return encoding.result(), attribution

"""A count with its working."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from inspector.core.conversation import Json
from inspector.core.images import Image
from inspector.core.notes import Note
from inspector.counting import Encoded, encode
from inspector.inspection import audit
from inspector.inspection.attribution import Attribution
from inspector.inspection.segments import OVERHEAD, Segment, cut
from inspector.models.catalog import ModelName, choose_model
from inspector.models.loading import load
from inspector.models.prices import Price, price_of
from inspector.request.recognise import Input, Wire, read
from inspector.vocabulary.boundaries import find_boundaries


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Tracing makes many short-lived objects, and the collector would walk the whole heap for them again and again."""
    if was_on := gc.isenabled():
        gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class Inspection:
    @_collector_paused()
    def __init__(self, encoded: Encoded) -> None:
        model, conversation = encoded.model, encoded.conversation
        self.encoded = encoded
        self.model: str = model.entry.id
        self.context_window: int | None = model.entry.context
        self.total: int = encoded.total
        self.prompt: str = encoded.prompt.text
        self.images: list[Image] = conversation.images if conversation else []
        self.thinking: str | None = model.thinking.mode_of(encoded.arguments) if conversation else None
        data = self.prompt.encode()
        self.boundaries = find_boundaries(model.vocabulary, self.prompt, data, encoded.ids)
        self.notes: list[Note] = [*model.notes]
        self.segments: list[Segment]
        attribution = None
        if conversation:
            attribution = Attribution(encoded, conversation)
            self.segments = cut(conversation, attribution, self.boundaries)
            self.notes += [*conversation.notes, *encoded.prompt.notes, *self._unexplained(attribution)]
        else:
            self.segments = [Segment("text", None, self.prompt, self.total, 0)] if self.prompt else []
        self.notes += audit.controls(encoded, self.segments, attribution)
        self.notes += audit.unspelled(encoded, self.segments, self.boundaries, data)

    @cached_property
    def ids(self) -> list[int]:
        """The prompt's ids. Images add to the total, but have none."""
        ids: list[int] = self.encoded.ids.tolist()
        return ids

    @cached_property
    def price(self) -> Price:
        return price_of(self.encoded.model.entry, self.total)

    @property
    def cost(self) -> float | None:
        """USD at the input price, or None if that is unknown."""
        return self.price.cost(self.total)

    @property
    def overhead(self) -> int:
        return sum(segment.tokens for segment in self.segments if segment.kind in OVERHEAD)

    def _unexplained(self, attribution: Attribution) -> list[Note]:
        """What the audit finds, less the moves that the format has already given its reason for."""
        explained = {note.path for note in self.encoded.prompt.notes if note.kind == "moved"}
        messages = {path: source.message.path for path, source in attribution.sources.items() if source.message}
        moves = [note for note in audit.moved(attribution) if messages[note.path or ""] not in explained]
        return [*audit.dropped(attribution), *moves]

    def __repr__(self) -> str:
        return f"<Inspection of {self.total:,} tokens on {self.model}, with {len(self.notes)} notes>"


def inspect(
    input: Input,
    model: ModelName | None = None,
    *,
    thinking: str | bool | None = None,
    template_args: Json | None = None,
    wire: Wire | None = None,
) -> Inspection:
    """Count as `count` does, and trace every token to its source."""
    return Inspection(encode(read(input, wire), load(choose_model(input, model)), thinking, template_args))

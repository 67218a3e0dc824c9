"""Why a bill differs from our count. Each known cause is tried by counting again."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from inspector.core.conversation import RULES_TITLES, Conversation, Json
from inspector.core.display import several, some
from inspector.core.errors import FormatError, InputError
from inspector.counting import Encoded, encode
from inspector.inspection.audit import measured
from inspector.models.catalog import ModelName, choose_model, under_rules
from inspector.models.loading import load
from inspector.models.model import Model
from inspector.request.paste import Input, Paste, as_paste

CACHE_BLOCK = 64  # DeepSeek caches whole blocks of this many tokens, and OpenAI of twice as many.
NEARLY = 0.1  # A cause that leaves more than this share of the gap may be a coincidence.


class Cause(NamedTuple):
    kind: Literal["thinking", "rules", "opener", "uncounted", "cached", "image"]
    tokens: int  # What it adds to our total. It is negative where the bill is lower.
    sentence: str
    measured: bool = True  # False where its size cannot be counted, and the gap only fits it.


@dataclass(frozen=True)
class BillGap:
    total: int
    billed: int
    causes: tuple[Cause, ...] = ()
    hints: tuple[str, ...] = ()  # What may lie behind the unexplained tokens.

    @property
    def unexplained(self) -> int:
        return self.billed - self.total - _sum(self.causes)

    @property
    def summary(self) -> str:
        gap = self.billed - self.total
        if not gap:
            return f"The bill of {self.billed:,} equals our count."
        difference = f"{several(abs(gap), 'token')} {'above' if gap > 0 else 'below'} our count"
        rest = f"{self.unexplained:+,} unexplained" if self.unexplained else "nothing unexplained"
        return f"The bill of {self.billed:,} is {difference}, with {rest}."


Causes = tuple[Cause, ...]


def explain_bill(
    input: Input,
    model: ModelName | None = None,
    billed: int | None = None,
    *,
    thinking: str | bool | None = None,
    template_args: Json | None = None,
    wire: str | None = None,
) -> BillGap:
    """The causes that close the gap between our count and a bill.

    Args:
        input: Text or a request, as `count` takes it. So are `model` and the keyword arguments.
        billed: The input tokens on the bill. The default is the usage of a response that was pasted with the request.

    Raises:
        InspectorError: The input is bad, there is no billed figure, or the model cannot be had.
    """
    paste = as_paste(input, wire)
    if billed is None and paste.billed:
        billed = paste.billed.input
    if type(billed) is not int or billed < 0:
        raise InputError("Give the billed input tokens as a whole number, or paste the response after its request")
    entry = choose_model(paste.model, model)
    request = _Request(paste, load(entry), thinking, template_args)
    encoded = request.encoded()
    gap = billed - encoded.total
    if not gap:
        return BillGap(encoded.total, billed)
    causes = _closing(gap, [*_combinations(request, encoded)], [*_fitting(gap, encoded)])
    hints = () if _sum(causes) == gap else tuple(_hints(gap - _sum(causes), encoded))
    return BillGap(encoded.total, billed, causes, hints)


@dataclass(frozen=True)
class _Request:
    paste: Paste
    model: Model
    thinking: str | bool | None
    template_args: Json | None
    has_opener: bool = True

    def encoded(self) -> Encoded:
        content = self.paste.read(self.model.entry.rules)
        if isinstance(content, Conversation) and not self.has_opener:
            content.opens_reply = False
        return encode(content, self.model, self.thinking, self.template_args)


def _closing(gap: int, combinations: list[Causes], fitting: list[Cause]) -> Causes:
    """The fewest measured causes that close the gap. Failing that, one that fits it, or the nearest."""
    if exact := [causes for causes in combinations if _sum(causes) == gap]:
        return min(exact, key=len)
    if fitting:
        return (fitting[0],)
    alone = [causes for causes in combinations if len(causes) == 1]
    near = [causes for causes in alone if abs(gap - _sum(causes)) <= NEARLY * abs(gap)]
    known_missing = [causes for causes in alone if causes[0].kind == "uncounted" and _sum(causes) < gap]
    return min(near or known_missing, key=lambda causes: abs(gap - _sum(causes)), default=())


def _combinations(request: _Request, ours: Encoded) -> Iterator[Causes]:
    """Each way to count again, with and without each thing that a bill adds or leaves out."""
    for causes, variant, encoded in _variants(request, ours):
        combined = [causes]
        for extra in (*_opener(variant, encoded), *_uncounted(encoded), *_cached(request.paste)):
            combined += [(*earlier, extra) for earlier in combined]
        yield from combined


def _variants(request: _Request, ours: Encoded) -> Iterator[tuple[Causes, _Request, Encoded]]:
    yield (), request, ours
    if not isinstance(ours.content, Conversation):
        return
    thinking, entry = request.model.thinking, request.model.entry
    assumed = thinking.mode_of(ours.arguments)
    for mode in thinking.switches:
        sentence = f"The provider counted with thinking {mode}, and we assumed {assumed}."
        yield from _recounted(replace(request, thinking=mode), ours, Cause("thinking", 0, sentence))
    if other := under_rules(entry, "maker" if entry.rules == "hosted" else "hosted"):
        sentence = f"The provider counted this model under {RULES_TITLES[other.rules]}, as {other.id}."
        yield from _recounted(replace(request, model=load(other)), ours, Cause("rules", 0, sentence))


def _recounted(variant: _Request, ours: Encoded, cause: Cause) -> Iterator[tuple[Causes, _Request, Encoded]]:
    with suppress(FormatError):  # The provider would have refused it too.
        encoded = variant.encoded()
        if encoded.total != ours.total:
            yield (cause._replace(tokens=encoded.total - ours.total),), variant, encoded


def _opener(request: _Request, encoded: Encoded) -> Iterator[Cause]:
    with suppress(FormatError):
        if tokens := replace(request, has_opener=False).encoded().total - encoded.total:
            unbilled = encoded.model.chat_format.unbilled_opener
            yield Cause("opener", -unbilled or tokens, "The bill leaves out the tokens that open the reply.")


def _uncounted(encoded: Encoded) -> Iterator[Cause]:
    notes = [note for note in measured(encoded.notes, encoded.model.vocabulary) if note.tokens]
    if notes:
        places = some([note.path for note in notes if note.path])
        sentence = f"The bill has the text of parts that we do not count: {places}."
        yield Cause("uncounted", sum(note.tokens or 0 for note in notes), sentence)


def _cached(paste: Paste) -> Iterator[Cause]:
    if paste.billed and paste.billed.cached:
        yield Cause("cached", -paste.billed.cached, "The tokens that were read from a cache are billed apart.")


def _fitting(gap: int, encoded: Encoded) -> Iterator[Cause]:
    """Causes whose size we cannot count, where the gap is one that they could make."""
    rule = encoded.model.image_rule
    unsized = [image for image in encoded.images if not image.counted or rule.stands_in(image)]
    tokens = gap + sum(image.tokens for image in unsized)
    if unsized and rule.could_cost(tokens, len(unsized)):
        reason = "we never download a URL" if all(image.width is None for image in unsized) else "we cannot count it"
        places = some([image.path for image in unsized])
        yield Cause("image", gap, f"The bill fits if {places} came to {tokens:,}: {reason}.", measured=False)
    if gap < 0 and gap % CACHE_BLOCK == 0:
        sentence = f"The gap is whole cache blocks of {CACHE_BLOCK} tokens, so cached input may be billed apart."
        yield Cause("cached", gap, sentence, measured=False)


def _hints(left: int, encoded: Encoded) -> Iterator[str]:
    uncounted = [note.path for note in encoded.notes if note.kind == "uncounted" and note.path]
    if left > 0 and uncounted:
        yield f"We cannot count all of {some(uncounted)}, and the provider does."
    if left < 0:
        yield "Some providers bill cached input apart. Add any cache reads and writes to the figure."
    if not isinstance(encoded.content, Conversation):
        yield "This was counted as plain text. A chat request adds the tokens of its format."
    elif encoded.model.chat_format.match_rate is not None:
        yield "This model's layout is not published, so our count may be the one that is off."


def _sum(causes: Causes) -> int:
    return sum(cause.tokens for cause in causes)

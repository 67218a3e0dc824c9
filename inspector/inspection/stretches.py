"""From the spans that tracing gives, one for each field, to the stretches that a reader would mark."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from msgspec import Struct

from inspector.core.conversation import Source
from inspector.core.json_values import parse_prefix
from inspector.core.paths import JsonPath
from inspector.core.tracing import KEY, LITERAL, Label, Span

# A tool or a call is one stretch, with the template's markup between its fields. Longer text than this is not markup.
MAX_MARKUP = 200
_STRUCTURED = ("tool_definition", "tool_call")


class Stretch(Struct, gc=False):
    start: int
    end: int
    kind: str
    path: JsonPath | None
    is_field: bool = False  # Of an object, so markup may stand between it and the one before.
    is_echo: bool = False  # A call's name or id, written again.

    def is_near(self, following: "Stretch") -> bool:
        return self.path == following.path and following.start - self.end <= MAX_MARKUP


def stretches_of(prompt: str, spans: list[Span], sources: dict[JsonPath, Source]) -> list[Stretch]:
    """The stretches of `prompt` that came from `sources`, in order."""
    fields = [*_labelled(_with_literals(spans), sources)]
    _keep_inner_echoes(fields)
    stretches = _joined(fields)
    _widen_to_objects(stretches, prompt)
    return stretches


def _with_literals(spans: list[Span]) -> list[Span]:
    """A boolean or a null has no source, so it goes with the key before it: [strict]: [true] → [strict: true]"""
    kept: list[Span] = []
    after_key = False
    for span in spans:
        start, end, label = span
        if label != LITERAL:
            kept.append(span)
        elif after_key:
            key_start, key_end, key = kept[-1]
            if start - key_end <= MAX_MARKUP:
                kept[-1] = key_start, end, key
        after_key = label[-1] is KEY
    return kept


def _labelled(spans: list[Span], sources: dict[JsonPath, Source]) -> Iterator[Stretch]:
    seen: set[Label] = set()
    for start, end, label in spans:
        source = sources.get(label[0])
        if source is None:
            yield Stretch(start, end, "untraced", None)
            continue
        is_echo = False
        if len(label) == 2 and label[1] in ("name", "id"):
            is_echo = label in seen
            seen.add(label)
        yield Stretch(start, end, source.kind, source.path, len(label) > 1 or source.kind in _STRUCTURED, is_echo)


def _keep_inner_echoes(fields: list[Stretch]) -> None:
    """An echo is in the frame of the call's result, unless more of the call follows: to=[f] name=[f] args=[{}]"""
    for following, field in pairwise(reversed(fields)):
        if field.is_echo and not following.is_echo and field.is_near(following):
            field.is_echo = False


def _joined(fields: list[Stretch]) -> list[Stretch]:
    """One stretch for fields of one source that touch, or have only markup between: [f]([a]=[1]) → [f(a=1])"""
    stretches = fields[:1]
    for field in fields[1:]:
        last = stretches[-1]
        crosses_markup = field.is_field and not field.is_echo
        if (crosses_markup or field.start == last.end) and last.is_near(field):
            last.end = field.end
        else:
            stretches.append(field)
    return stretches


def _widen_to_objects(stretches: list[Stretch], prompt: str) -> None:
    """Where an object is spelled as JSON field by field, its brackets are its own: {"[a": 1]} → [{"a": 1}]"""
    for index, stretch in enumerate(stretches):
        if stretch.kind not in _STRUCTURED or prompt.startswith("{", stretch.start):
            continue
        earliest = max(stretches[index - 1].end if index else 0, stretch.start - MAX_MARKUP)
        latest = stretches[index + 1].start if index + 1 < len(stretches) else len(prompt)
        if (start := prompt.rfind("{", earliest, stretch.start)) >= 0:
            with suppress(ValueError):
                end = start + parse_prefix(prompt[start : min(latest, stretch.end + MAX_MARKUP)])[1]
                if end >= stretch.end:
                    stretch.start, stretch.end = start, end

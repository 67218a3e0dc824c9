"""Which characters of a prompt came from which part of the request."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass

from inspector.core.conversation import Conversation, Source
from inspector.core.errors import FormatError, RunawayTemplateError
from inspector.core.json_values import parse_prefix
from inspector.core.paths import JsonPath
from inspector.core.tracing import KEY, LITERAL, UNTRACED, Label, Span, spans_of
from inspector.counting import Encoded
from inspector.inspection.opener import opener_start

# A tool or a call is one stretch, with the template's markup between its fields. Longer text than this is not markup.
MAX_MARKUP = 200
_STRUCTURED = ("tool_definition", "tool_call")


@dataclass(slots=True)
class Stretch:
    start: int
    end: int
    kind: str
    path: JsonPath | None


class Attribution:
    def __init__(self, encoded: Encoded, conversation: Conversation) -> None:
        self.prompt = encoded.prompt.text
        self.sources = {source.path: source for source in conversation.sources()}
        self.spans = _traced_spans(encoded, conversation)
        self.is_complete = all(label != UNTRACED for _, _, label in self.spans)
        self.spans_by_path: defaultdict[str, list[Span]] = defaultdict(list)
        for span in self.spans:
            self.spans_by_path[span[2][0]].append(span)
        self.stretches = _stretches(self.spans, self.sources)
        _widen_to_objects(self.stretches, self.prompt)
        tail = self.stretches[-1].end if self.stretches else 0
        self.opener_start = opener_start(encoded, conversation, tail)


def _traced_spans(encoded: Encoded, conversation: Conversation) -> list[Span]:
    """Render again with traces. They are believed only if that gives the very same prompt."""
    with suppress(FormatError, RunawayTemplateError):
        traced = encoded.model.chat_format.render(conversation.traced(), encoded.arguments).text
        if traced == encoded.prompt.text:
            return spans_of(traced)
    return [(0, len(encoded.prompt.text), UNTRACED)]


def _stretches(spans: list[Span], sources: dict[JsonPath, Source]) -> list[Stretch]:
    stretches: list[Stretch] = []
    seen: set[Label] = set()
    after_key = False
    for start, end, label in spans:
        last = stretches[-1] if stretches else None
        near = last is not None and start - last.end <= MAX_MARKUP
        if label == LITERAL:
            if last and near and after_key:
                last.end = end
            after_key = False
            continue
        source = sources.get(label[0])
        kind, path = (source.kind, source.path) if source else ("untraced", None)
        # A call's name or id that comes again is often in the frame of its result, which is not the call's.
        is_echo = label in seen and label[1:] in (("name",), ("id",))
        is_structured = kind in _STRUCTURED or len(label) > 1
        if last and last.path == path and (start == last.end or (is_structured and near and not is_echo)):
            before = stretches[-2] if is_structured and not is_echo and len(stretches) > 1 else None
            if before and before.path == path and last.start - before.end <= MAX_MARKUP:
                stretches.pop()  # The echo was inside the call after all.
            stretches[-1].end = end
        else:
            stretches.append(Stretch(start, end, kind, path))
        seen.add(label)
        after_key = label[-1] is KEY
    return stretches


def _widen_to_objects(stretches: list[Stretch], prompt: str) -> None:
    """Where a template spells a tool or a call as JSON field by field, the object's own brackets belong to it."""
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

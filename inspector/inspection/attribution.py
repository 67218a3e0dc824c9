"""Which characters of a prompt came from which part of the request."""

from collections import defaultdict
from contextlib import suppress

from inspector.core.conversation import Conversation
from inspector.core.errors import FormatError, RunawayTemplateError
from inspector.core.tracing import UNTRACED, Span, spans_of
from inspector.counting import Rendered
from inspector.inspection.opener import opener_start
from inspector.inspection.stretches import stretches_of


class Attribution:
    def __init__(self, rendered: Rendered, conversation: Conversation) -> None:
        self.conversation = conversation
        self.prompt = rendered.prompt.text
        self.sources = {source.path: source for source in conversation.sources()}
        self.spans = _traced_spans(rendered, conversation)
        self.spans_by_path: defaultdict[str, list[Span]] = defaultdict(list)
        for span in self.spans:
            _, _, label = span
            self.spans_by_path[label[0]].append(span)
        self.is_complete = UNTRACED[0] not in self.spans_by_path
        self.stretches = stretches_of(self.prompt, self.spans, self.sources)
        tail = self.stretches[-1].end if self.stretches else 0
        self.opener_start = opener_start(rendered, conversation, tail)


def _traced_spans(rendered: Rendered, conversation: Conversation) -> list[Span]:
    """Render again with traces. They are believed only if that gives the very same prompt."""
    with suppress(FormatError, RunawayTemplateError):
        traced = rendered.model.chat_format.render(conversation.traced(), rendered.arguments).text
        if traced == rendered.prompt.text:
            return spans_of(traced)
    return [(0, len(rendered.prompt.text), UNTRACED)]

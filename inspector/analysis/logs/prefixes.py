"""The short cut for an agent's calls, each of which repeats the one before.

Only the longest is read and traced. A shorter one is still rendered in full, since a template may rewrite history, and
it takes the longer one's breakdown only if its prompt and its tokens prove to be the same up to its last content.
"""

from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import accumulate

import numpy as np
from msgspec.structs import replace

from inspector.analysis.logs.pieces import KINDS, TOKEN, UNPUBLISHED, Count, Piece, Run, turn_of
from inspector.core.conversation import Conversation, Json
from inspector.core.errors import InputError
from inspector.core.prompt import Prompt
from inspector.inspection.result import Inspection, explain
from inspector.inspection.segments import OVERHEAD
from inspector.models.model import Model
from inspector.request.recognise import marks_in
from inspector.vocabulary.vocabulary import Ids

_EARLY = 10  # Messages.


class Longest:
    """A request that has been read, and which of its starts would be read as just that start of it."""

    def __init__(self, body: Json, turns: bytes, conversation: Conversation, run: Run) -> None:
        self.body, self.turns, self.conversation, self.run = body, turns, conversation, run
        self.trace: Trace | None = None

    @cached_property
    def fewest_turns(self) -> float:
        """With fewer, a mark would be missing, and the body could be taken for another format."""
        conversation, firsts = self.conversation, dict[str, int]()
        for sign, steps in marks_in(self.body):
            firsts.setdefault(sign, int(steps[1]) if steps[0] == "messages" and len(steps) > 1 else 0)
        looks_ahead = "message.clear_at" in firsts or any(each.answers_unseen for each in conversation.messages)
        if looks_ahead or conversation.blank_messages or conversation.messages[-1].prefix:
            return np.inf
        return max(firsts.values(), default=0) + 1

    @cached_property
    def message_turns(self) -> list[int]:
        return [turn_of(message.path) for message in self.conversation.messages]

    def starts_with(self, turns: bytes, length: int) -> bool:
        """`turns` is the JSON of an array of that `length`."""
        if not self.turns.startswith(memoryview(turns)[:-1]) or length < self.fewest_turns:
            return False
        # The assistant's message may go on in the next item, or be a prefill.
        last = bisect_left(self.message_turns, length) - 1
        return (
            last >= 0
            and self.message_turns[last] == length - 1
            and self.conversation.messages[last].role != "assistant"
        )

    def pieces_in(self, length: int) -> int:
        return bisect_left(self.run.pieces, length, key=_turn)


def _turn(piece: Piece) -> int:
    return piece.turn


def ending_of(inspection: Inspection) -> str:
    """What the template wrote after the last content."""
    texts = []
    for segment in reversed(inspection.segments):
        if segment.kind not in OVERHEAD:
            break
        texts.append(segment.text)
    return "".join(reversed(texts))


def early_endings(conversation: Conversation, model: Model) -> Iterator[str]:
    """The ending after each role's first message. Tracing those few messages saves tracing a long start."""
    roles = [message.role for message in conversation.messages[:_EARLY]]
    for role in {"user", "tool"}.intersection(roles):
        start = replace(conversation, messages=conversation.messages[: roles.index(role) + 1])
        with suppress(InputError):
            yield ending_of(explain(start, model))


class Trace:
    """The inspection of a `Longest`, laid out so that each of its starts can be looked up."""

    def __init__(self, longest: Longest, inspection: Inspection, count: Count, model: Model) -> None:
        self.message_turns, self.inspection, self.count, self.model = longest.message_turns, inspection, count, model
        segments = inspection.segments
        self.own = [index for index, segment in enumerate(segments) if segment.kind not in OVERHEAD]
        turns = [turn_of(segments[index].path) for index in self.own]
        self.latest_before = [*accumulate(turns, max)]
        self.earliest_after = [*accumulate(reversed(turns), min)][::-1]
        self.characters = [*accumulate(len(segment.text) for segment in segments)]
        self.bytes = [*accumulate(len(segment.text.encode()) for segment in segments)]
        self.frames = [*accumulate(segment.tokens if segment.kind == "unpublished" else 0 for segment in segments)]
        kinds = [KINDS.index("template" if segment.kind in OVERHEAD else segment.kind) for segment in segments]
        table = np.zeros((len(segments), len(KINDS)), np.int64)
        table[np.arange(len(segments)), kinds] = [segment.tokens for segment in segments]
        self.kinds = table.cumsum(axis=0)

    @cached_property
    def controls(self) -> Ids:
        return np.flatnonzero(self.model.vocabulary.is_control[self.inspection.id_array])

    @cached_property
    def data(self) -> bytes:
        return self.inspection.prompt.encode()

    def count_start(self, length: int, endings: set[str]) -> Count | None:
        """The count of the first `length` turns, if it is proven. `endings` are known to hold no content."""
        taken = bisect_left(self.latest_before, length)
        if not taken or min(self.earliest_after[taken : taken + 1], default=length) < length:
            return None
        last = self.own[taken - 1]
        if self.kinds[-1, KINDS.index("untraced")] or (prompt := self.render(length)) is None:
            return None
        end = self.characters[last]
        if len(prompt.text) < end or prompt.text[end:] not in endings:
            return None
        if not self.inspection.prompt.startswith(prompt.text[:end]):
            return None
        frames = sum(tokens for place, tokens in prompt.unpublished.items() if place < end)
        if frames != self.frames[last] or (ids := self.ids_after(prompt, last)) is None:
            return None
        ending = np.append(ids, [UNPUBLISHED] * (sum(prompt.unpublished.values()) - frames))
        kinds = self.kinds[last].tolist()
        shared = sum(kinds)
        kinds[-1] += len(ending)
        losses = tuple(loss for loss in self.count.losses if loss.turn < length)
        return Count(shared + len(ending), tuple(kinds), shared, ending.astype(TOKEN).tobytes(), losses)

    def render(self, length: int) -> Prompt | None:
        whole = self.inspection.conversation
        assert whole
        shown = frozenset(path for path in whole.shown_images if turn_of(path) < length)
        messages = whole.messages[: bisect_left(self.message_turns, length)]
        start = replace(whole, messages=messages, shown_images=shown, wrapper=whole.wrapper if shown else None)
        try:
            return self.model.chat_format.render(start, self.inspection.arguments)
        except InputError:
            return None

    def ids_after(self, prompt: Prompt, last: int) -> Ids | None:
        """The ids after the segment `last`, if those before are the same.

        Nothing before a control token depends on what follows it, so only the text from the last one is encoded.
        """
        vocabulary, known, segment = self.model.vocabulary, self.inspection.id_array, self.inspection.segments[last]
        if segment.kind == "image":
            return None
        start, shared = 0, segment.first_token + segment.tokens
        controls = self.controls[: np.searchsorted(self.controls, shared)]
        if prompt.pieces is not None:
            ids = vocabulary.encode_pieces(prompt.pieces)
        elif len(controls):
            start = int(controls[-1])
            content = self.data[self.inspection.boundaries.starts[start] : self.bytes[last]].decode(errors="ignore")
            ids = vocabulary.encode(content + prompt.text[self.characters[last] :])
        else:
            ids = vocabulary.encode(prompt.text)
        return ids[shared - start :] if np.array_equal(ids[: shared - start], known[start:shared]) else None

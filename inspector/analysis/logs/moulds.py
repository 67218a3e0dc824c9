"""The short cut for many short conversations, which differ only in their texts.

One of each shape is traced, to learn what the template writes between the texts. Another is still rendered and encoded
in full, and takes the same cuts only if its prompt is exactly its own texts with that between them.
"""

from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import replace

from inspector.analysis.logs.pieces import EXCERPT, KINDS, TOKEN, Count, Piece, Run
from inspector.analysis.logs.records import digest
from inspector.core.conversation import Conversation, Json, Message, Part
from inspector.core.errors import InputError
from inspector.inspection.result import Inspection
from inspector.models.model import Model
from inspector.vocabulary.boundaries import find_boundaries

MAX_MESSAGES = 40
Shape = tuple[tuple[str, bool, bool], ...]


def shape_of(turns: list[Any]) -> Shape | None:
    """Of messages that are only a role and a text: each role, and whether a space starts and ends the text."""
    if len(turns) > MAX_MESSAGES:
        return None
    shape = []
    for turn in turns:
        if type(turn) is not dict or len(turn) != 2:
            return None
        role, text = turn.get("role"), turn.get("content")
        if type(role) is not str or type(text) is not str or not text or text.isspace():
            return None
        shape.append((role, text[0].isspace(), text[-1].isspace()))
    return tuple(shape)


class _Slot(NamedTuple):
    before: str  # The template's text.
    is_stripped: bool
    message: Message
    piece: Piece


class Mould(NamedTuple):
    model: Model
    conversation: Conversation
    arguments: Json
    slots: list[_Slot]
    ending: str

    def cast(self, turns: list[Json]) -> tuple[Run, Count] | None:
        texts = [turn["content"] for turn in turns]
        messages, parts = [], []
        for slot, text in zip(self.slots, texts, strict=True):
            message = slot.message
            messages.append(Message(message.role, message.path, [Part(text, message.parts[0].path)]))
            parts += [slot.before, text.strip() if slot.is_stripped else text]
        try:
            prompt = self.model.chat_format.render(replace(self.conversation, messages=messages), self.arguments)
            if prompt.text != "".join(parts) + self.ending or prompt.notes:
                return None
            data, vocabulary = prompt.text.encode(), self.model.vocabulary
            ids = vocabulary.encode(prompt.text) if prompt.pieces is None else vocabulary.encode_pieces(prompt.pieces)
        except (InputError, UnicodeEncodeError):
            return None
        boundaries = find_boundaries(vocabulary, prompt.text, data, ids)
        if not boundaries.verbatim:
            return None
        # A token that lies across a cut goes to the content, and to the earlier of two.
        cuts = [*accumulate(map(len, parts if len(data) == len(prompt.text) else map(str.encode, parts)))]
        firsts = boundaries.ends.searchsorted(cuts[::2], "right").tolist()
        lasts = boundaries.starts.searchsorted(cuts[1::2], "left").tolist()
        pieces, kinds, shared = [], [0] * len(KINDS), 0
        for slot, text, first, last in zip(self.slots, texts, firsts, lasts, strict=True):
            like, tokens, shared = slot.piece, last - max(first, shared), last
            pieces.append(Piece(like.path, like.kind, like.turn, digest(text), text[:EXCERPT], None, tokens))
            kinds[KINDS.index(like.kind)] += tokens
        kinds[-1] = len(ids) - sum(kinds)
        sequence = np.asarray(ids, TOKEN)
        count = Count(len(ids), tuple(kinds), shared, sequence[shared:].tobytes())
        return Run(pieces, sequence[:shared].tobytes()), count


def mould_of(inspection: Inspection, run: Run, count: Count, model: Model) -> Mould | None:
    """None unless each message stands once in the prompt, in order, and nothing else of the request does."""
    conversation = inspection.conversation
    if conversation is None or count.losses or len(run.pieces) != len(conversation.messages):
        return None
    if conversation.messages[-1].prefix or any(piece.turn != index for index, piece in enumerate(run.pieces)):
        return None
    slots, between = list[_Slot](), ""
    for segment in inspection.segments:
        if segment.kind in ("template", "generation_prompt"):
            between += segment.text
            continue
        if len(slots) == len(run.pieces) or segment.path != run.pieces[len(slots)].path:
            return None
        message = conversation.messages[len(slots)]
        if segment.text not in ((text := message.parts[0].text), text.strip()):
            return None
        slots.append(_Slot(between, segment.text != text, message, run.pieces[len(slots)]))
        between = ""
    return Mould(model, conversation, inspection.arguments, slots, between) if len(slots) == len(run.pieces) else None

"""The breakdown: the prompt cut into segments whose texts join to it, and whose tokens add up to the total."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from inspector.core.conversation import Conversation
from inspector.core.images import CountedImage, Image
from inspector.core.paths import JsonPath
from inspector.inspection.attribution import Attribution
from inspector.inspection.stretches import Stretch
from inspector.vocabulary.boundaries import Boundaries

OVERHEAD = ("template", "generation_prompt")


class Segment(NamedTuple):
    kind: str
    path: JsonPath | None
    text: str
    tokens: int
    first_token: int  # Its place in `ids`. An image has no ids, and stands before that token.


def cut(
    conversation: Conversation, attribution: Attribution, boundaries: Boundaries, images: Sequence[CountedImage]
) -> list[Segment]:
    prompt = attribution.prompt
    stretches = [*_with_template(_with_images(conversation, attribution), attribution.opener_start, len(prompt))]
    texts = [prompt[stretch.start : stretch.end] for stretch in stretches]
    cuts = _token_cuts(stretches, texts, boundaries)
    image_tokens: dict[JsonPath | None, int] = {image.path: image.tokens for image in images}
    return [
        Segment(stretch.kind, stretch.path, text, image_tokens.get(stretch.path, last - first), first)
        for stretch, text, first, last in zip(stretches, texts, cuts, cuts[1:], strict=False)
    ]


def excerpt(segments: list[Segment], boundaries: Boundaries, tokens: range) -> tuple[list[Segment], Boundaries]:
    """The segments and boundaries of only those `tokens`, in a prompt with no images."""
    starts, ends = boundaries.starts[tokens.start : tokens.stop], boundaries.ends[tokens.start : tokens.stop]
    low, high = (int(starts[0]), int(ends[-1])) if tokens else (0, 0)
    kept, offset = [], 0
    for segment in segments:
        data = segment.text.encode()
        text = data[max(0, low - offset) : max(0, high - offset)].decode(errors="ignore")
        first, last = max(segment.first_token, tokens.start), min(segment.first_token + segment.tokens, tokens.stop)
        if text or last > first:
            kept.append(segment._replace(text=text, tokens=max(0, last - first), first_token=first - tokens.start))
        offset += len(data)
    return kept, Boundaries(starts - low, ends - low, boundaries.verbatim)


def _token_cuts(stretches: list[Stretch], texts: list[str], boundaries: Boundaries) -> list[int]:
    """Each stretch's first token, then the number of tokens. One that lies across a cut goes to the content."""
    ends = np.cumsum([len(text) if text.isascii() else len(text.encode()) for text in texts], dtype=np.int64)
    begun = np.searchsorted(boundaries.starts, ends, "left")
    finished = np.minimum(begun, np.searchsorted(boundaries.ends, ends, "right"))
    is_content = [bool(text) and stretch.kind not in OVERHEAD for stretch, text in zip(stretches, texts, strict=True)]
    cuts = [0, *np.maximum.accumulate(np.where(is_content, begun, finished)).tolist()]
    # Tokens with no text of their own may remain, and the last stretch that has text takes them.
    if written := [index for index, text in enumerate(texts) if text]:
        last = written[-1]
        cuts[last + 1 :] = [len(boundaries.ends)] * (len(texts) - last)
    return cuts


def _with_images(conversation: Conversation, attribution: Attribution) -> list[Stretch]:
    written = [stretch for stretch in attribution.stretches if stretch.end > stretch.start]
    if not conversation.images:
        return written
    images = [Stretch(at, at, "image", image.path) for at, image in _image_places(conversation, attribution)]
    return sorted(written + images, key=lambda stretch: (stretch.start, stretch.end))


def _image_places(conversation: Conversation, attribution: Attribution) -> Iterator[tuple[int, Image]]:
    """An image stands beside the text that it was sent with, or else after the last thing before it."""
    starts = {stretch.path: stretch.start for stretch in reversed(attribution.stretches)}
    ends = {stretch.path: stretch.end for stretch in attribution.stretches}
    position = 0
    for message in conversation.messages:
        paths = [part.path for part in message.parts]
        for before, image in message.images:
            earlier = next((ends[paths[index]] for index in reversed(range(before)) if paths[index] in ends), None)
            later = (starts[paths[index]] for index in range(before, len(paths)) if paths[index] in starts)
            yield next(later, position) if earlier is None else earlier, image
        paths += [call.path for call in message.calls]
        position = max((ends[path] for path in paths if path in ends), default=position)


def _with_template(stretches: list[Stretch], opener_start: int, length: int) -> Iterator[Stretch]:
    """Fill the gaps between the request's own stretches."""
    position = 0
    for stretch in stretches:
        if stretch.start > position:
            yield Stretch(position, stretch.start, "template", None)
        yield stretch
        position = stretch.end
    if opener_start > position:
        yield Stretch(position, opener_start, "template", None)
    if length > opener_start:
        yield Stretch(opener_start, length, "generation_prompt", None)

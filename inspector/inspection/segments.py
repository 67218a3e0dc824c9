"""The breakdown: the prompt cut into segments whose texts join to it, and whose tokens add up to the total."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from inspector.core.conversation import Conversation
from inspector.core.images import Image
from inspector.core.paths import JsonPath
from inspector.counting import Encoded
from inspector.inspection.attribution import Attribution
from inspector.inspection.stretches import Stretch
from inspector.vocabulary.boundaries import Boundaries

OVERHEAD = ("template", "generation_prompt", "unpublished")


class Segment(NamedTuple):
    kind: str
    path: JsonPath | None
    text: str
    tokens: int
    first_token: int  # Its place in `ids`. Images and unpublished tokens have none, and stand before that token.
    tool: str | None = None  # The name of the tool that it defines, calls or is the result of.


def cut(encoded: Encoded, attribution: Attribution, boundaries: Boundaries) -> list[Segment]:
    conversation, prompt, unpublished = attribution.conversation, attribution.prompt, encoded.prompt.unpublished
    own = _with_textless(conversation, attribution, unpublished)
    stretches = [*_with_template(own, attribution.opener_start, len(prompt))]
    texts = [prompt[stretch.start : stretch.end] for stretch in stretches]
    cuts = _token_cuts(stretches, texts, boundaries)
    image_tokens: dict[JsonPath | None, int] = {image.path: image.tokens for image in encoded.images}
    tokens = [last - first for first, last in pairwise(cuts)]
    if image_tokens or unpublished:
        for index, stretch in enumerate(stretches):
            is_unpublished = stretch.kind == "unpublished"
            tokens[index] = (
                unpublished[stretch.start] if is_unpublished else image_tokens.get(stretch.path, tokens[index])
            )
    kinds, paths = [stretch.kind for stretch in stretches], [stretch.path for stretch in stretches]
    tools = map(conversation.tool_names().get, paths)
    return [*map(Segment._make, zip(kinds, paths, texts, tokens, cuts, tools, strict=False))]


def excerpt(
    segments: list[Segment], boundaries: Boundaries, tokens: range, unpublished: int
) -> tuple[list[Segment], Boundaries]:
    """The segments and boundaries of only those `tokens`, and the `unpublished` ones, in a prompt with no images."""
    starts, ends = boundaries.starts[tokens.start : tokens.stop], boundaries.ends[tokens.start : tokens.stop]
    low, high = (int(starts[0]), int(ends[-1])) if tokens else (0, 0)
    kept, offset = [Segment("unpublished", None, "", unpublished, 0)] if unpublished else [], 0
    for segment in segments:
        if segment.kind == "unpublished":
            continue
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
    if (last := next((index for index in reversed(range(len(texts))) if texts[index]), None)) is not None:
        cuts[last + 1 :] = [len(boundaries.ends)] * (len(texts) - last)
    return cuts


def _with_textless(conversation: Conversation, attribution: Attribution, unpublished: Iterable[int]) -> list[Stretch]:
    written = [stretch for stretch in attribution.stretches if stretch.end > stretch.start]
    frames = [Stretch(at, at, "unpublished", None) for at in unpublished]
    if not (frames or conversation.images):
        return written
    images = [Stretch(at, at, "image", image.path) for at, image in _image_places(conversation, attribution)]
    # At one place, an image that ends a message comes before the next frame, and one that starts a message after it.
    leading = {image.path for message in conversation.messages for before, image in message.images if not before}
    textless = sorted(images + frames, key=lambda stretch: stretch.path in leading)
    return sorted(written + textless, key=lambda stretch: (stretch.start, stretch.end))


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
        if position < stretch.start <= opener_start:
            yield Stretch(position, stretch.start, "template", None)
        elif position < stretch.start:
            yield from _gap(position, stretch.start, opener_start)
        yield stretch
        position = stretch.end
    yield from _gap(position, length, opener_start)


def _gap(start: int, end: int, opener_start: int) -> Iterator[Stretch]:
    middle = min(max(start, opener_start), end)
    if middle > start:
        yield Stretch(start, middle, "template", None)
    if end > middle:
        yield Stretch(middle, end, "generation_prompt", None)

"""Smaller sizes of an image that cost less under a rule."""

from bisect import bisect_right
from typing import NamedTuple

from inspector.core.images import CountedImage, Image, Size
from inspector.formats.image_rules.rule import ImageRule, scaled


class Saving(NamedTuple):
    label: str
    image: CountedImage  # Its width and height are the size to send.
    saved: int  # Tokens.


def savings(image: Image, rule: ImageRule, budget: int | None = None) -> list[Saving]:
    """The largest sizes of the same shape that cost half, a quarter, and at most `budget`, where there are any."""
    now = rule(image)
    if image.width is None or image.height is None or not now.counted:
        return []
    size = Size(image.width, image.height)
    targets = {"Half the tokens": now.tokens // 2, "A quarter of the tokens": now.tokens // 4}
    if budget is not None and budget < now.tokens:
        targets[f"At most {budget:,} tokens"] = budget
    found = {label: _largest_within(tokens, image, size, rule) for label, tokens in targets.items()}
    return [Saving(label, small, now.tokens - small.tokens) for label, small in found.items() if small]


def _largest_within(tokens: int, image: Image, size: Size, rule: ImageRule) -> CountedImage | None:
    def at(longest: int) -> CountedImage:
        return rule(Image(image.path, *scaled(size, longest, max(size)), detail=image.detail))

    longest = bisect_right(range(1, max(size)), tokens, key=lambda side: at(side).tokens)
    small = at(longest)
    return small if longest and small.counted else None

"""OpenAI's two rules: tiles and patches. They follow its guide to images, and its bills where the two differ."""

import math
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from inspector.core.images import CountedImage, Image, Size
from inspector.formats.image_rules.rule import ImageRule, covering, covering_formula, scaled

TILE, LONG_SIDE, SHORT_SIDE = 512, 2048, 768
PATCH, MAX_PATCHES = 32, 30_000


@dataclass(frozen=True)
class Tiles(ImageRule):
    base: int
    per_tile: int

    def __call__(self, image: Image) -> CountedImage:
        if image.detail == "low":
            return self.counted(image, self.base, [f"With detail low, any image adds a flat {self.base:,}"])
        return super().__call__(image)

    def sized(self, image: Image, size: Size) -> CountedImage:
        size, steps = _fitted(size, LONG_SIDE)
        if min(size) > SHORT_SIDE:
            size = scaled(size, SHORT_SIDE, min(size))
            steps.append(f"Shrink the short side to {SHORT_SIDE}: {size}")
        grid = covering(size, TILE)
        tokens = self.base + self.per_tile * grid.cells
        steps += [
            f"Cover it with tiles: {covering_formula(grid)}",
            f"{self.base:,} + {grid.cells} × {self.per_tile:,} = {tokens:,}",
        ]
        return self.counted(image, tokens, steps, grid)

    def could_cost(self, tokens: int, images: int) -> bool:
        tiles, rest = divmod(tokens - images * self.base, self.per_tile)
        return not rest and images <= tiles <= images * covering(Size(LONG_SIDE, SHORT_SIDE), TILE).cells


class Limits(NamedTuple):
    side: int
    patches: int | None = None


@dataclass(frozen=True)
class Patches(ImageRule):
    multiplier: float
    auto: Limits
    by_detail: dict[str, Limits] = field(default_factory=dict, hash=False)
    extra: int = 0  # What bills add for each image, beyond the guide's figure.

    def sized(self, image: Image, size: Size) -> CountedImage:
        limits = self.by_detail.get(image.detail or "auto", self.auto)
        size, steps = _fitted(size, limits.side)
        if limits.patches and covering(size, PATCH).cells > limits.patches:
            size = _within(size, limits.patches)
            steps.append(f"Shrink to at most {limits.patches:,} patches: {size}")
        grid = covering(size, PATCH)
        if grid.cells > MAX_PATCHES:
            return self.uncounted(image, f"OpenAI refuses one of more than {MAX_PATCHES:,} patches")
        tokens = math.ceil(grid.cells * Fraction(str(self.multiplier))) + self.extra
        extra = f" + {self.extra}" if self.extra else ""
        steps += [
            f"Cover it with patches: {covering_formula(grid)}",
            f"ceil({grid.cells:,} × {self.multiplier}){extra} = {tokens:,}",
        ]
        return self.counted(image, tokens, steps, grid)


def _fitted(size: Size, side: int) -> tuple[Size, list[str]]:
    if max(size) <= side:
        return size, []
    size = scaled(size, side, max(size))
    return size, [f"Fit it into {side:,} × {side:,}: {size}"]


def _within(size: Size, patches: int) -> Size:
    """Shrink to that area, and then on until one side is a whole number of patches and the other fits."""
    width, height = size
    columns, rows = math.isqrt(patches * width // height), math.isqrt(patches * height // width)
    return min(scaled(size, max(1, columns) * PATCH, width), scaled(size, max(1, rows) * PATCH, height))

"""Qwen-VL's rule, as its processor in `transformers` applies it."""

import math
from dataclasses import dataclass

from inspector.core.images import CountedImage, Image, Size, Wrapper
from inspector.formats.image_rules.rule import ImageRule, covering

_MAX_ASPECT = 200


@dataclass(frozen=True)
class QwenVL(ImageRule):
    cell: int  # Pixels on the side of the 2 × 2 patches that merge into one token.
    fewest: int  # Tokens.
    most: int
    wrapper = Wrapper("<|image_pad|>", "")

    def sized(self, image: Image, size: Size) -> CountedImage:
        if max(size) > _MAX_ASPECT * min(size):
            return self.uncounted(image, f"the model refuses one with a side over {_MAX_ASPECT} times the other")
        resized, how = self._resized(size)
        grid = covering(resized, self.cell)
        steps = [
            f"{how}: {resized}",
            "In a prompt, two control tokens stand around it",
            f"({resized.width:,} / {self.cell}) × ({resized.height:,} / {self.cell})"
            f" = {grid.columns:,} × {grid.rows:,} = {grid.cells:,}",
        ]
        return self.counted(image, grid.cells, steps, grid)

    def _resized(self, size: Size) -> tuple[Size, str]:
        cell, area = self.cell, size.width * size.height
        cells = [round(side / cell) for side in size]
        how = f"Round each side to a multiple of {cell}"
        if math.prod(cells) > self.most:
            shrink = math.sqrt(area / (self.most * cell**2))
            cells = [max(1, math.floor(side / shrink / cell)) for side in size]
            how = f"Shrink to at most {self.most:,} patches of {cell} px"
        elif math.prod(cells) < self.fewest:
            growth = math.sqrt(self.fewest * cell**2 / area)
            cells = [math.ceil(side * growth / cell) for side in size]
            how = f"Enlarge to at least {self.fewest:,} patches of {cell} px"
        columns, rows = cells
        return Size(columns * cell, rows * cell), how

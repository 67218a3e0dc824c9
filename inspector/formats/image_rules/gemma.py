"""Gemma's rules, as its processors in `transformers` apply them by default."""

import math

from inspector.core.images import CountedImage, Grid, Image, Size, Wrapper
from inspector.formats.image_rules.rule import ImageRule, covering

_GRID = Grid(Size(896, 896), columns=16, rows=16, cell=56)
_CELL, _MOST = 48, 280  # Gemma 4's.


class Gemma3(ImageRule):
    wrapper = Wrapper("<start_of_image>", "\n\n<start_of_image><end_of_image>\n\n")

    def sized(self, image: Image, size: Size) -> CountedImage:
        return self.linked(image)

    def linked(self, image: Image) -> CountedImage:
        steps = [
            f"Every image is stretched to {_GRID.size}",
            "In a prompt, two control tokens and two blank lines stand around it",
            f"{_GRID.columns} × {_GRID.rows} = {_GRID.cells}, whatever the size",
        ]
        return self.counted(image, _GRID.cells, steps, _GRID)


class Gemma4(ImageRule):
    wrapper = Wrapper("<|image|>", "<|image><image|>")

    def sized(self, image: Image, size: Size) -> CountedImage:
        scale = math.sqrt(_MOST * _CELL**2 / (size.width * size.height))
        columns, rows = (min(max(1, math.floor(scale * side / _CELL)), _MOST) for side in size)
        grid = covering(Size(columns * _CELL, rows * _CELL), _CELL)
        steps = [
            f"Resize it, up or down, to at most {_MOST} patches of {_CELL} px: {grid.size}",
            "In a prompt, two control tokens stand around it",
            f"{columns} × {rows} = {grid.cells}",
        ]
        return self.counted(image, grid.cells, steps, grid)

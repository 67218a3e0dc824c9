"""Gemma 3's rule, as its processor in `transformers` applies it by default, with no pan and scan."""

from inspector.core.images import CountedImage, Grid, Image, Size, Wrapper
from inspector.formats.image_rules.rule import ImageRule

_GRID = Grid(Size(896, 896), columns=16, rows=16, cell=56)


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

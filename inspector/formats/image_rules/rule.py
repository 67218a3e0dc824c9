"""What an image rule is, and the arithmetic that the rules share."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from inspector.core.images import CountedImage, Grid, Image, Size, Wrapper


@dataclass(frozen=True)
class ImageRule(ABC):
    name: str  # As a catalog entry gives it.
    title: str
    wrapper: ClassVar[Wrapper | None] = None

    def __call__(self, image: Image) -> CountedImage:
        if image.width is None or image.height is None:
            return self.linked(image)
        return self.sized(image, Size(image.width, image.height))

    @abstractmethod
    def sized(self, image: Image, size: Size) -> CountedImage: ...

    def linked(self, image: Image) -> CountedImage:
        return self.uncounted(image, "the model's rule needs its size, and a URL is never downloaded")

    def stands_in(self, image: Image) -> bool:
        """Whether its figure only stands in for that of the image behind a URL."""
        return False

    def could_cost(self, tokens: int, images: int) -> bool:
        """Whether that many images of unknown sizes could come to `tokens`."""
        return tokens >= images

    def counted(self, image: Image, tokens: int, steps: list[str], grid: Grid | None = None) -> CountedImage:
        return CountedImage.of(image, self.name, tokens, steps, grid)

    def uncounted(self, image: Image, reason: str) -> CountedImage:
        return CountedImage.of(image, self.name, None, [f"This image is not counted: {reason}"])


def covering(size: Size, cell: int) -> Grid:
    """The cells that it takes to cover an image."""
    return Grid(size, -(-size.width // cell), -(-size.height // cell), cell)


def covering_formula(grid: Grid) -> str:
    (width, height), columns, rows, cell = grid
    return f"ceil({width:,} / {cell}) × ceil({height:,} / {cell}) = {columns:,} × {rows:,} = {grid.cells:,}"


def scaled(size: Size, new: int, old: int) -> Size:
    """`size` times new / old, in whole pixels."""
    return Size(max(1, size.width * new // old), max(1, size.height * new // old))

"""The hosted service's documented rule, and what stands in for a rule that we do not know."""

from inspector.core.images import CountedImage, Image, Size
from inspector.formats.image_rules.rule import ImageRule, covering, covering_formula

PATCH = 28
URL_TOKENS = 1024


class Hosted(ImageRule):
    """One token for each patch that covers the image."""

    def sized(self, image: Image, size: Size) -> CountedImage:
        grid = covering(size, PATCH)
        return self.counted(image, grid.cells, [covering_formula(grid)], grid)

    def linked(self, image: Image) -> CountedImage:
        return self.counted(image, URL_TOKENS, [f"A URL is never downloaded, and adds a flat {URL_TOKENS:,}"])

    def stands_in(self, image: Image) -> bool:
        return image.width is None


class Unknown(ImageRule):
    def sized(self, image: Image, size: Size) -> CountedImage:
        return self.linked(image)

    def linked(self, image: Image) -> CountedImage:
        return self.uncounted(image, "we know no image rule for this model")

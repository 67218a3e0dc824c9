"""How many tokens an image adds."""

from collections.abc import Callable

from inspector.core.images import CountedImage, Image

PATCH = 28
URL_TOKENS = 1024

ImageRule = Callable[[Image], CountedImage]


def hosted(image: Image) -> CountedImage:
    """One token for each 28 × 28 patch that covers it."""
    if image.width is None or image.height is None:
        formula = f"A URL is never downloaded, and adds a flat {URL_TOKENS:,}"
        return CountedImage(**vars(image), tokens=URL_TOKENS, formula=formula)
    columns, rows = _patches(image.width), _patches(image.height)
    formula = (
        f"ceil({image.width:,} / {PATCH}) × ceil({image.height:,} / {PATCH})"
        f" = {columns:,} × {rows:,} = {columns * rows:,}"
    )
    return CountedImage(**vars(image), tokens=columns * rows, formula=formula, columns=columns, rows=rows)


IMAGE_RULES: dict[str, ImageRule] = {"hosted": hosted}


def smaller(image: Image) -> list[CountedImage]:
    """The nearest sizes of the same shape that need fewer patches, largest first."""
    width, height = image.width, image.height
    if not (width and height):
        return []
    scaled = set()
    for fewer in (1, 2, 3):
        if (narrower := (_patches(width) - fewer) * PATCH) > 0:
            scaled.add((narrower, max(1, height * narrower // width)))
        if (lower := (_patches(height) - fewer) * PATCH) > 0:
            scaled.add((max(1, width * lower // height), lower))
    largest_by_cost = {small.tokens: small for small in (hosted(Image(image.path, *size)) for size in sorted(scaled))}
    return [*reversed(largest_by_cost.values())][:3]


def _patches(pixels: int) -> int:
    return -(-pixels // PATCH)

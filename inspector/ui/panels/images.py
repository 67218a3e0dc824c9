"""Each image with its model's own grid and arithmetic, and one image under every rule."""

import io
from functools import partial
from html import escape

import PIL.Image
import streamlit as st

from inspector.core.errors import InputError
from inspector.core.images import (
    FILE_FORMATS,
    MAX_DECODED_PIXELS,
    CountedImage,
    Grid,
    Image,
    data_url,
    decode_data_url,
    read_image,
)
from inspector.core.paths import ROOT
from inspector.formats.image_rules import IMAGE_RULES, hosted, rule_named, savings
from inspector.models.catalog import Entry
from inspector.ui.components import markup, widgets
from inspector.ui.visitor import choices, state

BOX = 360  # Pixels on the page.
PER_PAGE = 4
MAX_SIDE = 100_000


def gallery(images: list[CountedImage]) -> None:
    first = 1
    if len(images) > PER_PAGE:
        first = (
            choices.whole_number(f"Show from image (of {len(images):,})", "first image", 1, 1, len(images), width=220)
            or 1
        )
    budget = choices.get("image budget", 0) or None
    for place, image in enumerate(images[first - 1 :][:PER_PAGE]):
        st.html(state.remember(f"image {place}", (image, budget), partial(_card, image, budget)))


def calculator(entry: Entry) -> CountedImage:
    """Any size or file, under the rule of `entry` and then under all. It needs no model's files."""
    file = st.session_state.get("own-image")
    try:
        own = read_image(data_url(file.getvalue(), ""), ROOT / file.name) if file else None
    except InputError as error:
        own = None
        markup.error(error)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        image = _sides(own)
        budget = choices.whole_number("Token budget", "image budget", None, 1, 10**9, width=130, placeholder="Any")
        widgets.file_uploader("Or drop in an image", "own-image")
    counted = rule_named(entry.images)(image)
    if entry.images not in IMAGE_RULES:
        markup.caption(f"We know no image rule for {entry.title}, so this shows that of the hosted models.")
        counted = hosted(image)
    st.html(state.remember("own image", (counted, budget), lambda: _card(counted, budget)))
    results = [rule(image) for rule in IMAGE_RULES.values()]
    rows = [
        (rule_named(each.rule).title, f"{each.tokens:,}" if each.counted else "–", each.formula) for each in results
    ]
    st.html(markup.table(("Under every rule", "Tokens", ""), rows))
    return counted


def _sides(own: Image | None) -> Image:
    """The boxes show a file's size, and cannot be changed while it is there."""
    if own:
        for side, pixels in (("Width", own.width), ("Height", own.height)):
            st.text_input(side, key=choices.showing(f"file's {side}", f"{pixels:,}"), disabled=True, width=130)
        return own
    width = choices.whole_number("Width", "image width", 1024, 1, MAX_SIDE, width=130)
    height = choices.whole_number("Height", "image height", 768, 1, MAX_SIDE, width=130)
    return Image(ROOT / "Your size", width, height)


def _card(image: CountedImage, budget: int | None) -> str:
    rule = rule_named(image.rule)
    *steps, last = image.steps
    lines = [f"<b>{escape(image.path)}</b> · {escape(rule.title)}", *(f"{escape(step)}." for step in steps)]
    text = "".join(f"<p>{line}</p>" for line in lines) + f'<p class="formula">{escape(last)}</p>'
    if image.width is None and image.counted:
        text += "<p>A real request downloads it, and its bill may differ.</p>"
    grid = _grid(image)
    if grid and (padding := _padding(grid)):
        text += f"<p>{padding}</p>"
    rows = [
        (label, f"{small.width:,} × {small.height:,}", f"{small.tokens:,}", f"{saved:,} ({saved / image.tokens:.0%})")
        for label, small, saved in savings(image, rule, budget)
    ]
    if rows:
        text += markup.table(("To get", "Send", "Tokens", "Saves"), rows)
    elif image.width and image.counted:
        text += "<p>No smaller size would halve its tokens.</p>"
    return f'<div class="ti-image">{_drawing(image, grid) if grid else ""}<div>{text}</div></div>'


def _grid(image: CountedImage) -> Grid | None:
    if image.resized and image.columns and image.rows and image.cell:
        return Grid(image.resized, image.columns, image.rows, image.cell)
    return None


def _padding(grid: Grid) -> str:
    width, height = grid.columns * grid.cell, grid.rows * grid.cell
    right, below = width - grid.size.width, height - grid.size.height
    if right <= 0 and below <= 0:
        return ""
    return f"Padded to {width:,} × {height:,}: {right} px on the right and {below} px below, shown hatched."


def _drawing(image: Image, grid: Grid) -> str:
    width, height = grid.columns * grid.cell, grid.rows * grid.cell
    size = f"width:{min(1, grid.size.width / width):.3%};height:{min(1, grid.size.height / height):.3%}"
    if thumbnail := _thumbnail(image):
        picture = f'<img alt="" src="{thumbnail}" class="picture" style="{size}">'
    else:
        picture = f'<div class="picture" style="{size}"></div>'
    scale = min(2, BOX / max(width, height))
    return (
        f'<div class="ti-patches" role="img" aria-label="{grid.columns} by {grid.rows} patches" '
        f'style="width:{width * scale:.1f}px;aspect-ratio:{grid.columns}/{grid.rows}">{picture}'
        f'<div class="grid" style="background-size:{1 / grid.columns:.4%} {1 / grid.rows:.4%}"></div></div>'
    )


def _thumbnail(image: Image) -> str | None:
    """A small copy that we made ourselves, or None if the image is too large or too damaged to decode."""
    if not image.url or (image.width or 0) * (image.height or 0) > MAX_DECODED_PIXELS:
        return None
    try:
        formats = [name for name in FILE_FORMATS if name in PIL.Image.OPEN]
        with PIL.Image.open(io.BytesIO(decode_data_url(image.url)), formats=formats) as picture:
            picture.thumbnail((2 * BOX, 2 * BOX))
            picture.convert("RGBA").save(file := io.BytesIO(), "WEBP", method=0)
    except Exception:  # Each decoder has errors of its own, and the count needs none of them.
        return None
    return data_url(file.getvalue(), "image/webp")

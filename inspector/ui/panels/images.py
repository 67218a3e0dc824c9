"""Each image with its patch grid and its arithmetic."""

import io
from functools import partial
from html import escape

import PIL.Image
import streamlit as st

from inspector.core.errors import InputError
from inspector.core.images import FILE_FORMATS, CountedImage, Image, data_url, decode_data_url, read_image
from inspector.core.paths import ROOT
from inspector.formats.image_rules import PATCH, URL_TOKENS, hosted, smaller
from inspector.ui.components import markup
from inspector.ui.visitor import state

BOX = 360  # Pixels on the page.
PER_PAGE = 4
MAX_DECODED_PIXELS = 60_000_000


def gallery(images: list[CountedImage]) -> None:
    first = 0
    if len(images) > PER_PAGE:
        first = st.number_input(f"Show from image (of {len(images):,})", 1, len(images), step=PER_PAGE, width=220) - 1
    for place, image in enumerate(images[first : first + PER_PAGE]):
        st.html(state.remember(f"image {place}", image, partial(_card, image)))


def calculator() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        width, height = (
            st.number_input(side, 1, 100_000, default, key=f"image {side}", persist_state="session", width=130)
            for side, default in (("Width", 1024), ("Height", 768))
        )
        file = st.file_uploader("Or drop in an image", key="own-image")
    try:
        image = (
            read_image(data_url(file.getvalue(), ""), ROOT / file.name)
            if file
            else Image(ROOT / "Your size", width, height)
        )
    except InputError as error:
        return markup.error(error)
    st.html(state.remember("own image", image, lambda: _card(hosted(image))))


def _card(image: CountedImage) -> str:
    title = f'<p><b>{escape(image.path)}</b></p><p class="formula">{image.formula}</p>'
    if not (image.width and image.height and image.columns and image.rows):
        return (
            f'<div class="ti-image"><div>{title}<p>Its size is unknown, so it '
            f"counts as {URL_TOKENS:,} tokens. A real request downloads it, and its bill may differ.</p></div></div>"
        )
    padded_width, padded_height = image.columns * PATCH, image.rows * PATCH
    size = f"width:{image.width / padded_width:.3%};height:{image.height / padded_height:.3%}"
    thumbnail = _thumbnail(image)
    picture = f'img alt="" src="{thumbnail}"' if thumbnail else "div"
    scale = min(2, BOX / max(padded_width, padded_height))
    drawing = (
        f'<div class="ti-patches" role="img" aria-label="{image.columns} by {image.rows} patches" '
        f'style="width:{padded_width * scale:.1f}px;aspect-ratio:{image.columns}/{image.rows}">'
        f'<{picture} class="picture" style="{size}">{"" if thumbnail else "</div>"}'
        f'<div class="grid" style="background-size:{1 / image.columns:.4%} {1 / image.rows:.4%}"></div></div>'
    )
    padding = (
        f"Padded to {padded_width:,} × {padded_height:,}: {padded_width - image.width} px on the right and "
        f"{padded_height - image.height} px below, shown hatched."
    )
    rows = "".join(
        f"<tr><td>{small.width:,} × {small.height:,}</td><td>{small.columns} × {small.rows} = {small.tokens:,}</td>"
        f"<td>{image.tokens - small.tokens:,} ({1 - small.tokens / image.tokens:.0%})</td></tr>"
        for small in smaller(image)
    )
    table = f"<table><tr><th>Smaller size</th><th>Tokens</th><th>Saves</th></tr>{rows}</table>" if rows else ""
    return f'<div class="ti-image">{drawing}<div>{title}<p>{padding}</p>{table}</div></div>'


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

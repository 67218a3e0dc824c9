"""Images with more pixels than most uses need."""

import base64
import io
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import PIL.Image
import PIL.ImageOps

from inspector.analysis.advice.rule import Finding, Rule
from inspector.analysis.subject import Subject
from inspector.core.images import FILE_FORMATS, MAX_DECODED_PIXELS, Image, decode_data_url
from inspector.request.edits import Edit, place_of, value_at

LONGEST, SHRUNK = 1280, 1024  # Pixels on the longer side.
MOST_IMAGES = 12  # Each has to be decoded.


def _shrunk(image: Image, written: str) -> str:
    """In the same file format, and spelled as it was: a data: URL or bare base64."""
    formats = [name for name in FILE_FORMATS if name in PIL.Image.OPEN]
    with PIL.Image.open(io.BytesIO(decode_data_url(image.url)), formats=formats) as picture:
        picture.thumbnail((SHRUNK, SHRUNK))
        kind = "JPEG" if picture.format == "MPO" else picture.format
        PIL.ImageOps.exif_transpose(picture).save(file := io.BytesIO(), kind, quality=85)
    header = written.partition(",")[0].removesuffix(";base64") + ";base64," if written.startswith("data:") else ""
    return header + base64.b64encode(file.getvalue()).decode()


def _find(subject: Subject) -> Iterator[Finding]:
    sized = [(image, image.width, image.height) for image in subject.whole.images if image.counted]
    large = [(image, w, h) for image, w, h in sized if w and h and max(w, h) > LONGEST and w * h <= MAX_DECODED_PIXELS]
    for image, width, height in sorted(large, key=lambda each: -each[0].tokens)[:MOST_IMAGES]:
        spellings = image.url, image.url.partition(",")[2]
        if place := next(filter(None, (place_of(each, subject.body, image.path) for each in spellings)), None):
            with suppress(Exception):  # Each decoder has errors of its own, and a damaged image gets no advice.
                edit = Edit(place, partial(_instead, _shrunk(image, value_at(subject.body, place))))
                yield Finding(image.path, [edit], f"{width:,} × {height:,} px", f"{SHRUNK:,} px at most")


def _instead(new: str, old: str) -> str:
    return new


RULE = Rule(f"An oversized image: shrink it to {SHRUNK:,} px", _find)

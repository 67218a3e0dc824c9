"""The images of a request, and their sizes."""

import base64
import io
import re
import struct
from dataclasses import dataclass, field
from typing import NamedTuple, Self
from urllib.parse import unquote_to_bytes

from inspector.core.errors import InputError
from inspector.core.paths import JsonPath

MAX_DECODED_PIXELS = 60_000_000  # Counting decodes nothing. A thumbnail or a smaller copy does.
FILE_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "AVIF", "BMP", "TIFF")

_PNG_HEADER_BYTES = 33  # The signature and the IHDR chunk.
_SCHEME = re.compile(r"([a-zA-Z][a-zA-Z0-9+.-]{0,30}):")


@dataclass(frozen=True)
class Image:
    """An image of a request. A linked one is never downloaded, so it has no size."""

    path: JsonPath
    width: int | None = None
    height: int | None = None
    url: str = field(default="", repr=False)
    detail: str | None = None  # As OpenAI's formats ask for it.


class Size(NamedTuple):
    width: int
    height: int

    def __str__(self) -> str:
        return f"{self.width:,} × {self.height:,} px"


class Grid(NamedTuple):
    """Square cells over an image of `size`. The last column and row may reach past it."""

    size: Size
    columns: int
    rows: int
    cell: int  # Pixels on a side.

    @property
    def cells(self) -> int:
        return self.columns * self.rows


class Wrapper(NamedTuple):
    """How a model's processor sets an image into the prompt."""

    placeholder: str  # What the template writes for an image.
    text: str  # What the processor puts in its place, less the image's own tokens.


@dataclass(frozen=True, kw_only=True)
class CountedImage(Image):
    """An image with what a model's rule makes of it."""

    rule: str
    counted: bool
    tokens: int  # 0 if it is not counted.
    steps: tuple[str, ...]  # The working. The last step gives the tokens, or says why it is not counted.
    resized: Size | None = None
    columns: int | None = None
    rows: int | None = None
    cell: int | None = None

    @classmethod
    def of(cls, image: Image, rule: str, tokens: int | None, steps: list[str], grid: Grid | None = None) -> Self:
        resized, columns, rows, cell = grid or (None, None, None, None)
        return cls(
            *(image.path, image.width, image.height, image.url, image.detail),
            rule=rule,
            counted=tokens is not None,
            tokens=tokens or 0,
            steps=tuple(steps),
            resized=resized,
            columns=columns,
            rows=rows,
            cell=cell,
        )

    @property
    def formula(self) -> str:
        return self.steps[-1]


def read_image(url: str, path: JsonPath, detail: object = None) -> Image:
    """Read a link, a `data:` URL or bare base64."""
    url, detail = url.strip(), detail.lower() if isinstance(detail, str) else None
    scheme = match[1].lower() if (match := _SCHEME.match(url)) else None
    if scheme in ("http", "https"):
        return Image(path, url=url, detail=detail)
    if scheme not in ("data", None):
        raise InputError(f"{path}: an image must be base64, a data: URL or an http(s) URL, not a {scheme}: URL")
    if scheme is None:
        url = f"data:;base64,{url}"
    try:
        size = measure(decode_data_url(url))
    except ValueError:
        raise InputError(f"{path}: the image data is not valid base64") from None
    if size is None:
        raise InputError(f"{path}: the data is not a readable image ({', '.join(FILE_FORMATS)})")
    return Image(path, *size, url, detail)


def decode_data_url(url: str) -> bytes:
    header, _, payload = url.partition(",")
    data = unquote_to_bytes(payload)
    # Spare padding is harmless and many encoders leave it out. This decoder takes both base64 alphabets.
    return base64.urlsafe_b64decode(data + b"==") if header.lower().endswith("base64") else data


def data_url(data: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"


def measure(data: bytes) -> tuple[int, int] | None:
    """The size in the file's header, or None if it is no image."""
    if data.startswith((b"GIF87a", b"GIF89a")):
        return _gif_size(data)
    if data.startswith(b"\x89PNG") and b"IDAT" in data:
        data = data[:_PNG_HEADER_BYTES] + b"\0\0\0\0IDAT"  # Pillow would unpack the metadata between, or refuse it.
    import PIL.Image  # Most requests have no image.

    PIL.Image.init()
    # `PIL.Image.open` refuses sizes too large to decode. We decode nothing, so we ask its readers directly.
    for reader, accepts in (PIL.Image.OPEN[name] for name in FILE_FORMATS if name in PIL.Image.OPEN):
        if accepts and accepts(data[:16]) is True:
            try:
                return reader(io.BytesIO(data), "").size
            except Exception:  # A damaged header raises whatever its reader trips on.
                return None
    return None


def _gif_size(data: bytes) -> tuple[int, int] | None:
    """The screen, grown to hold the first frame, as Pillow has it. Pillow itself would allocate that frame."""
    try:
        width, height, flags = struct.unpack_from("<HHB", data, 6)
        position = 13 + (6 << (flags & 7) if flags & 128 else 0)  # After the palette.
        while (block := data[position]) not in b",;":
            if block == ord("!"):  # An extension: a label, then runs of bytes up to an empty one.
                position += 2
                while length := data[position]:
                    position += length + 1
            position += 1
        left, top, frame_width, frame_height = struct.unpack_from("<4H", data, position + 1)
    except (IndexError, struct.error):
        return None
    size = max(width, left + frame_width), max(height, top + frame_height)
    return size if block == ord(",") and all(size) else None

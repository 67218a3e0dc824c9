"""The server's copy of an editor's text. The browser owns the text, and its undo history."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass

from inspector.core.images import data_url, measure
from inspector.core.limits import MAX_BODY_BYTES
from inspector.request.paste import check_size, text_of
from inspector.ui.visitor.examples import as_text


@dataclass
class Draft:
    key: str
    example: str = ""  # What stands in it until the user changes it.
    own: str | None = None
    revision: int = 0  # The last of the browser's changes to have arrived.
    offered: dict[str, str] | None = None
    preview: Callable[[str, int], bytes] | None = None  # The token view's data for a text and its revision.

    @property
    def text(self) -> str:
        return self.example if self.own is None else self.own

    def offer(self, text: str) -> None:
        """Have the editor take `text`, as one more step that can be undone."""
        self.offered = {"id": secrets.token_hex(8), "text": text}

    def taken(self, offer: str) -> None:
        """An edit may be on its way while the next offer is made, so it names the last one that it has."""
        if self.offered and self.offered["id"] == offer:
            self.offered = None

    def edit(self, middle: bytes, head: int, tail: int) -> None:
        """Replace all but the first `head` and the last `tail` bytes."""
        old = self.text.encode(errors="replace")
        if min(head, tail) < 0 or head + tail > len(old):
            raise ValueError("the ends that are kept overlap")
        # A text over the limit is cut just past it, which is enough for it to be refused when it is read.
        new = (old[:head] + middle + old[len(old) - tail :])[: MAX_BODY_BYTES + 1]
        self.own = new.decode(errors="replace")

    def upload(self, data: bytes, media_type: str) -> None:
        check_size(len(data))
        self.own = _image_request(data, media_type) if measure(data) else text_of(data)


def _image_request(data: bytes, media_type: str) -> str:
    image = {"type": "image_url", "image_url": {"url": data_url(data, media_type)}}
    return as_text({"messages": [{"role": "user", "content": [image]}]})

"""Files that are not text are refused by name."""

import re

from inspector.core.errors import InputError

# These two are valid UTF-8 when nothing in them is compressed.
_AS_TEXT = re.compile(r"\s*+(?:%PDF-\d|\{\\rtf\d)")
_EXTRACT = "Providers turn it into text or page images in their own ways. Extract its text, and count that."
_EXPORT = "Save it as plain text or CSV, and count that."
_OFFICE = ("doc", "docx", "odt", "rtf", "xls", "xlsx", "ods", "ppt", "pptx", "odp", "epub")
_ARCHIVES = ("zip", "tar", "gz", "bz2", "xz", "zst", "7z", "rar", "lz4")


def refuse_pasted(text: str) -> None:
    if _AS_TEXT.match(text):
        refuse_known(text[:8192].encode(errors="replace"))


def refuse_known(data: bytes) -> None:
    """Raise if the first bytes show what kind of file this is."""
    import filetype  # Most input is plainly text.

    if (kind := filetype.guess(data[:8192].lstrip())) is None:
        return
    name = kind.extension.upper()
    if name == "PDF":
        raise InputError(f"This is a PDF, not text. {_EXTRACT}")
    if kind.extension in _OFFICE:
        raise InputError(f"This is an office file ({name}), not text. {_EXPORT}")
    if kind.extension in _ARCHIVES:
        raise InputError(f"This is an archive ({name}), not text. Unpack it, and count the files inside.")
    if kind.mime.startswith("image/"):
        raise InputError(f"This is an image ({name}), not text. Put it in a request as a data: URL to count it.")
    raise InputError(f"This is a binary file ({name}), not text. Only text and requests can be counted.")

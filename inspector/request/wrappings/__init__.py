"""Whatever stands around a pasted request: a fence, a command, code or a log line. Nothing pasted is ever run."""

import re

from inspector.core.json_values import check_marks
from inspector.request.logs import refuse_cassette
from inspector.request.wrappings import code, commands, literals, log_lines, replies
from inspector.request.wrappings.found import Found

_FENCE = re.compile(r"^[ \t]*(?:```+|~~~+)[\w+ -]*$", re.MULTILINE)
_FENCED = re.compile(r"\s*+(?:```|~~~)")
_BLOCK = re.compile(r"^[ \t]*+```[\w+ -]*+\n(.*?)(?:^[ \t]*+```|\Z)", re.MULTILINE | re.DOTALL)
_UNWRAPPERS = (commands.unwrap, code.unwrap, log_lines.unwrap)


def unwrap(text: str, insist: bool = False) -> Found | None:
    """The request that `text` is, or None if it is text. To `insist` is to take one out of prose too."""
    # A request holds no raw line end in a string but in code, which reads each kind as a newline.
    source = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    check_marks(source)
    refuse_cassette(source)
    if _FENCED.match(source):  # Blanked out, so that lines and columns stay as the user sees them.
        found = _with_reply(_FENCE.sub("", source), insist)
        return found and found.within("a Markdown fence")
    return _with_reply(source, insist)


def _with_reply(source: str, insist: bool) -> Found | None:
    if split := replies.split_reply(source):
        request, billed = split
        if found := _unwrap(request, insist=False):
            return found._replace(billed=billed).within("a paste with its response")
    return _unwrap(source, insist)


def _unwrap(source: str, insist: bool) -> Found | None:
    if literals.starts_one(source):
        return literals.unwrap(source, insist)
    found = next(filter(None, (unwrapper(source) for unwrapper in _UNWRAPPERS)), None)
    if found or not insist:
        return found
    in_blocks = filter(None, (_unwrap(block[1], insist=False) for block in _BLOCK.finditer(source)))
    if found := next(in_blocks, None) or log_lines.embedded(source):
        return found.within("longer text")
    return literals.unwrap(source, insist)

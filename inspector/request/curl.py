"""The body and URL of a pasted curl command. Nothing is run or expanded."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from inspector.core.errors import InputError

_COMMAND = re.compile(r"(?:(?:#|export\s).*\n\s*)*(?:[$>%]\s+)?curl(?:\.exe)?(?=\s)", re.IGNORECASE)
_DATA_FLAG = re.compile(r"--(?:data(?:-raw|-binary|-ascii)?|json)(?:=|\Z)|-[sSLkiv]*d")
_HEREDOC = re.compile(r"<<-?\s*['\"\\]?(\w+)['\"]?[^\n]*\n(.*?)\n[ \t]*\1\b", re.DOTALL)
# `shlex` takes seconds over a pasted image, and knows neither $'…' nor the line continuations of Windows.
_PIECE = re.compile(
    r"""(?P<gap>\s+|[\\^`][ \t]*\n)
      | '(?P<single>[^']*)'
      | \$'(?P<ansi>(?:[^'\\]++|\\.)*+)'
      | "(?P<double>(?:[^"\\]++|\\.)*+)"
      | \\(?P<escaped>.)
      | (?P<bare>[^\s'"\\$^`]+|[$^`\\])
      | (?P<unclosed>['"])""",
    re.VERBOSE | re.DOTALL,
)
_ANSI_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|U(000[0-9a-fA-F]{5})|x([0-9a-fA-F]{2})|(.))", re.DOTALL)
_ANSI_LETTERS = {"n": "\n", "r": "\r", "t": "\t", "\\": "\\", "'": "'", '"': '"'}


class Curl(NamedTuple):
    bodies: list[str]
    url: str


def read_curl(text: str) -> Curl | None:
    """None unless `text` is a curl command that sends JSON."""
    command = _COMMAND.match(text, len(text) - len(text.lstrip()))
    if not command or not re.search(r"\s(?:-[sSLkiv]*d|--data[\w-]*|--json)[\s=\\$'\"]*+[{\[@(]", text):
        return None
    opener = text.find("<<", 0, text.find("{"))
    heredoc = _HEREDOC.match(text, opener) if opener >= 0 else None
    if heredoc:
        return Curl([heredoc[2]], _url(text[:opener].split()))
    words = [*_words(text, command.end())]
    bodies = [
        word[flag.end() :] or following
        for word, following in zip(words, [*words[1:], ""], strict=True)
        if (flag := _DATA_FLAG.match(word))
    ]
    if any(body.startswith("@") for body in bodies):
        raise InputError("The curl command reads its body from a file. Give that file instead.")
    return Curl(bodies, _url(words)) if bodies else None


def _url(words: list[str]) -> str:
    return next((word.strip("'\"") for word in words if re.match(r"['\"]?(?:https?://|\$|localhost)", word)), "")


def _words(text: str, start: int) -> Iterator[str]:
    word: list[str] = []
    for piece in _PIECE.finditer(text, start):
        kind = piece.lastgroup or ""
        if kind == "unclosed":
            line = text.count("\n", 0, piece.start()) + 1
            raise InputError(f"The curl command has an unclosed quote on line {line}. Write an apostrophe as '\\''.")
        if kind == "gap":
            if word:
                yield "".join(word)
            word = []
        elif kind == "double":
            word.append(re.sub(r'\\(?:\n|(["\\$`]))', r"\1", piece[kind]))
        else:
            word.append(_ANSI_ESCAPE.sub(_unescape, piece[kind]) if kind == "ansi" else piece[kind])
    if word:
        yield "".join(word)


def _unescape(escape: re.Match[str]) -> str:
    if code := escape[1] or escape[2] or escape[3]:
        return chr(int(code, 16))
    return _ANSI_LETTERS.get(escape[4], escape[0])

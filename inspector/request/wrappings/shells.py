"""A command's words, as bash, cmd and PowerShell would cut them. Nothing is run, and only literals are expanded."""

import re
from collections.abc import Callable, Iterator

from inspector.core.errors import InputError
from inspector.request.wrappings.found import paired

UNKNOWN = "\ufdd0"  # A noncharacter, which stands on both sides of a variable whose value is not in the paste.
Variables = dict[str, str]

# `shlex` takes seconds over a pasted image, and knows neither $'…' nor the shells of Windows.
_BASH = re.compile(
    r"""(?P<gap>\s+|\\[ \t]*\n)
      | (?P<comment>(?<!\S)\#.*+)
      | '(?P<single>[^']*+)'
      | \$'(?P<ansi>(?:[^'\\]++|\\[\s\S])*+)'
      | "(?P<double>(?:[^"\\]++|\\[\s\S])*+)"
      | \\(?P<escaped>.)
      | (?P<bare>\$?[^\s'"\\$]+|[$\\])
      | (?P<unclosed>['"])""",
    re.VERBOSE,
)
_CMD = re.compile(
    r"""(?P<gap>\s+)|"(?P<double>(?:[^"\\]++|\\[\s\S]|"")*+)"|(?P<bare>(?:[^\s"\\]++|\\.?)++)|(?P<unclosed>")"""
)
POWERSHELL = re.compile(
    r"""(?P<gap>\s+|`[ \t]*\n)
      | (?P<comment>(?<!\S)\#.*+)
      | @'[ \t]*\n(?P<here>(?s:.*?))(?:\n'@|\Z)
      | @"[ \t]*\n(?P<expanding_here>(?s:.*?))(?:\n"@|\Z)
      | '(?P<single>(?:[^']++|'')*+)'
      | "(?P<double>(?:[^"`]++|`[\s\S]|"")*+)"
      | (?P<mark>@[{(]|[=;,|(){}])
      | (?P<bare>(?:[^\s'"`=;,|(){}@]|@(?![{(]))++|`)
      | (?P<unclosed>['"])""",
    re.VERBOSE,
)
_IN_BASH_QUOTES = re.compile(
    r"""\\(?P<escaped>[\n"\\$`])|\$\{?(?P<name>[A-Za-z_]\w*)\}?|(?P<command>\$\([^()\n]{0,80}\)?)"""
)
_IN_POWERSHELL_QUOTES = re.compile(
    r"""`(?P<escaped>[\s\S])|(?P<quote>"")|\$\{?(?P<name>[A-Za-z_][\w:]*)\}?|(?P<command>\$\([^()\n]{0,80}\)?)"""
)
_ANSI_ESCAPE = re.compile(
    rb"\\(?:x([0-9a-fA-F]{1,2})|([0-7]{1,3})|u([0-9a-fA-F]{1,4})|U(00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4})|(.))", re.DOTALL
)
_LETTERS = dict(zip("abefnrtv", "\a\b\x1b\f\n\r\t\v", strict=True))


def bash_words(text: str, variables: Variables) -> Iterator[str]:
    def unquoted(kind: str, piece: str) -> str:
        if kind in ("double", "bare"):
            return bash_expanded(piece, variables)
        return _ansi(piece) if kind == "ansi" else piece

    for word in _words(_BASH, text, unquoted):
        if assignment := re.match(r"(\w+)=", word):
            variables[assignment[1]] = word[assignment.end() :]
        yield word


def bash_expanded(text: str, variables: Variables, is_heredoc: bool = False) -> str:
    def expand(match: re.Match[str]) -> str:
        if match["escaped"]:
            return match[0] if is_heredoc and match["escaped"] == '"' else match["escaped"].strip("\n")
        return _value(match, variables)

    return _IN_BASH_QUOTES.sub(expand, text)


def cmd_words(text: str) -> Iterator[str]:
    if '^"' in text:  # As browsers copy it: a caret before each mark, and every backslash doubled.
        text = re.sub(r"\^(?:\n(\n)?|(.))", lambda caret: caret[1] or caret[2] or "", text)
        return _words(_CMD, text, lambda _, piece: re.sub(r'\\([\\"])', r"\1", piece))
    return _words(_CMD, re.sub(r"\^[ \t]*\n", " ", text), lambda _, piece: windows_argument(piece))


def windows_argument(text: str) -> str:
    """A backslash escapes only a quote, or the backslashes before one. A doubled quote is one."""
    return re.sub(
        r'(\\++)"|""|\\++', lambda match: _halved(match[1]) if match[1] else match[0].replace('""', '"'), text
    )


def _halved(backslashes: str) -> str:
    return backslashes[: len(backslashes) // 2] + '"'


def powershell_string(kind: str, piece: str, variables: Variables) -> str:
    def expand(match: re.Match[str]) -> str:
        if match["escaped"]:
            return _LETTERS.get(match["escaped"], match["escaped"])
        if match["quote"]:
            return '"' if kind == "double" else match[0]
        return _value(match, variables)

    if kind in ("single", "here"):
        return piece.replace("''", "'") if kind == "single" else piece
    return _IN_POWERSHELL_QUOTES.sub(expand, piece)


def pieces(pattern: re.Pattern[str], text: str) -> Iterator[tuple[str, str]]:
    for piece in pattern.finditer(text):
        kind = piece.lastgroup or ""
        if kind == "unclosed":
            line = text.count("\n", 0, piece.start()) + 1
            advice = " Write an apostrophe as '\\''." if pattern is _BASH else ""
            raise InputError(f"The command has an unclosed quote on line {line}.{advice}")
        yield kind, piece[kind]


def _words(pattern: re.Pattern[str], text: str, unquoted: Callable[[str, str], str]) -> Iterator[str]:
    word: list[str] = []
    for kind, piece in pieces(pattern, text + " "):
        if kind not in ("gap", "comment"):
            word.append(unquoted(kind, piece))
        elif word:
            yield "".join(word)
            word = []


def _value(match: re.Match[str], variables: Variables) -> str:
    """Each variable is written out once at most, so that a short paste cannot stand for a huge one."""
    return variables.pop(match["name"] or "", None) or f"{UNKNOWN}{match[0]}{UNKNOWN}"


def _ansi(text: str) -> str:
    """$'…' spells bytes, so several escapes may make one character."""

    def unescape(escape: re.Match[bytes]) -> bytes:
        byte, octal, short, long, other = escape.groups()
        if byte or octal:
            return bytes([int(byte, 16) if byte else int(octal, 8) % 256])
        if short or long:
            return chr(int(short or long, 16)).encode(errors="surrogatepass")
        return other if other in b"\\'\"?" else _LETTERS.get(other.decode("latin-1"), "").encode() or escape[0]

    data = _ANSI_ESCAPE.sub(unescape, text.encode(errors="surrogatepass"))
    try:
        return paired(data.decode(errors="surrogatepass"))
    except UnicodeDecodeError as error:
        raise InputError(f"The command's $'…' string is not UTF-8 at its byte {error.start:,}") from None

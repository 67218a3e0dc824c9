"""The body of a pasted curl or `Invoke-RestMethod` command."""

import re
from itertools import pairwise

from inspector.core.errors import InputError, PlacedError
from inspector.request.logs import log_error
from inspector.request.wrappings import literals, powershell, shells
from inspector.request.wrappings.found import Found, Unknown
from inspector.request.wrappings.log_lines import is_log_line
from inspector.request.wrappings.shells import UNKNOWN

_COMMAND = re.compile(
    r"^[ \t]*+(?:[$>%] ++|PS[^>\n]{0,200}> *+|\$\w++ *+= *+)?"
    r"(curl(?:\.exe)?|Invoke-RestMethod|Invoke-WebRequest|irm|iwr)(?=\s)",
    re.IGNORECASE | re.MULTILINE,
)
_PREFACE = 2000  # Characters.
_ASSIGNMENT = re.compile(r"^(?:\$\w++ *+= *+[@'\"]|\w++=\$?['\"])", re.MULTILINE)
_SET_UP = re.compile(r"\s*+(?:#|export |set |\$?[\w:]++ *+=|\Z)")
_DATA_FLAG = re.compile(r"--(?:data(?:-raw|-binary|-ascii)?|json)(?:=|\Z)|-[sSLkiv]*d|(?i:-Body)\Z")
_SENDS_JSON = re.compile(r"""\s(?:-[sSLkiv]*d|--data[\w-]*|--json|(?i:-Body))(?:[\s=\\'"^`]|\$(?='))*+[{\[@($]""")
_HEREDOC = re.compile(r"""<<-?\s*+(['"\\]?)(\w++)['"]?[^\n]*+\n""")
_PYTHON_IN_QUOTES = re.compile(r"-d '(?=\{')")  # LiteLLM's debug log writes this, which no shell would read.
_UNKNOWN_MODEL = re.compile(rf'"model"\s*+:\s*+"?{UNKNOWN}[^{UNKNOWN}]*+{UNKNOWN}"?')


def unwrap(source: str) -> Found | None:
    """None unless `source` is a command that sends JSON."""
    # A body that is assigned first can be of any length.
    command = _COMMAND.search(source, 0, len(source) if _ASSIGNMENT.search(source, 0, _PREFACE) else _PREFACE)
    if not (command and _is_set_up(source[: command.start()]) and _SENDS_JSON.search(source, command.end())):
        return None
    name = "a curl command" if command[1].lower().startswith("curl") else "a PowerShell command"
    bodies, words = _bodies(source, command)
    if any(body.startswith("@") for body in bodies):
        raise InputError("The command reads its body from a file. Give that file instead.")
    if len(bodies) > 1:
        raise log_error("several commands")
    body = _UNKNOWN_MODEL.sub('"model": null', "".join(bodies))
    if UNKNOWN in body:
        raise Unknown(body.split(UNKNOWN)[1]).error()
    try:
        found = literals.unwrap(body)
    except PlacedError as error:
        raise InputError(f"In the body of {name}: {error}") from None
    url = next((word for word in words if re.match(rf"https?://|{UNKNOWN}.*/|localhost", word)), "")
    return found and found.within(name, url)


def _is_set_up(before: str) -> bool:
    """Comments, variables and a log's prefix, as against prose."""
    first, *others = before.strip().split("\n")
    return bool(_SET_UP.match(first)) or all(map(is_log_line, [first, *others]))


def _bodies(source: str, command: re.Match[str]) -> tuple[list[str], list[str]]:
    """The bodies that are sent, and the command's words."""
    start = command.start(1)
    if logged := _PYTHON_IN_QUOTES.search(source, start):
        return [source[logged.end() : source.rfind("}'") + 1]], source[start : logged.start()].split()
    opener = source.find("<<", start, source.find("{", start))
    if opener >= 0 and (heredoc := _HEREDOC.match(source, opener)):
        return [_heredoc(source, heredoc)], [word.strip("'\"") for word in source[start:opener].split()]
    words = _words(source, command)
    bodies = [
        word[flag.end() :] or following
        for word, following in pairwise([*words, ""])
        if (flag := _DATA_FLAG.match(word))
    ]
    # Windows PowerShell 5 passes a program its arguments with one layer of quoting less.
    return [shells.windows_argument(body) if re.match(r'\{\s*\\"', body) else body for body in bodies], words


def _heredoc(source: str, opener: re.Match[str]) -> str:
    closer = re.compile(rf"^[ \t]*+{opener[2]}\b", re.MULTILINE).search(source, opener.end())
    if closer is None:
        raise InputError(f"The command's here-document has no closing line `{opener[2][:80]}`")
    body = source[opener.end() : closer.start()]
    return body if opener[1] else shells.bash_expanded(body, {}, is_heredoc=True)


def _words(source: str, command: re.Match[str]) -> list[str]:
    """Each shell shows itself by how it quotes the body or continues a line."""
    program, rest = command[1].lower(), source[command.end() :]
    quoting = re.search(r"""\s(?:-d|--data[\w-]*|--json)[\s=^`]*+(\^"|"\{\s*+(?:""|`")|['"$])""", rest)
    quote = quoting[1] if quoting else ""
    is_exe = program.endswith(".exe")
    if (
        not program.startswith("curl")
        or quote.endswith('`"')
        or re.search(r" `[ \t]*+\n\s*+-", rest)
        or (is_exe and quote in "'$")
    ):
        return [*powershell.words(source)]
    if is_exe or '^"' in rest[:2000] or quote.endswith('""') or re.search(r" \^[ \t]*+\n", rest):
        return [*shells.cmd_words(source[command.start(1) :])]
    start = 0 if _SET_UP.match(source.strip()) else command.start(1)
    return [*shells.bash_words("\n" * source.count("\n", 0, start) + source[start:], {})]

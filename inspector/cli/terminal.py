"""Writing to a terminal, where the user's text must stay text."""

import json
import os
import re
import sys
from collections.abc import Sequence
from contextlib import suppress

from inspector.core.display import visible

EXIT_OVER_BUDGET, EXIT_ERROR = 1, 2
# Controls that JSON leaves as they are, and the stand-ins for the bytes of a file's name that are not UTF-8.
_UNSAFE = re.compile(r"[\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def say(message: str) -> None:
    if sys.stderr:  # Where it is closed, `print` would take standard output.
        print(visible(message), file=sys.stderr)


def fail(message: str | None) -> int:
    """Say what went wrong, if that can still be done."""
    if message:
        with suppress(OSError):
            say(f"error: {message}")
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:  # Python would try again on exit, and change the exit status.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    return EXIT_ERROR


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]], numeric: Sequence[int] = ()) -> None:
    lines = [[visible(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = [(str.rjust if index in numeric else str.ljust)(cell, widths[index]) for index, cell in enumerate(line)]
        print("  ".join(cells).rstrip())


def print_json(value: object) -> None:
    print_json_text(json.dumps(value, ensure_ascii=False, indent=2))


def print_json_text(text: str) -> None:
    print(_UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text))


def shown_total(total: int, exact: bool) -> str:
    return f"{total:,}" if exact else f"≈ {total:,}"


def print_excerpt(lead: str, old: str, new: str, tail: str) -> None:
    for sign, text in (("-", old), ("+", new)):
        print(f"  {sign} {visible(lead + text + tail)}".rstrip())

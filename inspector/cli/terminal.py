"""Writing to a terminal, where the user's text must stay text."""

import json
import re
import sys
from collections.abc import Sequence

from inspector.core.display import visible

EXIT_OVER_BUDGET, EXIT_ERROR = 1, 2
# Controls that JSON leaves as they are, and the stand-ins for the bytes of a file's name that are not UTF-8.
_UNSAFE = re.compile(r"[\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def say(message: str) -> None:
    print(visible(message), file=sys.stderr)


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]], numeric: Sequence[int] = ()) -> None:
    lines = [[visible(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = [(str.rjust if index in numeric else str.ljust)(cell, widths[index]) for index, cell in enumerate(line)]
        print("  ".join(cells).rstrip())


def print_json(value: object) -> None:
    text = json.dumps(value, ensure_ascii=False, indent=2)
    print(_UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text))


def shown_total(total: int, exact: bool) -> str:
    return f"{total:,}" if exact else f"≈ {total:,}"


def print_excerpt(lead: str, old: str, new: str, tail: str) -> None:
    for sign, text in (("-", old), ("+", new)):
        print(f"  {sign} {visible(lead + text + tail)}".rstrip())

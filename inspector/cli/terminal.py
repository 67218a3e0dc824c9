"""Writing to a terminal, where the user's text must stay text."""

import sys
from collections.abc import Sequence

from inspector.core.display import visible

EXIT_OVER_BUDGET, EXIT_ERROR = 1, 2


def say(message: str) -> None:
    print(visible(message), file=sys.stderr)


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]], numeric: Sequence[int] = ()) -> None:
    lines = [[visible(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = [(str.rjust if index in numeric else str.ljust)(cell, widths[index]) for index, cell in enumerate(line)]
        print("  ".join(cells).rstrip())

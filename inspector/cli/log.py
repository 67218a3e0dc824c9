"""`token-inspector log`: where a log's tokens and money went."""

import io
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from tqdm import tqdm

from inspector.analysis.logs import export, tables
from inspector.analysis.logs.elsewhere import Workload
from inspector.analysis.logs.files import find_files
from inspector.analysis.logs.ledger import Progress
from inspector.analysis.logs.result import Report, report
from inspector.cli.terminal import EXIT_ERROR, print_json_text, print_table, say
from inspector.core.display import shortened, visible
from inspector.core.errors import InputError
from inspector.models.catalog import resolve

_ROWS = 10
_CELL = 64  # Characters.
_BAR = 40


def run(options: Namespace) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    files, compared = find_files(options.paths), [resolve(name) for name in options.compare or ()]
    if options.limit is not None and options.limit < 1:
        raise InputError(f"--limit must be 1 or more, not {options.limit}")
    if options.out:
        export.check_destination(options.out)
        if options.out.exists() and any(options.out.samefile(file.source) for file in files):
            raise InputError(f"{options.out} is one of the log's own files. Write to another.")
    where = {"jobs": options.jobs, "scheduler": options.scheduler}
    with _progress("reading") as progress:
        result = report(files, options.model, progress=progress, **where)
    others = []
    for entry in compared:
        with _progress(entry.id) as progress:
            others.append(result.on(entry, progress=progress, **where))
    if options.out:
        export.write(result, options.out, options.limit, others, options.with_text)
    if options.json:
        print_json_text(export.to_json(result, options.limit, others, options.with_text))
    elif result.totals["calls"]:
        _print_summary(result, options.limit, others)
    for error in result.errors[:_ROWS]:
        say(f"error: {error['file']}, line {error['line']}: {error['message']}")
    for note in result.notes:
        say(f"note: {note}")
    if not (result.totals["calls"] or result.errors):
        say("error: The log holds no call to a model")
    return 0 if result.totals["calls"] else EXIT_ERROR


@contextmanager
def _progress(title: str) -> Iterator[Progress]:
    """Only on a terminal, and only once the work is seen to be long."""
    shape = "{desc}: {percentage:3.0f}% {bar} {remaining} left"
    with tqdm(desc=title, total=1, bar_format=shape, delay=1, leave=False, disable=None) as bar:
        yield lambda share, calls: bar.update(share - bar.n)


def _print_summary(result: Report, limit: int | None, others: Sequence[Workload]) -> None:
    _print_figures(tables.headline(result))
    if savings := tables.savings(result):
        print("\nThe largest savings")
        for amount, sentences in savings:
            print(f"{amount:>10}  {visible(sentences)}")
    if training := result.training(limit):
        print()
        _print_figures(tables.lengths(training))
        tallest = max(rows for _, _, rows in training.histogram)
        for low, high, rows in training.histogram:
            print(f"{low:>9,} to {high:<9,} {rows:>7,} {'█' * -(-rows * _BAR // tallest)}".rstrip())
    for table in tables.all_tables(result, limit, others, with_errors=False):
        shown = tables.written(table, _ROWS)
        print(f"\n{shown.title}\n{visible(shown.caption)}".rstrip())
        if shown.cells:
            print_table(shown.header, [[_short(cell) for cell in row] for row in shown.cells], shown.numeric)
        if shown.more:
            print(f"and {shown.more:,} more, which --json and --out have")
    if result.totals["total"] is None:
        print(f"\n{tables.NOT_COUNTED} Add --model ID.")


def _short(cell: str) -> str:
    return shortened(cell, _CELL)


def _print_figures(figures: dict[str, str]) -> None:
    print_table([*figures], [[*figures.values()]], range(len(figures)))

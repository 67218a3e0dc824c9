"""`diff`: two versions of a request, and what a cache would miss."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import inspector
from inspector.cli.inputs import keywords, loaded_model, read, say_caveats
from inspector.cli.terminal import print_excerpt, print_json, print_table, shown_total
from inspector.core.display import several, shortened, visible
from inspector.core.errors import InputError
from inspector.models.prices import dollars

if TYPE_CHECKING:
    from inspector.analysis.difference import Difference


def diff(options: Namespace) -> int:
    files, more = (options.before, options.after), keywords(options)
    if files == ("-", "-"):
        raise InputError("Only one of the two versions can be standard input")
    pastes, versions = [], []
    for file in files:
        with _naming(file):
            pastes.append(read(file, options))
    entry = loaded_model(options.after, pastes[0].model or pastes[1].model, options)
    for file, paste in zip(files, pastes, strict=True):
        with _naming(file):
            versions.append(inspector.inspect(paste, entry, **more))
        say_caveats(paste, versions[-1], options, f"{file}: ")
    from inspector.analysis.difference import difference

    found = difference(*versions)
    if options.json:
        print_json({"model": entry.id} | _fields(found))
        return 0
    _print_changes(found)
    before, after = (shown_total(version.total, version.exact) for version in versions)
    print(f"From {before} to {after} tokens on {entry.id}. They share the first {found.shared_tokens:,}.")
    _print_miss(found)
    return 0


@contextmanager
def _naming(file: str) -> Iterator[None]:
    """An error says which of the two files it is about."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{file}: {error}") from None


def _fields(found: "Difference") -> dict[str, Any]:
    changes = [change._asdict() for change in found.changes]
    return vars(found) | {"changes": changes, "at_break": found.at_break and found.at_break._asdict()}


def _print_changes(found: "Difference") -> None:
    rows = [
        (each.change, f"{each.after - each.before:+,}", each.kind, each.path or "", shortened(each.text, 70))
        for each in found.changes
    ]
    if rows:
        print_table(("change", "tokens", "kind", "path", "text"), rows, numeric=(1,))
        print()


def _print_miss(found: "Difference") -> None:
    if found.breaks_at is None or found.at_break is None:
        print("The cache does not break.")
        return
    cost = "" if found.miss_cost is None else f", which cost {dollars(found.miss_cost)} more"
    print(f"The cache breaks at {visible(found.breaks_at)}, and misses {several(found.missed_tokens, 'token')}{cost}:")
    print_excerpt(*found.at_break)

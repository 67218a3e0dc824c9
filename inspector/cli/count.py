"""`count`: the total of one file, or a row for each of many, held to their budgets."""

import os
from argparse import Namespace
from typing import NamedTuple

from inspector.cli.gate import objection, pass_gate
from inspector.cli.inputs import inspected, say_caveats
from inspector.cli.project import files_in, project_of
from inspector.cli.terminal import EXIT_ERROR, EXIT_OVER_BUDGET, print_json, print_json_text, print_table, shown_total
from inspector.core.errors import InputError, InspectorError


class Row(NamedTuple):
    file: str
    model: str | None = None
    total: int | None = None
    exact: bool | None = None
    budget: int | None = None
    failure: str | None = None
    error: str | None = None


def count(options: Namespace) -> int:
    paths = options.files
    files = [*dict.fromkeys(_named_files(paths) if paths else _project_files())]
    if options.only_budgeted:
        files = _with_budgets(files, options)
    elif len(paths) == 1 and files == paths:
        return _count_one(files[0], options)
    rows = [_row(file, options) for file in files]
    if options.json:
        print_json([{key: value for key, value in row._asdict().items() if value is not None} for row in rows])
    elif rows:
        print_table(("tokens", "budget", "model", "file", ""), [*map(_cells, rows)], numeric=(0, 1))
    if any(row.error for row in rows):
        return EXIT_ERROR
    return EXIT_OVER_BUDGET if any(row.failure for row in rows) else 0


def _named_files(paths: list[str]) -> list[str]:
    found = {path: files_in(path) for path in paths}
    for path, files in found.items():
        if not files:
            raise InputError(f"The folder {path} has no files to count")
    return [file for files in found.values() for file in files]


def _project_files() -> list[str]:
    """A pattern that has lost its files is an error, or moving them would switch their budget off."""
    project = project_of("-")
    if not project.budgets:
        raise InputError("Name a FILE, or give budgets under [tool.token-inspector] in pyproject.toml")
    for pattern, files in project.matches.items():
        if not files:
            raise InputError(f'{project.file}: no file matches the budget "{pattern}"')
    return [os.path.relpath(file) for files in project.matches.values() for file in files]


def _with_budgets(files: list[str], options: Namespace) -> list[str]:
    if options.max_tokens is None and not any(project_of(file).budgets for file in ["-", *files]):
        raise InputError(
            "No budget is set: add --max-tokens, or budgets under [tool.token-inspector] in pyproject.toml"
        )
    return [file for file in files if _budget(file, options) is not None]


def _budget(file: str, options: Namespace) -> int | None:
    given: int | None = options.max_tokens
    return project_of(file).budget_of(file) if given is None else given


def _count_one(file: str, options: Namespace) -> int:
    budget = _budget(file, options)
    paste, result = inspected(file, options)
    from inspector.inspection.export import to_json

    print_json_text(to_json(result) if options.json else str(result.total))
    say_caveats(paste, result, options)
    return pass_gate(result, budget, options.allow_uncounted)


def _row(file: str, options: Namespace) -> Row:
    """A bad file spoils only its own row."""
    budget = _budget(file, options)
    try:
        paste, result = inspected(file, options)
    except InspectorError as error:
        return Row(file, budget=budget, error=str(error))
    say_caveats(paste, result, options, f"{file}: ")
    failure = objection(result, budget, options.allow_uncounted)
    return Row(file, result.model, result.total, result.exact, budget, failure)


def _cells(row: Row) -> tuple[str, ...]:
    return (
        "" if row.total is None else shown_total(row.total, bool(row.exact)),
        "" if row.budget is None else f"{row.budget:,}",
        row.model or "",
        row.file,
        f"error: {row.error}" if row.error else row.failure or "",
    )

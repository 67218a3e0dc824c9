"""A project's model and budgets, from `[tool.token-inspector]` in its pyproject.toml."""

import glob
import os
import tomllib
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from inspector.core.errors import InputError
from inspector.core.json_values import decode

_TABLE, _KEYS, _VERSION = "token-inspector", ("version", "model", "budgets"), 1


@dataclass(frozen=True)
class Project:
    file: Path = Path("pyproject.toml")
    model: str | None = None
    budgets: dict[str, int] = field(default_factory=dict)  # By path pattern, from the project's folder.

    @cached_property
    def matches(self) -> dict[str, list[Path]]:
        """The files of each pattern."""
        root = glob.escape(str(self.file.parent))
        found = {pattern: glob.glob(os.path.join(root, pattern), recursive=True) for pattern in self.budgets}
        return {
            pattern: [_place(file) for path in sorted(paths) for file in files_in(path)]
            for pattern, paths in found.items()
        }

    @cached_property
    def _by_file(self) -> dict[Path, int]:
        return {file: self.budgets[pattern] for pattern, files in self.matches.items() for file in files}

    def budget_of(self, file: str) -> int | None:
        """That of the last pattern that matches."""
        return self._by_file.get(_place(file))


def files_in(path: str) -> list[str]:
    """A folder's files at any depth, but for hidden ones. Anything else is itself."""
    if path == "-" or not os.path.isdir(path):
        return [path]

    def refuse(error: OSError) -> None:
        raise InputError(f"Cannot read {error.filename}: {error.strerror}")

    files = []
    for folder, folders, names in os.walk(path, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        files += [os.path.normpath(os.path.join(folder, name)) for name in names if not name.startswith(".")]
    return sorted(files)


def project_of(file: str) -> Project:
    """The nearest above `file` that has our table. For `-`, that is from the working folder."""
    return next(filter(None, (_read(folder / "pyproject.toml") for folder in _place(file).parents)), Project())


def _place(file: str) -> Path:
    """One spelling for each file. One that is a link keeps its own name, since that is what a pattern names."""
    path = Path(file)
    return Path(os.path.realpath(path.parent), path.name)


@cache
def _read(file: Path) -> Project | None:
    try:
        data = file.read_bytes()
    except OSError:
        return None
    # A file that never names us is not ours to find fault with. Less its NULs, UTF-16 spells the name too.
    if _TABLE.encode() not in data.replace(b"\0", b""):
        return None
    try:
        tools = tomllib.loads(decode(data)).get("tool")
        return _checked(tools[_TABLE], file) if isinstance(tools, dict) and _TABLE in tools else None
    except (InputError, tomllib.TOMLDecodeError) as error:
        raise InputError(f"{file}: {error}") from None


def _checked(table: Any, file: Path) -> Project:
    def insist(holds: bool, key: str, complaint: str) -> None:
        if not holds:
            raise InputError(f"tool.{_TABLE}{key}: {complaint}")

    insist(isinstance(table, dict), "", "expected a table")
    insist(table.get("version", _VERSION) == _VERSION, ".version", f"this release reads only version {_VERSION}")
    for key in table:
        insist(key in _KEYS, f".{key}", f"unknown key; use {', '.join(_KEYS)}")
    model, budgets = table.get("model"), table.get("budgets", {})
    insist(isinstance(model, str | None), ".model", "expected a model's name")
    insist(isinstance(budgets, dict), ".budgets", 'expected a table, such as { "prompts/*.json" = 4000 }')
    for pattern, tokens in budgets.items():
        is_budget = type(tokens) is int and tokens >= 0
        insist(is_budget, f'.budgets."{pattern}"', "expected a number of tokens, after a pattern in quotes")
    if model and model.startswith("."):
        model = str(file.parent / model)
    return Project(file, model, budgets)

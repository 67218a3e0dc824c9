"""The models that we know, and those that the operator adds."""

import difflib
import os
import re
import tomllib
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from inspector.core import settings
from inspector.core.conversation import Rules
from inspector.core.errors import InputError, InspectorError, UnknownModelError
from inspector.formats import CHAT_FORMATS
from inspector.formats.image_rules import IMAGE_RULES
from inspector.vocabulary import VOCABULARIES

DEFAULT_MODEL = "GLM-5.2-3BIT-REAP"

_REPO = re.compile(r"(?!.*(?:--|\.\.|\.git$))\w[\w.-]*\b/\w[\w.-]{0,95}\b", re.ASCII)  # The Hub's own rules.
_FIELD_TYPES = {"context": int, "served": bool, "price": dict, "thinking": dict} | dict.fromkeys(
    ("id", "name", "repo", "revision", "folder", "vocabulary", "format", "images", "tested", "caveat"), str
)


@dataclass(frozen=True)
class Entry:
    id: str
    name: str = field(default="", compare=False)
    repo: str | None = None
    revision: str = "main"
    folder: str | None = None
    vocabulary: str | None = None  # With none named, the model's files decide.
    format: str = "jinja"
    images: str = "hosted"
    context: int | None = None
    served: bool = True
    rules: Rules = "hosted"
    price: dict[str, Any] = field(default_factory=dict, hash=False)
    thinking: dict[str, dict[str, Any]] = field(default_factory=dict, hash=False)
    tested: str = ""
    caveat: str | None = None

    @property
    def title(self) -> str:
        return self.name or self.id


ModelName = str | Path | Entry


def catalog() -> list[Entry]:
    return _read(settings.catalog_file())[0]


def known(name: str | None) -> Entry | None:
    """The catalog's model of that id or repo. A name from a body or a link gets no other kind of look-up."""
    return _read(settings.catalog_file())[1].get((name or "").strip().lower())


def hub_repo(name: str) -> Entry | None:
    return Entry(name, repo=name, served=False) if _REPO.fullmatch(name) else None


def resolve(name: ModelName) -> Entry:
    """A model that the user names on purpose: in the catalog, a local folder, or a Hub repo."""
    if isinstance(name, Entry):
        return name
    if isinstance(name, str) and (entry := known(name)):
        return entry
    if name and os.path.isdir(folder := os.path.expanduser(name)):
        return Entry(str(name), folder=os.path.abspath(folder), served=False)
    if isinstance(name, str) and (entry := hub_repo(name)):
        return entry
    raise _unknown(str(name), "Name a catalog model, a Hub repo as org/name, or a folder.")


def choose_model(name: str | None, model: ModelName | None) -> Entry:
    """The caller's `model`, or else the one of the body's own `name`, which can only be one that we know."""
    if model is not None:
        return resolve(model)
    if name is None:
        raise InputError("No model is named: give one, or a body with a `model`")
    if entry := known(name):
        return entry
    raise _unknown(name, "A body's own `model` must be in the catalog. Name the model to count with.")


def _unknown(name: str, fix: str) -> UnknownModelError:
    ids = {label.lower(): entry.id for entry in catalog() for label in (entry.id, entry.title)}
    close = difflib.get_close_matches(name[:100].lower(), ids, n=1)
    return UnknownModelError(f"Unknown model {name[:100]!r}. " + (f"Did you mean {ids[close[0]]}?" if close else fix))


@lru_cache(maxsize=4)
def _read(operator_file: str) -> tuple[list[Entry], dict[str, Entry]]:
    entries: dict[str, Entry] = {}
    for path in [
        Path(__file__).with_name("catalog.toml"),
        *([Path(operator_file).expanduser()] if operator_file else []),
    ]:
        try:
            tables = tomllib.loads(path.read_text("utf-8-sig"))
            if tables.keys() - {"models"} or not isinstance(tables.get("models", []), list):
                raise ValueError("each model must be a [[models]] table")
            for number, table in enumerate(tables.get("models", []), 1):
                entry = _entry(table, entries, path.parent, f"model {number}")
                entries[entry.id.lower()] = entry
        except (OSError, ValueError) as error:
            raise InspectorError(f"Cannot read the catalog file {path}: {error}") from None
    by_repo = {entry.repo.lower(): entry for entry in reversed(entries.values()) if entry.repo}
    return [*entries.values()], by_repo | entries


def _entry(table: Any, earlier: dict[str, Entry], base: Path, place: str) -> Entry:
    """A new model, or changes to the earlier one with that id."""
    if not isinstance(table, dict) or "id" not in table:
        raise ValueError(f"{place} has no `id`")
    for key, value in table.items():
        if key not in _FIELD_TYPES:
            raise ValueError(f"{place} has an unknown field `{key}`; the fields are {', '.join(_FIELD_TYPES)}")
        if type(value) is not _FIELD_TYPES[key]:
            raise ValueError(f"{place}: `{key}` must be of type {_FIELD_TYPES[key].__name__}")
    if "folder" in table:
        table["folder"] = str((base / os.path.expanduser(table["folder"])).absolute())
    if "repo" in table:
        table.setdefault("revision", "main")
    if "repo" in table or "folder" in table:  # Other files may hold another kind of vocabulary.
        table.setdefault("vocabulary", None)
    old = earlier.get(table["id"].lower())
    entry = replace(replace(old, **table), id=old.id) if old else Entry(**table)
    checks = {
        "needs a `repo` as org/name, or a `folder`": entry.folder or _REPO.fullmatch(entry.repo or ""),
        f"needs a `vocabulary` among {', '.join(VOCABULARIES)}": entry.vocabulary in (None, *VOCABULARIES),
        f"needs a `format` among {', '.join(CHAT_FORMATS)}": entry.format in CHAT_FORMATS,
        f"needs `images` among {', '.join(IMAGE_RULES)}": entry.images in IMAGE_RULES,
        "needs a `context` above 0": entry.context is None or entry.context > 0,
        "needs a table for each `thinking` mode": all(isinstance(mode, dict) for mode in entry.thinking.values()),
        "needs a `price` with `provider` and `model`, or with numbers for `input`, `cached` and `output`": _is_price(
            entry.price
        ),
    }
    if problem := next((problem for problem, holds in checks.items() if not holds), None):
        raise ValueError(f"{place} ({entry.id}) {problem}")
    return entry


def _is_price(price: dict[str, Any]) -> bool:
    if "model" in price:
        return price.keys() == {"provider", "model"} and all(isinstance(name, str) for name in price.values())
    rates = {key: rate for key, rate in price.items() if key not in ("provider", "source")}
    are_numbers = all(type(rate) in (int, float) and rate >= 0 for rate in rates.values())
    return are_numbers and rates.keys() <= {"input", "cached", "output"}

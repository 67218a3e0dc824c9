"""Reading and checking catalog files: ours in `data/`, and then the operator's."""

import os
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

from inspector.core.conversation import Json, Rules
from inspector.core.errors import InspectorError
from inspector.core.limits import MAX_RATE
from inspector.formats import CHAT_FORMATS
from inspector.formats.image_rules import IMAGE_RULES, UNKNOWN
from inspector.models.entry import REPO, Entry
from inspector.vocabulary import VOCABULARIES

DATA = Path(__file__).with_name("data")
_BUILT_IN = ("hosted", "makers", "openai", "open", "teaching")

_FIELD_TYPES = {
    **dict.fromkeys(("id", "name", "group", "like", "repo", "revision", "folder"), str),
    **dict.fromkeys(("vocabulary", "format", "images", "rules", "tested", "caveat"), str),
    **dict.fromkeys(("names", "prefixes"), list),
    **dict.fromkeys(("served", "listed", "compared"), bool),
    **dict.fromkeys(("price", "thinking", "defaults", "layout"), dict),
    "context": int,
}
# What an entry never takes from the one that it is `like`.
_OWN: Json = {"name": "", "names": (), "price": {}, "listed": True, "compared": False}
_FILE_FIELDS = ("repo", "revision", "folder", "vocabulary")


def read_entries(operator_file: str) -> list[Entry]:
    entries: dict[str, Entry] = {}
    paths = [DATA / f"{name}.toml" for name in _BUILT_IN]
    if operator_file:
        paths.append(Path(operator_file).expanduser())
    for path in paths:
        with _explained(path):
            for place, table in _tables(path):
                entry = _entry(table, entries, place)
                _check(entry, place)
                entries[entry.id.lower()] = entry
                _share_files(entry, table, entries)
    return [*entries.values()]


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        raise InspectorError(f"Cannot read the catalog file {path}: {error}") from None


def _tables(path: Path) -> Iterator[tuple[str, Json]]:
    """Each model's place in the file, and its fields. Those of `[all]` hold for every model in the file."""
    tables = tomllib.loads(path.read_text("utf-8-sig"))
    common, models = tables.pop("all", {}), tables.pop("models", [])
    if tables or not isinstance(models, list) or not isinstance(common, dict):
        raise ValueError("each model must be a [[models]] table")
    for number, table in enumerate(models, 1):
        place = f"model {number}"
        if not isinstance(table, dict) or "id" not in table:
            raise ValueError(f"{place} has no `id`")
        yield place, _fields(common | table, path.parent, place)


def _fields(table: Json, base: Path, place: str) -> Json:
    for key, value in table.items():
        if key not in _FIELD_TYPES:
            raise ValueError(f"{place} has an unknown field `{key}`; the fields are {', '.join(_FIELD_TYPES)}")
        if type(value) is not _FIELD_TYPES[key]:
            raise ValueError(f"{place}: `{key}` must be of type {_FIELD_TYPES[key].__name__}")
    fields = {key: tuple(value) if type(value) is list else value for key, value in table.items()}
    if "folder" in table:
        fields["folder"] = str((base / os.path.expanduser(table["folder"])).absolute())
    if "repo" in table:
        fields.setdefault("revision", "main")
    if _names_files(table):  # Other files may hold another kind of vocabulary.
        fields.setdefault("vocabulary", None)
    return fields


def _names_files(table: Json) -> bool:
    return "repo" in table or "folder" in table


def _entry(table: Json, earlier: dict[str, Entry], place: str) -> Entry:
    """A new model, or changes to the earlier one with that id."""
    if "like" in table:
        if (base := earlier.get(table["like"].lower())) is None:
            raise ValueError(f"{place} is `like` {table['like']}, which is not the id of an earlier model")
        return replace(replace(base, **_OWN | table), like=base.id)
    old = earlier.get(table["id"].lower())
    # An operator may well have called a model of their own by a maker's name. It owes nothing to ours.
    if old and old.rules == "maker" and _names_files(table):
        earlier |= {key: replace(other, like=old.like) for key, other in earlier.items() if other.like == old.id}
        old = None
    if old is None:
        return Entry(**table)
    return replace(replace(old, **table), id=old.id)


def _share_files(entry: Entry, table: Json, entries: dict[str, Entry]) -> None:
    """When a hosted model is given other files, its other names follow."""
    if entry.rules == "hosted" and table.keys() & _FILE_FIELDS:
        files = {key: getattr(entry, key) for key in _FILE_FIELDS}
        followers = {entry.id}
        for key, other in entries.items():
            if other.like in followers and other.rules == "maker":
                entries[key] = replace(other, **files)
                followers.add(other.id)


def _check(entry: Entry, place: str) -> None:
    image_rules = (*IMAGE_RULES, UNKNOWN.name)
    is_openai = any(kind.is_openai and name == entry.vocabulary for name, kind in VOCABULARIES.items())
    checks = {
        "needs a `repo` as org/name, or a `folder`": entry.folder or entry.encoding or REPO.fullmatch(entry.repo or ""),
        f"needs a `vocabulary` among {', '.join(VOCABULARIES)}": entry.vocabulary in (None, *VOCABULARIES),
        f"needs a `format` among {', '.join(CHAT_FORMATS)}": entry.format in CHAT_FORMATS,
        "needs one of OpenAI's encodings for the `openai` format": entry.format != "openai" or is_openai,
        f"needs `images` among {', '.join(image_rules)}": entry.images in image_rules,
        "needs `rules` of hosted or maker": entry.rules in get_args(Rules),
        "needs strings in `names` and `prefixes`": all(type(name) is str for name in entry.names + entry.prefixes),
        "needs a `context` above 0": entry.context is None or entry.context > 0,
        "needs a table for each `thinking` mode": all(isinstance(mode, dict) for mode in entry.thinking.values()),
        "needs a `price` with `provider` and `model`, or with numbers for `input`, `cached` and `output`, "
        f"from 0 to {MAX_RATE:,.0f}": _is_price(entry.price),
    }
    if problem := next((problem for problem, holds in checks.items() if not holds), None):
        raise ValueError(f"{place} ({entry.id}) {problem}")


def _is_price(price: dict[str, Any]) -> bool:
    if "model" in price:
        return price.keys() == {"provider", "model"} and all(isinstance(name, str) for name in price.values())
    rates = {key: rate for key, rate in price.items() if key not in ("provider", "source")}
    are_numbers = all(type(rate) in (int, float) and 0 <= rate <= MAX_RATE for rate in rates.values())
    return are_numbers and rates.keys() <= {"input", "cached", "output"}

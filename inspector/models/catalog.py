"""The models that we know, those that the operator adds, and the names that select them."""

import difflib
import os
import re
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from inspector.core import settings
from inspector.core.conversation import Rules
from inspector.core.errors import InputError, UncountableModelError, UnknownModelError
from inspector.formats.image_rules import UNKNOWN
from inspector.models.catalog_files import read_entries
from inspector.models.entry import REPO
from inspector.models.entry import Entry as Entry
from inspector.models.uncountable import closed_model, explanation

DEFAULT_MODEL = "GLM-5.2-3BIT-REAP"

ModelName = str | Path | Entry


class _Catalog(NamedTuple):
    entries: list[Entry]
    by_name: dict[str, Entry]  # In lower case.


@lru_cache(maxsize=4)
def _read(operator_file: str) -> _Catalog:
    """An id wins over a repo, and a repo over another spelling. A repo selects the hosted rules where it has them."""
    entries = read_entries(operator_file)
    hosted_first = sorted(entries, key=lambda entry: entry.rules != "hosted")
    by_spelling = {name.lower(): entry for entry in entries for name in entry.spellings}
    by_repo = {entry.repo.lower(): entry for entry in reversed(hosted_first) if entry.repo}
    return _Catalog(entries, by_spelling | by_repo | {entry.id.lower(): entry for entry in entries})


def catalog() -> list[Entry]:
    """Every entry. A model has one for each set of rules and defaults that it can be counted under."""
    return _read(settings.catalog_file()).entries


def listed() -> list[Entry]:
    """Each model once, by its short name, with the models of a group together."""
    renamed = {entry.like for entry in catalog() if entry.rules == "maker"}
    entries = [entry for entry in catalog() if entry.listed and (entry.rules == "maker" or entry.id not in renamed)]
    groups = [entry.group for entry in entries]
    return sorted(entries, key=lambda entry: groups.index(entry.group))


def compared_by_default() -> list[Entry]:
    return [entry for entry in catalog() if entry.compared]


def under_rules(entry: Entry, rules: Rules) -> Entry | None:
    """The same model under `rules`, if it can be counted under them."""
    if entry.rules == rules:
        return entry
    if rules == "maker":
        return next((other for other in catalog() if other.like == entry.id and other.rules == rules), None)
    base = known(entry.like)
    return under_rules(base, rules) if base and base.id != entry.id else None


def known(name: str | None) -> Entry | None:
    """The catalog's model of that name. A name from a body or a link gets no other kind of look-up."""
    return _read(settings.catalog_file()).by_name.get((name or "").strip().lower())


def why_uncountable(name: str | None) -> str | None:
    """A plain explanation, if `name` is of a model whose tokenizer is not published."""
    if not name or known(name) or (closed := closed_model(name)) is None:
        return None
    family, _ = closed
    return explanation(name, family)


def hub_repo(name: str) -> Entry | None:
    return _outsider(name, repo=name) if REPO.fullmatch(name) and not why_uncountable(name) else None


def _outsider(name: str, repo: str | None = None, folder: str | None = None) -> Entry:
    return Entry(name, group="Other", repo=repo, folder=folder, images=UNKNOWN.name, served=False, rules="maker")


def resolve(name: ModelName) -> Entry:
    """A model that the user names on purpose: in the catalog, a local folder, or a Hub repo."""
    if isinstance(name, Entry):
        return name
    if isinstance(name, str) and (entry := known(name)):
        return entry
    if name and os.path.isdir(folder := os.path.expanduser(name)):
        return _outsider(str(name), folder=os.path.abspath(folder))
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
    if reason := why_uncountable(name):
        return UncountableModelError(reason)
    meant = _misspelt(name[:100].lower())
    return UnknownModelError(f"Unknown model {name[:100]!r}. " + (f"Did you mean {meant}?" if meant else fix))


def _misspelt(name: str) -> str | None:
    """The id that `name` is a slip for. A name with other digits is another model."""
    ids = {entry.id.lower(): entry.id for entry in catalog() if _digits(entry.id) == _digits(name)}
    close = difflib.get_close_matches(name, ids, n=1, cutoff=0.85)
    return ids[close[0]] if close else None


def _digits(name: str) -> list[str]:
    return re.findall(r"\d", name)

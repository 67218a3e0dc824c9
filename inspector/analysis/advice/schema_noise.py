"""What schema generators add and no model needs: `$schema`, and a title that only repeats its name."""

import json
import re
from collections.abc import Iterator
from functools import partial

from inspector.analysis.advice.rule import Finding, Rule, definitions, schemas_in
from inspector.analysis.subject import Subject
from inspector.core.conversation import Json
from inspector.core.paths import path_of
from inspector.request.edits import Edit, applied, value_at


def _letters(name: object) -> str:
    return re.sub(r"[\W_]", "", str(name)).lower()


def _noise(schema: Json, name: object) -> set[str]:
    title = _letters(schema.get("title", ""))
    repeats_name = "title" in schema and title in (_letters(name), f"{_letters(name)}arguments")
    return (schema.keys() & {"$schema"}) | ({"title"} if repeats_name else set())


def _less(keys: set[str], schema: Json) -> Json:
    return {key: value for key, value in schema.items() if key not in keys}


def _find(subject: Subject) -> Iterator[Finding]:
    for path, function, root in definitions(subject):
        if root is None:
            continue
        schema, edits = value_at(subject.body, root), []
        for inner, place in schemas_in(schema, root):
            name = value_at(subject.body, function / "name") if place is root else place.steps[-1]
            if keys := _noise(inner, name):
                edits.append(Edit(place, partial(_less, keys)))
        if edits:
            depth = len(root.steps)  # Applying them to the whole body would copy the list of tools for each tool.
            new = applied(schema, [Edit(path_of(*edit.path.steps[depth:]), edit.change) for edit in edits])
            yield Finding(path, edits, json.dumps(schema, ensure_ascii=False), json.dumps(new, ensure_ascii=False))


RULE = Rule("Generated noise in a schema: leave out `$schema`, and titles that repeat a name", _find, lossless=True)

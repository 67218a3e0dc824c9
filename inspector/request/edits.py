"""Changes to a body. Only the containers on the way to a change are copied, so the original stays as it is."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from inspector.core.conversation import Json
from inspector.core.paths import JsonPath, Step


class Edit(NamedTuple):
    path: JsonPath
    change: Callable[[Any], Any] | None = None  # From the old value to the new. None removes it.


def value_at(body: Any, path: JsonPath) -> Any:
    for step in path.steps:
        body = body[step]
    return body


def place_of(value: Any, body: Json, within: JsonPath) -> JsonPath | None:
    """Where `value` stands at or under a source's path, which may be that of a whole block."""
    waiting = [(within, value_at(body, within))]
    for path, found in waiting:
        if found == value:
            return path
        if isinstance(found, dict):
            waiting += [(path / key, item) for key, item in found.items() if key != "type"]
    return None


def applied(body: Json, edits: Iterable[Edit]) -> Json:
    """A removal also takes whatever it leaves hollow, since APIs refuse an empty `tools` or `content`."""
    return dict(_applied(body, [(edit.path.steps, edit) for edit in edits])[0])


def _applied(value: Any, edits: list[tuple[tuple[Step, ...], Edit]]) -> tuple[Any, bool]:
    """The new value, and whether to keep it."""
    inner: dict[Step, list[tuple[tuple[Step, ...], Edit]]] = {}
    own = []
    for steps, edit in edits:
        if steps:
            inner.setdefault(steps[0], []).append((steps[1:], edit))
        else:
            own.append(edit.change)
    if None in own:
        return value, False
    is_hollow = False
    if inner:
        results = {step: _applied(value[step], below) for step, below in inner.items()}
        gone = {step for step, (_, is_kept) in results.items() if not is_kept}
        items = value.items() if isinstance(value, dict) else enumerate(value)
        kept = {step: results[step][0] if step in results else item for step, item in items if step not in gone}
        is_hollow = bool(gone) if isinstance(value, dict) else not kept
        value = kept if isinstance(value, dict) else [*kept.values()]
    for change in filter(None, own):
        value = change(value)
    return value, not is_hollow

"""What Python programs give the OpenAI and Anthropic SDKs, as the JSON that those would send."""

from collections.abc import Mapping
from typing import Any

from inspector.core.limits import MAX_NESTING

_OMITTED = ("NotGiven", "Omit")  # Each SDK has its own classes, and we import none.


def as_json(value: Any, levels: int = MAX_NESTING + 1) -> Any:
    """Whatever it does not know stays as it is, to be refused with its place."""
    if not levels:
        return value
    if hasattr(value, "model_dump") and not isinstance(value, type):
        return value.model_dump(mode="json", by_alias=True, exclude_unset=True, warnings=False)
    if isinstance(value, Mapping):
        return {key: as_json(item, levels - 1) for key, item in value.items() if type(item).__name__ not in _OMITTED}
    if isinstance(value, list | tuple):
        return [as_json(item, levels - 1) for item in value]
    return value

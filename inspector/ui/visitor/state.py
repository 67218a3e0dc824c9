"""What one visitor's session remembers. Nothing here is shared between visitors."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import streamlit as st

from inspector.api.access import is_local
from inspector.core import settings
from inspector.core.errors import InspectorError
from inspector.models.prices import Rates

T = TypeVar("T")


class Memory:
    """The last result in each slot, errors included."""

    def __init__(self) -> None:
        self._slots: dict[str, tuple[object, Any]] = {}

    def remember(self, slot: str, key: object, compute: Callable[[], T]) -> T:
        kept = self._slots.get(slot)
        if kept is None or kept[0] != key:
            try:
                kept = key, compute()
            except InspectorError as error:
                kept = key, error
            self._slots[slot] = kept
        if isinstance(kept[1], InspectorError):
            raise kept[1].with_traceback(None)
        return cast(T, kept[1])


def memory() -> Memory:
    found: Memory = st.session_state.setdefault("memory", Memory())
    return found


def remember(slot: str, key: object, compute: Callable[[], T]) -> T:
    return memory().remember(slot, key, compute)


def own_rates() -> dict[str, Rates]:
    """The rates that this visitor has overwritten, by model."""
    found: dict[str, Rates] = st.session_state.setdefault("rates", {})
    return found


def is_local_visitor() -> bool:
    return is_local(st.context.headers, st.get_option("server.port"))


def is_trusted() -> bool:
    """Whether this visitor may edit templates and name models outside the catalog."""
    return settings.trusts_visitors() or is_local_visitor()

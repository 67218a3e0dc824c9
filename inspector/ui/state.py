"""What one visitor's session remembers. Nothing here is shared between visitors."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import streamlit as st

from inspector.access import is_local
from inspector.cost import Price
from inspector.errors import InspectorError
from inspector.inspection import Inspection

T = TypeVar("T")

RATES = ("input", "cached", "output")


@dataclass
class Draft:
    """An editor's text. The browser's copy is replaced only when `version` rises."""

    key: str
    text: str
    loaded: str  # The text as it was at this version.
    version: int = 0
    revision: int = 0  # The browser's last edit that `text` includes.
    held: str | None = None  # The name of a text that is too large for the editor.
    previous: tuple[str, str | None] | None = None
    uploads: int = 0
    problem: str | None = None  # Why the last upload was not loaded.

    def load(self, text: str, held: str | None = None) -> None:
        self.previous = (self.text, self.held) if self.text != text else self.previous
        self.text = self.loaded = text
        self.held, self.problem = held, None
        self.version += 1

    def restore(self) -> None:
        if self.previous:
            self.load(*self.previous)


def drafts() -> dict[str, Draft]:
    found: dict[str, Draft] = st.session_state.setdefault("drafts", {})
    return found


def draft(key: str, initial: str) -> Draft:
    return drafts().get(key) or drafts().setdefault(key, Draft(key, initial, initial))


def remember(slot: str, key: object, compute: Callable[[], T]) -> T:
    """The last result in this slot, errors included, unless `key` has changed."""
    memory: dict[str, tuple[object, Any]] = st.session_state.setdefault("memory", {})
    if slot not in memory or memory[slot][0] != key:
        memory.pop(slot, None)  # Free it before the next is made.
        try:
            memory[slot] = key, compute()
        except InspectorError as error:
            memory[slot] = key, error
    result: T = memory[slot][1]
    if isinstance(result, InspectorError):
        raise result.with_traceback(None)
    return result


def rate_key(model: str, rate: str) -> str:
    return f"rate {rate} {model}"


def own_price(model: str, reference: Price) -> Price:
    """The reference price, with whichever rates this visitor has overwritten."""
    own = {rate: value for rate in RATES if (value := st.session_state.get(rate_key(model, rate))) is not None}
    return replace(reference, **own) if own else reference


def price(inspection: Inspection) -> Price:
    return own_price(inspection.model, inspection.price)


def is_local_visitor() -> bool:
    return is_local(st.context.headers, st.get_option("server.port"))


def is_trusted() -> bool:
    """Whether this visitor may edit templates and name models outside the catalog."""
    everyone = os.environ.get("TOKEN_INSPECTOR_TRUST_VISITORS", "").lower() in ("1", "true", "yes")
    return everyone or is_local_visitor()

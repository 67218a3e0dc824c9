"""A visitor's settings. Widgets only show them, so they outlast a page change, and the tab keeps them over a reload."""

from collections.abc import Sequence
from typing import Any, TypeVar

import streamlit as st

from inspector.ui.visitor.state import visitor

T = TypeVar("T")


def get(name: str, default: T) -> T:
    """They come back from the browser, so one of another type is as if it were absent."""
    value = visitor().choices.get(name, default)
    return value if type(value) is type(default) else default


def among(name: str, options: Sequence[str]) -> str:
    """The chosen one of `options`, by default the first."""
    value = get(name, "")
    return value if value in options else options[0]


def put(name: str, value: Any) -> None:
    visitor().choices[name] = value


def showing(key: str, value: Any) -> str:
    """Have the widget of that `key` show `value`. It is set on every run, since the browser may have drawn it anew."""
    st.session_state[key] = value
    return key


def bound(name: str, value: Any, key: str | None = None) -> dict[str, Any]:
    """The arguments that make a widget show `value`, and keep what it is changed to as `name`."""
    return _keeping(name, showing(key or name, value))


def one_of(name: str, options: Sequence[str]) -> dict[str, Any]:
    return bound(name, among(name, options))


def typed_in(name: str, value: Any, key: str | None = None) -> dict[str, Any]:
    """As `bound`, for a box. Setting it on every run would wipe what is being typed."""
    key = key or name
    if st.session_state.get(key, value) != value:
        showing(key, value)
    return _keeping(name, key) | {"value": value}


def _keeping(name: str, key: str) -> dict[str, Any]:
    return {"key": key, "on_change": lambda: put(name, st.session_state[key])}


def whole_number(label: str, name: str, default: int | None, least: int, most: int, **options: Any) -> int | None:
    """A box with no `default` can be emptied again."""
    kept = get(name, least - 1)
    value = kept if least <= kept <= most else default
    binding = typed_in(name, value) if default is not None else bound(name, value) | {"value": None}
    found: int | None = st.number_input(label, least, most, step=1, **binding, **options)
    return default if found is None else found

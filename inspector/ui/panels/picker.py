"""Choosing a model."""

import re
import time
from functools import lru_cache

import streamlit as st

from inspector.core.conversation import Rules
from inspector.core.errors import InspectorError, LogError, UncountableModelError
from inspector.models.catalog import (
    DEFAULT_MODEL,
    Entry,
    hub_repo,
    known,
    listed,
    resolve,
    under_rules,
    why_uncountable,
)
from inspector.models.loading import is_on_this_machine
from inspector.request.paste import Paste
from inspector.ui.components import markup
from inspector.ui.panels import waiting
from inspector.ui.visitor import choices, state

SMALL_CHAT_MODEL = "SmolLM2"
_LOOK_SECONDS = 3  # Looking for every model's files on each keystroke would take a quarter of its rerun.
_HUB_ADDRESS = re.compile(r"(?:https?://)?(?:www\.)?(?:huggingface\.co|hf\.co)/([^/?#\s]+/[^/?#\s]+)", re.IGNORECASE)
RULES: dict[Rules, str] = {"hosted": "Hosted", "maker": "Maker's"}
_ABOUT_RULES = (
    "Hosted: the documented rules of the hosted models. Maker's: the model as its maker serves it, with its own "
    "default thinking, price and image rule."
)


def named(name: str) -> Entry | None:
    """A catalog model or, for a visitor who may name one, a Hub repo or its address. It is never a folder."""
    name = address[1] if (address := _HUB_ADDRESS.match(name.strip())) else name.strip()
    return known(name) or (hub_repo(name) if state.is_trusted() else None)


def why_not(name: str) -> str:
    if reason := why_uncountable(name):
        return reason
    if not state.is_trusted():
        return f"{name[:80]} is not in the catalog, and other models are off for remote visitors."
    return f"{name[:80]} is not in the catalog. Write a Hub repo as org/name, or paste its address."


def options(*also: Entry) -> dict[str, Entry]:
    """Each model once, and the repos that this visitor has loaded."""
    repos = filter(None, (named(str(name)) for name in choices.get("repos", list[str]())))
    return {entry.id: entry for entry in [*listed(), *repos, *also]}


def keep_offering(entry: Entry) -> None:
    """Called once a model has loaded, so that a mistyped repo is never offered again."""
    if not known(entry.id) and entry.id not in (repos := choices.get("repos", list[str]())):
        choices.put("repos", [*repos, entry.id])


def label(entry: Entry) -> str:
    download = "" if _is_at_hand(entry, time.monotonic() // _LOOK_SECONDS) else "  ·  to download"
    return f"{entry.id}  ·  {entry.group}{download}"


@lru_cache(maxsize=256)
def _is_at_hand(entry: Entry, period: float) -> bool:
    return is_on_this_machine(entry)


def choose(entry: Entry) -> None:
    choices.put("model", entry.id)
    choices.put("accepted for", choices.get("body's model", ""))
    st.session_state["model_notice"] = ""


def current() -> Entry:
    """The link's model, or else the visitor's, or else the default, or else a chat model that can be had."""
    if linked := state.visitor().link.pop("model", None):
        if entry := known(linked):
            choices.put("model", entry.id)
        else:
            st.session_state["model_notice"] = (
                why_uncountable(linked) or f"The link's model, {linked[:80]}, is not in the catalog."
            )
    if entry := named(choices.get("model", "")):
        return entry
    default = resolve(DEFAULT_MODEL)
    at_hand = (entry for entry in listed() if entry.format != "text" and is_on_this_machine(entry))
    chosen = default if _can_chat(default) else next(filter(_can_chat, [*at_hand, resolve(SMALL_CHAT_MODEL)]), default)
    if chosen != default:
        st.session_state["fallback"] = chosen.id
    choices.put("model", chosen.id)
    return chosen


def _can_chat(entry: Entry) -> bool:
    try:
        return waiting.wait_for(entry).format is not None
    except InspectorError:
        return False


def follow(paste: Paste) -> None:
    """A body's own `model` selects it, once: the visitor can still choose another."""
    name = paste.model or ""
    if name != choices.get("body's model", ""):
        choices.put("body's model", name)
        if entry := known(name):
            choose(entry)


def refuse_uncountable(paste: Paste) -> None:
    """A body for a model that we cannot count is counted on another only when the visitor has said so."""
    reason = why_uncountable(paste.model)
    if reason and choices.get("accepted for", "") != paste.model:
        raise UncountableModelError(reason)


def picker(entry: Entry) -> None:
    shown = under_rules(entry, "maker") or entry
    offered = options(shown)
    st.selectbox(
        "Model",
        [*offered],
        format_func=lambda name: label(offered[name]) if name in offered else name,
        key=choices.showing("model_picker", shown.id),
        on_change=_picked,
        accept_new_options=True,
        filter_mode="contains",
        help="Search by name or maker. You can also type any Hub repo, or paste its address.",
    )


def _picked() -> None:
    name = st.session_state["model_picker"] or ""
    if entry := named(name):
        choose(entry)
    elif name:
        st.session_state["model_notice"] = why_not(name)


def rules_picker(entry: Entry, for_several: bool = False) -> Rules:
    """Whose rules apply. With several models there is a choice even if `entry` has none."""
    twins = {rules: twin for rules in RULES if (twin := under_rules(entry, rules))}
    is_fixed = len(twins) < 2
    shown = entry.rules
    if is_fixed and for_several:
        shown = "hosted" if choices.get("rules", "") == "hosted" else "maker"

    def change() -> None:
        choices.put("rules", rules := st.session_state["rules_picker"])
        if not is_fixed:
            choose(twins[rules])

    key, is_off = choices.showing("rules_picker", shown), is_fixed and not for_several
    st.selectbox(
        "Rules",
        [*RULES],
        format_func=RULES.__getitem__,
        key=key,
        on_change=change,
        disabled=is_off,
        help=_ABOUT_RULES,
        width=108,
    )
    return shown


def explain(error: InspectorError) -> None:
    """An error, with the way on."""
    entry = current()
    if isinstance(error, UncountableModelError):
        markup.info(str(error))
        st.button(f"Count it on {entry.title}", on_click=choose, args=(entry,), type="primary")
        return
    markup.error(error)
    if isinstance(error, LogError):
        st.button("Open it in Logs", on_click=_open_in_logs, type="primary")
    if entry in waiting.failures():
        waiting.retry_button([entry])


def _open_in_logs() -> None:
    visitor = state.visitor()
    visitor.pasted_log, st.session_state["next page"] = visitor.drafts["input"].text, "Logs"
    choices.put("log source", "From Inspect")


def notice() -> None:
    if text := st.session_state.get("model_notice"):
        markup.info(text)
    if st.session_state.get("fallback") == (entry := current()).id:
        markup.caption(
            f"The default model, {resolve(DEFAULT_MODEL).title}, cannot be had here, so this is {entry.title}."
        )

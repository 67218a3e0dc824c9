"""Logs: where the tokens and the money of many requests went."""

import weakref
from functools import partial

import streamlit as st

from inspector.analysis.logs import charts, export, tables
from inspector.analysis.logs.elsewhere import Workload
from inspector.analysis.logs.ledger import Progress
from inspector.analysis.logs.result import Report, report
from inspector.core.errors import InspectorError
from inspector.core.notes import Note
from inspector.models.catalog import Entry
from inspector.ui.components import markup, widgets
from inspector.ui.panels import log_source, log_tables, picker, waiting
from inspector.ui.panels.log_tables import in_before_and_after, in_inspect
from inspector.ui.visitor import choices

OWN_MODEL = "Each call's own model"
_INSPECT = {"Inspect": in_inspect}


def show() -> None:
    st.html(f"<style>{charts.STYLE}</style>")
    bar = st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall")
    with bar:
        kind = log_source.choose()
    source = log_source.source_of(kind)
    with bar:
        entry = _model(source.model)
    if not source.files:
        return
    if entry:
        try:
            waiting.wait_for(entry)
        except InspectorError as error:
            markup.error(error)
            return waiting.retry_button([entry])
    jobs = log_source.jobs()
    result = log_source.long_work(
        "log", (source.files, entry), lambda progress: report(source.files, entry, jobs=jobs, progress=progress)
    )
    if result is None:
        return
    with bar:
        _downloads(result)
    with st.container(key="result-log"):
        _answer(result)


def _chat_models() -> dict[str, Entry]:
    return {name: entry for name, entry in picker.options().items() if entry.format != "text"}


def _model(default: Entry | None) -> Entry | None:
    offered, first = picker.options(), default.title if default else OWN_MODEL
    names = [OWN_MODEL, *offered]
    st.selectbox(
        "Count on",
        names,
        format_func=lambda name: picker.label(offered[name]) if name in offered else first,
        filter_mode="contains",
        width=300,
        **choices.one_of("log model", names),
    )
    return offered.get(choices.among("log model", names), default)


def _downloads(result: Report) -> None:
    with st.popover("Download"):
        with_text = choices.get("log text", False)
        st.checkbox("Quote the prompts in HTML and JSON", **choices.bound("log text", with_text))
        options = (choices.get("row limit", 0) or None, _workloads_so_far(result), with_text)
        widgets.download_button("HTML report", "report.html", partial(export.to_html, result, *options))
        widgets.download_button("Calls as CSV", "calls.csv", partial(export.to_csv, result))
        widgets.download_button("Everything as JSON", "report.json", partial(export.to_json, result, *options))


def _answer(result: Report) -> None:
    if notice := st.session_state.pop("log notice", None):
        markup.error(notice)
    if not result.totals["calls"]:
        markup.info("The log holds no call to a model that could be read.")
        return _errors(result) if result.errors else None
    widgets.figures("log-totals", tables.headline(result))
    markup.notes([Note("reading", None, note) for note in result.notes])
    is_training = result.calls["training"].all()
    if not is_training:
        log_tables.show(tables.totals(result), result, "totals")
    if savings := tables.savings(result):
        markup.finding("The largest savings")
        for column, saving in zip(st.columns(tables.SAVINGS_SHOWN), savings, strict=False):
            with column.container(border=True, height="stretch"):
                markup.figure(*saving)
    if result.totals["total"] is None:
        markup.info(tables.NOT_COUNTED)
    views = {"Threads": _threads, "Paid for": _paid_for, "Cache misses": _misses, "Calls": _calls}
    views = {"Paid for": _paid_for} if is_training else views
    views = ({"Rows": _rows} if result.calls["training"].any() else {}) | views | {"Other models": _other_models}
    views |= {"Errors": _errors} if result.errors else {}
    for tab, view in zip(st.tabs([*views], **choices.one_of("log tab", [*views])), views.values(), strict=True):
        if tab.open:
            with tab:
                view(result)


def _threads(result: Report) -> None:
    titles = {title: thread for thread, title in charts.threads(result).items()}
    if not titles:
        return markup.info("No call here continues another, or none has a known size, so there is no thread to draw.")
    title = st.selectbox("Thread", [*titles], label_visibility="collapsed", width=320, key="log_thread")
    st.html(charts.thread_chart(result, titles[title]))


def _paid_for(result: Report) -> None:
    log_tables.show(tables.parts(result), result, "parts")
    log_tables.show(tables.items(result), result, "items", _INSPECT)


def _misses(result: Report) -> None:
    log_tables.show(tables.misses(result), result, "misses", {"Before and after": in_before_and_after})


def _calls(result: Report) -> None:
    log_tables.show(tables.calls(result), result, "calls", _INSPECT)


def _rows(result: Report) -> None:
    limit = choices.whole_number(
        "Limit in tokens", "row limit", None, 1, 10**9, placeholder="The context window", width=220
    )
    if training := result.training(limit):
        widgets.figures("log-lengths", tables.lengths(training))
        st.html(charts.histogram(training))
        for index, table in enumerate(tables.training_rows(result, training)):
            log_tables.show(table, result, f"rows-{index}", _INSPECT)


def _other_models(result: Report) -> None:
    offered = _chat_models()
    chosen = [name for name in choices.get("log models", list[str]()) if name in [*offered]]
    st.multiselect("Models", [*offered], filter_mode="contains", **choices.bound("log models", chosen))
    if not chosen:
        return markup.caption("Choose models. The whole log is counted again on each, in its own format.")
    jobs, done = log_source.jobs(), {}
    for name in chosen:

        def work(progress: Progress, entry: Entry = offered[name]) -> Workload:
            return result.on(entry, jobs=jobs, progress=progress)

        if workload := log_source.long_work(f"log on {name}", weakref.ref(result), work):
            done[name] = workload
    st.session_state["log workloads"] = weakref.ref(result), [*done.values()]
    log_tables.show(tables.workloads([*done.values()]), result, "workloads")


def _workloads_so_far(result: Report) -> list[Workload]:
    of, workloads = st.session_state.get("log workloads", (None, []))
    return [*workloads] if of and of() is result else []


def _errors(result: Report) -> None:
    log_tables.show(tables.errors(result), result, "errors")

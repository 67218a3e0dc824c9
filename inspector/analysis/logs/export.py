"""A report as JSON, CSV, Parquet or one HTML file. The prompts' text is left out unless it is asked for."""

import json
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd

from inspector.analysis.logs import charts, tables
from inspector.analysis.logs.elsewhere import Workload
from inspector.analysis.logs.frames import rows_of
from inspector.analysis.logs.result import Report
from inspector.core.errors import InputError
from inspector.inspection.export import inert

VERSION = 1  # Of the JSON.
SUFFIXES = (".csv", ".parquet", ".html", ".json")
_HTML_ROWS, _HTML_THREADS = 1000, 10


def to_json(report: Report, limit: int | None = None, others: Sequence[Workload] = (), with_text: bool = False) -> str:
    hidden = [] if with_text else ["text", "old", "new"]
    whole: dict[str, Any] = {
        "version": VERSION,
        "totals": report.totals,
        "calls": rows_of(report.calls),
        "errors": report.errors,
        "partial": report.partial,
        "notes": report.notes,
        "by_model_and_day": rows_of(report.by_model_and_day),
        "savings": [saving._asdict() for saving in report.savings],
        "basis": report.basis,
        "other_models": [workload._asdict() for workload in others],
        "training": None,
    }
    for name in ("misses", "parts", "items"):
        whole[name] = rows_of(getattr(report, name).drop(columns=hidden, errors="ignore"))
    if training := report.training(limit):
        calls = {"over": training.over.index.tolist(), "lossy": training.lossy.index.tolist()}
        whole["training"] = training._asdict() | calls
    return json.dumps(whole, ensure_ascii=False, default=lambda time: time.isoformat())


def to_csv(report: Report) -> str:
    texts: pd.DataFrame = report.calls.select_dtypes("string")
    safe = report.calls.assign(**{str(name): texts[name].map(inert, na_action="ignore") for name in texts})
    return safe.to_csv(index=False, lineterminator="\n")


def to_html(report: Report, limit: int | None = None, others: Sequence[Workload] = (), with_text: bool = False) -> str:
    training = report.training(limit)
    drawn = [("", charts.histogram(training))] if training else []
    for thread, title in islice(charts.threads(report).items(), _HTML_THREADS):
        drawn.append((title, charts.thread_chart(report, thread)))
    source = Path(__file__).with_name("report.html.jinja").read_text("utf-8")
    template: jinja2.Template = jinja2.Template(source, autoescape=True)
    return template.render(
        headline=tables.headline(report),
        notes=report.notes,
        savings=tables.savings(report),
        lengths=training and tables.lengths(training),
        charts=drawn,
        chart_style=charts.STYLE,
        tables=[tables.written(table, _HTML_ROWS, with_text) for table in tables.all_tables(report, limit, others)],
        with_text=with_text,
    )


def check_destination(path: Path) -> None:
    """Before the work, which may be long."""
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"Cannot tell what to write to {path}: end its name in one of {', '.join(SUFFIXES)}")
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: its folder does not exist")


def write(report: Report, path: Path, limit: int | None, others: Sequence[Workload], with_text: bool) -> None:
    suffix = path.suffix.lower()
    try:
        if suffix == ".parquet":
            report.calls.to_parquet(path, index=False)
        elif suffix == ".csv":
            path.write_text(to_csv(report), "utf-8")
        else:
            path.write_text((to_html if suffix == ".html" else to_json)(report, limit, others, with_text), "utf-8")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}") from None

"""What the benchmark's sections share."""

import os
import secrets
import sys
from typing import NamedTuple

from inspector.models.catalog import catalog
from inspector.models.loading import is_on_this_machine
from tests.places import REFERENCES


class Figures(NamedTuple):
    tables: str  # All of them, to be printed.
    kept: list[list[str]]  # The rows that the docs have.


def python_of(peer=None):
    return REFERENCES / peer / ("Scripts/python.exe" if os.name == "nt" else "bin/python") if peer else sys.executable


def seed():
    return secrets.randbits(40)


def in_reach():
    """Of the hosted and teaching models on this machine, one for each pair of vocabulary and format."""
    entries = [entry for entry in catalog() if entry.group in ("Hosted", "Teaching")]
    return [entry for entry in entries if is_on_this_machine(entry) and entry.title != "DeepSeek V4 Pro"]


def main_model():
    """GLM-5.2 if it is here."""
    return next(entry for entry in in_reach() if entry.format == "jinja")


def duration(seconds):
    return (
        f"{seconds:.2f} s"
        if seconds >= 1
        else f"{seconds * 1e3:.{0 if seconds >= 0.1 else 1 if seconds >= 0.002 else 2}f} ms"
    )


def times(ratio):
    return f"{ratio:.{0 if ratio >= 20 else 1}f}×"


def spread(values, spelled):
    return f"{spelled(min(values))} to {spelled(max(values))}"


def row(cells):
    return f"| {' | '.join(map(str, cells))} |\n"


def table(title, header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return f"### {title}\n\n" + "".join(map(row, lines))

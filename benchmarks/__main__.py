"""Run the benchmark's sections, and print their tables as Markdown."""

import argparse
import os

from benchmarks.bills import bills
from benchmarks.common import row
from benchmarks.growth import growth
from benchmarks.library import requests, text
from benchmarks.logs import logs
from benchmarks.memory import memory
from benchmarks.page import page
from benchmarks.services import command_line, http
from benchmarks.trimming import trimming
from tests.places import ROOT

SECTIONS = {
    run.__name__: run for run in (bills, requests, trimming, text, http, command_line, page, logs, memory, growth)
}


def write(rows, doc):
    """Each row takes the place of the one with the same first cell."""
    lines = doc.read_text("utf-8").splitlines(keepends=True)
    for cells in rows:
        [place] = [index for index, line in enumerate(lines) if line.startswith(f"| {cells[0]} |")]
        lines[place] = row(cells)
    doc.write_text("".join(lines), "utf-8")


parser = argparse.ArgumentParser(prog="tools/run.py bench", description=__doc__)
parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"any of {', '.join(SECTIONS)}; default: all")
parser.add_argument("--write", action="store_true", help="also update the figures in the docs")
options = parser.parse_args()
if unknown := set(options.sections) - SECTIONS.keys():
    parser.error(f"no such section: {', '.join(unknown)}")

os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode, and so have the peers.
for name in options.sections or SECTIONS:
    figures = SECTIONS[name]()
    print(figures.tables, flush=True)
    if options.write:
        write(figures.kept, ROOT / "docs" / ("bills.md" if name == "bills" else "performance.md"))

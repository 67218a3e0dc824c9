"""Run the benchmark's sections, and print their tables as Markdown."""

import argparse
import os
import re

from benchmarks.bills import bills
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
DOC = ROOT / "docs" / "performance.md"

parser = argparse.ArgumentParser(prog="tools/run.py bench", description=__doc__)
parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"any of {', '.join(SECTIONS)}; default: all")
parser.add_argument("--write", action="store_true", help="also put the tables in docs/performance.md")
options = parser.parse_args()
if unknown := set(options.sections) - SECTIONS.keys():
    parser.error(f"no such section: {', '.join(unknown)}")

os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode, and so have the peers.
for name in options.sections or SECTIONS:
    print(table := SECTIONS[name](), flush=True)
    if options.write:
        before, _, after = re.split(f"(?s)<!-- {name} -->\n(.*?)<!-- end -->\n", DOC.read_text("utf-8"), maxsplit=1)
        DOC.write_text(f"{before}<!-- {name} -->\n{table}<!-- end -->\n{after}", "utf-8")

"""The server's resident memory, with any template workers."""

import json

import psutil

from benchmarks import inputs
from benchmarks.common import Figures, in_reach, main_model, seed, table
from benchmarks.page import chromium
from benchmarks.services import flood
from tests.servers import STREAMLIT, running
from tests.ui.driver import Tab

EDIT = """(area, text) => {
  area.value = text
  area.dispatchEvent(new Event("input"))
  area.dispatchEvent(new Event("focusout", { bubbles: true }))
}"""


def resident(server):
    process = psutil.Process(server.pid)
    return f"{sum(each.memory_info().rss for each in (process, *process.children())) / 1e6:,.0f} MB"


def memory():
    entry, rows = main_model(), []
    with running(STREAMLIT) as server, chromium() as new_page:
        tab = Tab.load(new_page(), f"{server.url}/?model={entry.id}")
        tab.upload(inputs.text("code", 4_000_000, seed()).encode())
        tab.page.get_by_text("characters are counted").wait_for()
        tab.settle()
        rows.append([f"{entry.title}, with 4 MB inspected on the page", resident(server)])
        tab.open("Clear", "button")
        tab.page.get_by_text("characters are counted").wait_for(state="detached")
        seen = []
        for _ in range(4):
            for _ in range(250):
                tab.editor.evaluate(EDIT, json.dumps(inputs.agent_request(seed(), 12, 5)))
                tab.settle()
            seen.append(resident(server))
        rows.append(["Then after 250, 500, 750 and 1,000 edits", ", ".join(seen)])
        seen = []
        for _ in range(4):
            flood(
                server,
                [json.dumps(inputs.agent_request(seed(), 12, 5) | {"model": entry.id}).encode() for _ in range(2500)],
            )
            seen.append(resident(server))
        rows.append(["Then after 2,500, 5,000, 7,500 and 10,000 requests", ", ".join(seen)])
        tab.compare(*(entry.id for entry in in_reach()))
        tab.page.get_by_role("combobox", name="Side by side").wait_for(timeout=300_000)
        tab.settle()
        rows.append([f"Then with all {len(in_reach())} models in reach on Compare", resident(server)])
    kept = [["Server, with 4 MB inspected", rows[0][1], ""], ["Server, with every model compared", rows[-1][1], ""]]
    return Figures(table("Memory of the page's server", ["State", "Resident"], rows), kept)

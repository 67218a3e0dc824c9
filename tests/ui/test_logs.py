"""The Logs page."""

import gzip
import json

from playwright.sync_api import expect

from tests.analysis.logs.support import exchange, lines
from tests.samples import assistant, system, user

FIRST = [system("At 9:00"), user("x" * 1100)]
SECOND = [system("At <b>"), FIRST[1], assistant("Well"), user("And?")]
LOG = lines([exchange(FIRST, 2000, 0), exchange(SECOND, 2100, 0)])


def click_first_row(tab):
    """A table is a canvas, and its first column holds the buttons."""
    tab.settle()
    table = tab.page.get_by_test_id("stDataFrame").last
    table.locator("canvas").first.wait_for()
    table.hover(position={"x": 40, "y": 50})
    table.click(position={"x": 40, "y": 50}, delay=100)


def test_a_pasted_log_is_reported_and_its_calls_open_again(visit):
    tab = visit()
    tab.enter(LOG)
    tab.open("Open it in Logs", "button")
    expect(tab.figures).to_contain_text("$0.0082")  # 4,100 tokens at $2 a million.
    expect(tab.page.locator(".ti-chart .plot b")).to_have_count(1)
    tab.open("Download", "button")
    assert json.loads(tab.download("Everything as JSON"))["misses"][0]["path"] == "messages[0].content"
    tab.page.keyboard.press("Escape")
    tab.open("Calls")
    expect(tab.page.get_by_text("0 of 2 counts equal the bill")).to_be_visible()
    click_first_row(tab)
    expect(tab.total).to_have_text(f"{len('system:At 9:00user:') + 1100 + 5:,}")
    tab.open("Logs", "link")
    tab.open("Cache misses")
    expect(tab.page.get_by_text("Cache misses: 1")).to_be_visible()
    click_first_row(tab)
    expect(tab.figures).to_contain_text("messages[0].content")


def test_only_a_local_visitor_can_give_a_path(load, tmp_path):
    (tmp_path / "log.jsonl").write_text(LOG)
    tab = load("logs?model=Tiny")
    expect(tab.figures).to_contain_text("Calls36")
    tab.select("Log", "Path")
    tab.type_number("A file or folder on this machine", tmp_path)
    expect(tab.figures).to_contain_text("$0.0082")
    tab.settle()
    tab.page.set_extra_http_headers({"X-Forwarded-For": "192.0.2.1"})
    tab.reload()  # The tab sends its kept path again.
    expect(tab.figures).to_contain_text("Calls36")
    tab.select("Log", "Upload")
    tab.upload(gzip.compress(f"{LOG}{{broken".encode()), "log.jsonl.gz", within="log_upload")
    expect(tab.page.get_by_text("This report is partial")).to_be_visible()

"""The page in Chromium, beside the plain Streamlit way. Times are taken inside the browser."""

import json
from contextlib import contextmanager
from statistics import median

from playwright.sync_api import sync_playwright

from benchmarks import inputs
from benchmarks.common import Figures, duration, main_model, python_of, seed, table, times
from inspector import count
from tests.servers import STREAMLIT, running
from tests.support import folder_of
from tests.ui.driver import Tab, launch

# From the upload, the click, or the end of the typing pause, until the frame that shows `total` has been painted.
WATCH = """total => {
  performance.clearMarks()
  for (const type of ["input", "click"]) addEventListener(type, () => performance.mark("began"), true)
  const shown = () => [document, ...[...document.querySelectorAll(".st-key-view-main *")].map(node => node.shadowRoot)]
    .some(root => root?.querySelector(`[data-total="${total}"]`))
  window.painted = new Promise(resolve => {
    const began = () => performance.getEntriesByName("ti-sent")[0] ?? performance.getEntriesByName("began")[0]
    const done = () => resolve((performance.now() - began().startTime) / 1000)
    const look = () => shown() ? setTimeout(done) : requestAnimationFrame(look)
    requestAnimationFrame(look)
  })
}"""


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = launch(playwright)
        yield lambda: browser.new_page(viewport={"width": 1440, "height": 900})


def until_painted(page, total, act):
    page.wait_for_timeout(500)
    page.evaluate(WATCH, total)
    act()
    return page.evaluate("window.painted")


def upload(new_page, url, text, total):
    """Each upload gets a fresh tab. A page that shows another total never finishes, so the counts agree."""
    page = new_page()
    page.goto(url)
    page.wait_for_selector("[data-test-script-state=notRunning] input[type=file]", state="attached")
    page.wait_for_timeout(1000)
    file = {"name": "input.txt", "mimeType": "text/plain", "buffer": text.encode()}
    seconds = until_painted(
        page, total, lambda: page.locator("input[type=file]").first.set_input_files(file, timeout=0)
    )
    page.close()
    return seconds


def editing(tab, model):
    """The 200-message request in the editor, with the caret inside its first message."""
    body = inputs.agent_request(seed())
    tab.upload(json.dumps(body, indent=2).encode())
    tab.open("Edit", "button")
    tab.page.wait_for_function("area => area.value.length > 100000", arg=tab.editor.element_handle())
    tab.editor.evaluate(
        "area => { area.focus(); area.selectionStart = area.selectionEnd = area.value.indexOf('\"content\": ') + 12 }"
    )
    typed, original = "", body["messages"][0]["content"]
    while True:
        typed += " word"
        body["messages"][0]["content"] = typed + original
        yield count(body, model), lambda: tab.page.keyboard.insert_text(" word")


def page():
    entry, rows = main_model(), []
    plain = [python_of("transformers"), "-m", "streamlit", "run", "benchmarks/peers/plain_page.py"]
    plain += ["--server.headless=true", "--server.port"]
    # The plain page runs in this folder, so it has the same settings as ours.
    with (
        running(STREAMLIT) as ours,
        running(plain, MODEL_FOLDER=str(folder_of(entry))) as theirs,
        chromium() as new_page,
    ):
        for label, size, runs in (
            ("warm-up", 4000, 1),
            ("4 KB", 4000, 9),
            ("400 KB", 400_000, 3),
            ("4 MB", 4_000_000, 1),
        ):
            texts = [inputs.text("prose", size, seed()) for _ in range(max(runs, 3))]
            totals = [(text, count(text, entry)) for text in texts]
            fast = median(upload(new_page, f"{ours.url}/?model={entry.id}", *each) for each in totals)
            slow = median(upload(new_page, theirs.url, *each) for each in totals[:runs])
            rows.append([f"Page, uploading {label}", duration(fast), f"{times(slow / fast)} the plain way"])
        tab, empty = Tab.load(new_page(), f"{ours.url}/?model={entry.id}"), new_page()
        empty.goto(f"{theirs.url}/?empty=1")
        edits = editing(tab, entry)
        edit = median(until_painted(tab.page, *next(edits)) for _ in range(15))
        trip = median(
            until_painted(empty, clicks, empty.get_by_role("button", name="Go").click) for clicks in range(1, 16)
        )
        rows.append(["Page, editing the agent request", duration(edit), f"An empty page takes {duration(trip)}"])
    title = f"The page, {entry.title}, until the tokens are painted"
    return Figures(table(title, ["Action", "Ours", "Faster by"], rows[1:]), rows[-2:])

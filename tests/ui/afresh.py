"""A new visitor in an open tab.

Loading Streamlit's scripts, and running them cold, takes longer than most tests do. So the tests take turns in one tab.
Between two turns the server's session, the tab's storage and drafts, and every element on the page are thrown away.
"""

from pathlib import Path

from streamlit.proto.BackMsg_pb2 import BackMsg

from tests.ui.driver import MODULES

SCRIPT = Path(__file__).with_suffix(".js")
_FORGET_ME = [*BackMsg(clear_cache=True).SerializeToString()]


def start_afresh(page, url):
    if page.url == "about:blank":
        page.goto(url)
        return
    page.mouse.move(0, 0)
    page.evaluate("visit => startAfresh(visit)", {"url": url, "modules": MODULES, "forgetMe": _FORGET_ME})
    page.locator(".st-key-settled").wait_for(state="detached")
    page.evaluate("letIn()")

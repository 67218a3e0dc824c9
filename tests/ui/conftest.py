import pytest
from playwright.sync_api import Error, sync_playwright

from tests.ui import afresh
from tests.ui.driver import Tab, launch

WINDOW = {"width": 1280, "height": 720}
ONLY_LOCALHOST = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost"
# Tabs share their compiled scripts and a few processes, and no time goes on V8's slowest optimiser.
THRIFTY = (
    "--process-per-site",
    "--disable-gpu",
    "--in-process-gpu",
    "--force-prefers-reduced-motion",
    "--js-flags=--no-opt --no-flush-bytecode --min-semi-space-size=64 --initial-old-space-size=512",
)


@pytest.fixture(scope="package")
def context():
    with sync_playwright() as playwright:
        try:
            browser = launch(playwright, ONLY_LOCALHOST, *THRIFTY)
        except Error:
            pytest.skip("needs Chromium on the PATH, or named by CHROMIUM")
        context = browser.new_context(viewport=WINDOW, permissions=["clipboard-read", "clipboard-write"])
        context.add_init_script(path=afresh.SCRIPT)
        context.new_page()
        yield context


@pytest.fixture
def watched(context, site):
    """Fails the test if a tab or the server meets an uncaught error, or a tab tries to leave this machine."""
    failed, errors, logged = [], [], site.log.read_text()
    listeners = {
        "requestfailed": lambda request: failed.append(request.url),
        "weberror": lambda error: errors.append(error.error),
    }
    for event, listener in listeners.items():
        context.on(event, listener)
    yield
    for event, listener in listeners.items():
        context.remove_listener(event, listener)
    assert not errors
    assert "Traceback" not in (log := site.log.read_text().removeprefix(logged)), log
    assert not [url for url in failed if not url.removeprefix("blob:").startswith(("http://localhost:", "data:"))]


@pytest.fixture
def visit(context, site, watched, request):
    """Comes as a new visitor, in the tab that the tests share."""
    page, failures, tabs = context.pages[0], request.session.testsfailed, []

    def leave():
        if tabs:
            tabs[-1].settle()
            assert not tabs[-1].exceptions.count()

    def visit(path="?model=Tiny"):
        leave()
        afresh.start_afresh(page, f"{site.url}/{path}")
        tabs.append(Tab(page))
        return tabs[-1]

    yield visit
    if request.session.testsfailed == failures:
        return leave()
    page.close()  # It may be in any state.
    context.new_page()


@pytest.fixture
def load(context, site, watched):
    """Loads the page in a tab of its own."""
    tabs = []

    def load(path="?model=Tiny", server=site, width=WINDOW["width"], color_scheme="light", headers=None):
        page = context.new_page()
        page.set_viewport_size(WINDOW | {"width": width})
        page.emulate_media(color_scheme=color_scheme)
        page.set_extra_http_headers(headers or {})
        tabs.append(Tab.load(page, f"{server.url}/{path}"))
        return tabs[-1]

    yield load
    exceptions = [tab.exceptions.count() for tab in tabs]
    for page in context.pages[1:]:
        page.close()
    assert not any(exceptions)

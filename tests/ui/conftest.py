import pytest
from playwright.sync_api import Error, sync_playwright

from tests.ui.driver import Tab, launch

# Tabs share their compiled scripts and a few processes, and no time goes on V8's slowest optimiser.
THRIFTY = (
    "--process-per-site",
    "--disable-gpu",
    "--in-process-gpu",
    "--force-prefers-reduced-motion",
    "--js-flags=--no-opt --no-flush-bytecode --min-semi-space-size=64 --initial-old-space-size=512",
)


@pytest.fixture(scope="package")
def first_page():
    """Tests take turns on one page, which loads Streamlit's scripts three times as fast as a new one does."""
    with sync_playwright() as playwright:
        try:
            browser = launch(playwright, *THRIFTY)
        except Error:
            pytest.skip("needs Chromium on the PATH, or named by CHROMIUM")
        yield browser.new_context(permissions=["clipboard-read", "clipboard-write"]).new_page()


@pytest.fixture
def visit(first_page, site):
    """Opens tabs, and fails the test if any of them meets an uncaught error or leaves this machine."""
    context, pages, requested, errors = first_page.context, [], [], []
    listeners = {
        "request": lambda request: requested.append(request.url),
        "weberror": lambda error: errors.append(error.error),
    }
    for event, listener in listeners.items():
        context.on(event, listener)

    def visit(path="?model=Tiny", server=site, width=1440, color_scheme="light", headers=None):
        pages.append(page := context.new_page() if pages else first_page)
        page.set_viewport_size({"width": width, "height": 900})
        page.emulate_media(color_scheme=color_scheme)
        page.set_extra_http_headers(headers or {})
        return Tab(page, f"{server.url}/{path}")

    yield visit
    for event, listener in listeners.items():
        context.remove_listener(event, listener)
    exceptions = [page.get_by_test_id("stException").count() for page in pages]
    for page in pages[1:]:
        page.close()
    first_page.goto(f"{site.url}/_stcore/health")
    first_page.evaluate("sessionStorage.clear(), localStorage.clear()")
    assert not errors and not any(exceptions)
    assert not [url for url in requested if not url.removeprefix("blob:").startswith(("http://localhost:", "data:"))]

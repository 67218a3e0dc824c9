import pytest
from playwright.sync_api import Error, expect, sync_playwright

from tests.ui.driver import Tab, launch


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        try:
            browser = launch(playwright)
        except Error:
            pytest.skip("needs Chromium on the PATH, or named by CHROMIUM")
        yield browser


@pytest.fixture
def visit(browser, site):
    """Opens tabs, and fails the test if any of them meets an uncaught error or leaves this machine."""
    tabs, requested = [], []

    def visit(path="?model=Tiny", server=site, width=1440, **options):
        permissions = ["clipboard-read", "clipboard-write"]
        context = browser.new_context(viewport={"width": width, "height": 900}, permissions=permissions, **options)
        context.on("request", lambda request: requested.append(request.url))
        tabs.append(Tab(context.new_page(), f"{server.url}/{path}"))
        return tabs[-1]

    yield visit
    for tab in tabs:
        expect(tab.page.get_by_test_id("stException")).to_have_count(0)
        assert not tab.errors
        tab.page.context.close()
    assert not [url for url in requested if not url.removeprefix("blob:").startswith(("http://localhost:", "data:"))]

"""Driving the app in Chromium, for tests and benchmarks."""

import json
import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import expect

from inspector.ui.components import scripts
from tools.run import CHROMIUMS

expect.set_options(timeout=30_000)
MODULES = f"/_inspector/web/{scripts._version()}"
_UPLOADS = tempfile.TemporaryDirectory()


def launch(playwright, *flags):
    """The Chromium named by CHROMIUM or on the PATH, or else Playwright's own."""
    path = next(filter(None, map(shutil.which, CHROMIUMS)), None)
    return playwright.chromium.launch(executable_path=path, args=flags)


class Tab:
    def __init__(self, page):
        self.page = page
        self.editor = page.locator("[class*=st-key-editor-] .box textarea").first
        self.total = page.locator(".ti-figures b").first
        self.figures = page.locator(".ti-figures").first
        self.prompt = page.locator(".prompt").first
        self.status = page.locator(".status").first
        self.error = page.locator(".ti-error")
        self.exceptions = page.get_by_test_id("stException")
        self.settle()

    @classmethod
    def load(cls, page, url):
        page.goto(url)
        return cls(page)

    def settle(self):
        """Wait until the page shows the result of the last edit."""
        idle = "html:not(.ti-stale) [data-test-script-state=notRunning] .st-key-settled"
        self.page.locator(idle).wait_for(state="attached", timeout=120_000)

    def enter(self, value, editor=None):
        (editor or self.editor).fill(value if isinstance(value, str) else json.dumps(value))
        self.settle()

    def upload(self, data, name="input.txt", within="upload-input"):
        # From a file: Playwright takes seconds to pass a large buffer.
        path = Path(tempfile.mkdtemp(dir=_UPLOADS.name), name)
        path.write_bytes(data)
        self.page.locator(f".st-key-{within} input[type=file]").set_input_files(path)

    def paste(self, text):
        self.page.evaluate("text => navigator.clipboard.writeText(text)", text)
        self.editor.press("ControlOrMeta+a")
        self.editor.press("ControlOrMeta+v")

    def reload(self):
        self.page.reload()
        self.settle()

    def example(self, name):
        self.open("Examples", "button")
        self.page.get_by_text(name, exact=True).click()

    def name_model(self, name):
        box = self.page.get_by_role("combobox", name="Model").first
        box.click()
        box.fill(name)
        self.page.get_by_role("option", name=f"Add: {name}").click()

    def set_template_arguments(self, text):
        self.page.get_by_role("button", name="More").click()
        self.page.get_by_label("Template arguments").fill(text)
        self.page.keyboard.press("ControlOrMeta+Enter")
        expect(self.page.get_by_role("button", name="More ●")).to_be_visible()
        self.page.keyboard.press("Escape")

    def compare(self, *models):
        """From Inspect. The last model is picked, and the others are sent as kept settings, which is quicker."""
        self.settle()
        self.page.evaluate(
            """async ([modules, compared]) => {
              const [{ post }, store] = [await import(`${modules}/live.js`), await import(`${modules}/store.js`)]
              const settings = { ...store.loadObject("settings"), compared }
              await post("greeting", JSON.stringify({ settings, address: {} }))
            }""",
            [MODULES, [*models[:-1]]],
        )
        self.open("Compare", "link")
        self.select("Models", models[-1])
        self.page.keyboard.press("Escape")

    def clipboard(self):
        return self.page.evaluate("navigator.clipboard.readText()")

    def select(self, label, option):
        box = self.page.get_by_role("combobox", name=label).first
        box.fill(option)
        self.page.get_by_role("option", name=option).first.click()

    def open(self, name, role="tab"):
        self.page.get_by_role(role, name=name, exact=True).first.click()

    def type_number(self, label, value):
        self.page.get_by_label(label, exact=True).fill(str(value))
        self.page.keyboard.press("Enter")

    def download(self, label):
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name=label).click()
        return download.value.path().read_bytes().decode("utf-8-sig")

    def token(self, index):
        return self.prompt.locator(f'[data-token="{index}"]').first

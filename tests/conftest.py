import os
import socket

import pytest

from inspector.core.memory import collect_less_often
from inspector.formats.jinja.render import render_here
from tests.places import MODELS, REFERENCES, fill_tiktoken_cache
from tests.servers import STREAMLIT, running
from tests.support import write_model

# Each worker loads the models and starts the servers that its tests need, so like stays with like. The longest groups
# go first, so that no core idles at the end. A test belongs to the first group that names its file or its folder, and
# otherwise to `models`.
GROUPS = {
    "inspect": ("test_inspect", "test_crowd", "test_token_view", "test_editor"),
    "pages": ("ui",),
    "models": (),
    "hub": ("test_hub",),
    "templates": ("test_corpus", "test_sandbox", "test_guest"),
    "site": ("api", "test_nothing_vanishes", "test_sdk_objects", "test_trimmed_requests"),  # And the SDKs.
    "docs": ("test_docs",),
    "workers": ("test_workers",),
    "cli": ("cli",),
    "pastes": ("test_wrappings", "test_paste", "test_costly"),
}
CATALOG = """
[[models]]
id = "Tiny"
folder = "tiny"
context = 5000
price = { input = 2.0, cached = 0.5, output = 8.0 }

[[models]]
id = "Lossy"
folder = "lossy"
price = { input = 0.01 }

[[models]]
id = "Argued"
folder = "argued"

[[models]]
id = "Runaway"
folder = "runaway"

[[models]]
id = "Missing"
folder = "missing"
"""


@pytest.fixture(scope="session", autouse=True)
def own_models(tmp_path_factory):
    """Small models of our own, so that most tests need neither the Hub nor any hosted model."""
    folder = tmp_path_factory.mktemp("models")
    write_model(folder / "tiny")
    write_model(folder / "lossy", "{{ messages[-1].content }}", merges=[("l", "l")])
    write_model(folder / "argued", "{{ messages[0].content }}{{ more }}")
    write_model(folder / "runaway", "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}")
    (folder / "catalog.toml").write_text(CATALOG)
    fill_tiktoken_cache(encodings := tmp_path_factory.mktemp("encodings"))
    with pytest.MonkeyPatch.context() as patch, socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))  # It never listens, so an encoding that is missing is refused at once.
        patch.setenv("TOKEN_INSPECTOR_ENCODINGS_URL", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        patch.setenv("TIKTOKEN_CACHE_DIR", str(encodings))
        patch.setenv("TOKEN_INSPECTOR_MODEL_MB", "4000")  # The tests share their models, so none is evicted.
        for name in ("API_KEYS", "PRELOAD", "TRUST_VISITORS"):
            patch.delenv(f"TOKEN_INSPECTOR_{name}", raising=False)
        patch.setenv("TOKEN_INSPECTOR_CATALOG", str(folder / "catalog.toml"))
        patch.setenv("TOKEN_INSPECTOR_CACHE", str(REFERENCES / "cache"))  # Converting a vocabulary takes seconds.
        patch.setenv("TOKEN_INSPECTOR_MODELS", str(MODELS.absolute()))
        yield folder


@pytest.fixture(scope="session")
def site(own_models):
    """`streamlit run app.py`."""
    with running(STREAMLIT) as server:
        yield server


@pytest.fixture
def many_renders(monkeypatch):
    """Templates run in this process's sandbox, which spares each of thousands of renders the trip to another."""
    monkeypatch.setattr("inspector.formats.jinja.format.render_isolated", render_here)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    def group_of(item):
        places = {item.path.stem, item.path.parent.name}
        return next((group for group, members in GROUPS.items() if places.intersection(members)), "models")

    items.sort(key=lambda item: [*GROUPS].index(group_of(item)))
    for item in items:
        item.add_marker(pytest.mark.xdist_group(group_of(item)))


def pytest_configure():
    collect_less_often()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    """CI has everything that a test can need, so a skip there is a failure."""
    report = yield
    if report.skipped and os.environ.get("TOKEN_INSPECTOR_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"Skipped: {report.longrepr}"
    return report

"""Getting model files: from the real Hub, and from a local stand-in that can misbehave."""

import hashlib
import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
from huggingface_hub import constants

from inspector.cli import main
from inspector.core.errors import ModelUnavailableError
from inspector.models.catalog import known, resolve
from inspector.models.hub import snapshot
from inspector.models.loading import Loading, update
from inspector.models.progress import Progress
from tests.samples import CONVERSATIONS, user
from tests.servers import UVICORN, running
from tests.support import GLM, cli, expected, need, python, write_model

PINNED, MAIN = known(GLM).revision, "a" * 40
HI = json.dumps([user("Hi")]).encode()


def git_hash(data):
    return hashlib.sha1(b"blob %d\0" % len(data) + data).hexdigest()


class StandIn(BaseHTTPRequestHandler):
    def do_HEAD(self):
        hub = self.server
        revision, _, name = self.path.partition("/resolve/")[2].partition("/")
        hub.asked.append((self.command, revision, name))
        hub.agents.add(self.headers["User-Agent"])
        if hub.fault == "hang":
            return hub.closing.wait(60)
        commit = hub.main if revision == "main" else revision
        if isinstance(hub.fault, int) or commit not in hub.commits or not (hub.commits[commit] / name).is_file():
            return self.send_error(hub.fault if isinstance(hub.fault, int) else 404)
        data = (hub.commits[commit] / name).read_bytes()
        self.send_response(200)
        self.send_header("X-Repo-Commit", commit)
        self.send_header("ETag", f'"{git_hash(data)}"')
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        if self.command == "GET":
            time.sleep(hub.pause)
            self.wfile.write(data[:-99] if hub.fault == "cut" and name == "tokenizer.json" else data)

    do_GET = do_HEAD

    def log_message(self, *args):
        pass


@pytest.fixture
def hub(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.asked, server.fault, server.closing = [], None, threading.Event()
        server.commits = {PINNED: write_model(tmp_path / "pinned"), MAIN: write_model(tmp_path / "main", "main")}
        for folder in server.commits.values():
            (folder / "model.safetensors").write_text("weights")
        server.agents, server.main, server.pause = set(), MAIN, 0
        server.cache = tmp_path / "cache"
        server.env = {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HOME": str(tmp_path / "home"),
            "HF_HUB_CACHE": str(server.cache),
            "HF_HUB_OFFLINE": "0",
            "TOKEN_INSPECTOR_MODELS": "",
        }
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()


@pytest.fixture
def near_hub(hub, monkeypatch):
    """The stand-in, for the client in this process."""
    monkeypatch.setenv("TOKEN_INSPECTOR_MODELS", "")
    monkeypatch.setattr("inspector.models.hub.ANSWER_SECONDS", 2)
    (hub.commits[MAIN] / "config.json").write_text("{}")  # Without one, the Hub is asked on every load.
    address = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, hub.env["HF_ENDPOINT"])
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", address)
    monkeypatch.setattr(constants, "ENDPOINT", hub.env["HF_ENDPOINT"])
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(hub.cache))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    return hub


def template_after_loading():
    return Loading(resolve("someone/something")).wait().format.templates["default"]


@pytest.fixture
def count(near_hub, monkeypatch, capsys, tmp_path):
    """The command, with no model in memory yet."""
    (file := tmp_path / "request.json").write_bytes(HI)

    def count(model=GLM):
        monkeypatch.setattr("inspector.models.loading._loadings", {})
        return main(["count", str(file), "--model", model]), *capsys.readouterr()

    return count


def test_smollm2_from_the_real_hub_then_offline(tmp_path):
    repo = need("SmolLM2").entry.repo
    env = {"HF_HUB_CACHE": str(tmp_path), "TOKEN_INSPECTOR_MODELS": ""}
    status, out, err = cli("pull", "smollm2", **env)
    if status and "unavailable" in err:
        pytest.skip("needs the Hub")
    (ids,) = [ids for name, title, ids in expected("chat_ids") if (name, title) == (repo, "one turn")]
    body = json.dumps(CONVERSATIONS["one turn"]).encode()
    assert out == "SmolLM2: ready\n" and not [*tmp_path.rglob("*.safetensors")]
    assert cli("count", "-", "--model", repo, input=body, HF_HUB_OFFLINE="1", **env)[1] == f"{len(ids)}\n"


def test_the_pinned_revision_is_fetched_once_with_progress(hub, count):
    hub.pause = 0.15
    status, out, err = count()
    assert (status, out) == (0, "10\n") and "downloading" in err
    assert {revision for _, revision, _ in hub.asked} == {PINNED}
    assert "model.safetensors" not in {name for _, _, name in hub.asked}
    hub.asked.clear()
    assert count() == (0, "10\n", "") and not hub.asked


def test_a_missing_revision_gives_main_and_says_so(hub, count):
    del hub.commits[PINNED]
    for hub.fault in (None, 500):
        _, out, err = count()
        assert out == "4\n" and "main branch" in err


def test_the_client_reports_nothing_and_the_hosts_settings_stay(hub):
    code = f"""
        import os, inspector, huggingface_hub.constants as client
        before = dict(os.environ)
        print(inspector.count("a", "{GLM}"), before == os.environ, client.HF_HUB_DISABLE_TELEMETRY)
    """
    assert python(code, **hub.env, AI_AGENT="some-agent", HF_HUB_DISABLE_TELEMETRY="0") == "1 True False"
    assert hub.agents and not any("agent/" in agent for agent in hub.agents)
    assert {revision for _, revision, _ in hub.asked} == {PINNED}


def test_any_repo_can_be_named(count):
    assert count("someone/something")[1] == "4\n"


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (401, "hf auth login"),
        (404, "HTTP 404"),
        (429, "limiting requests"),
        ("hang", "did not answer"),
        ("cut", "in full"),
    ],
)
def test_a_faulty_hub_gives_the_reason_and_the_fix(hub, count, fault, message):
    hub.fault = fault
    status, out, err = count()
    assert (status, out) == (2, "") and message in err and "TOKEN_INSPECTOR_MODELS" in err and "Traceback" not in err
    hub.fault = None
    assert count()[1] == "10\n"


def test_a_damaged_cached_file_is_fetched_again(hub, count):
    count()
    next(hub.cache.rglob("tokenizer.json")).write_text('{"cut')
    hub.fault = 500
    assert "damaged" in count()[2]
    hub.fault = None
    assert count()[1] == "10\n"


@pytest.mark.parametrize("left", ["", "ma"])
def test_a_cut_template_is_fetched_again(near_hub, left):
    template_after_loading()
    next(near_hub.cache.rglob("chat_template.jinja")).write_text(left)
    assert template_after_loading() == "main"


def test_a_branch_is_updated_only_on_request(near_hub, tmp_path):
    template_after_loading()
    near_hub.main = "b" * 40
    near_hub.commits[near_hub.main] = write_model(tmp_path / "newer", "newer")
    assert template_after_loading() == "main"
    update(resolve("someone/something"))
    assert template_after_loading() == "newer"


def test_a_download_shows_movement_long_before_ten_megabytes(near_hub):
    (near_hub.commits[MAIN] / "tokenizer.json").write_bytes(b" " * 1_000_000)
    steps, hosts_size = set(), constants.DOWNLOAD_CHUNK_SIZE

    class Recorded(Progress):
        def report(self, *state):
            super().report(*state)
            steps.add(self.done)

    snapshot(resolve("someone/something"), Recorded())
    assert len(steps) > 10 and hosts_size == constants.DOWNLOAD_CHUNK_SIZE


def test_a_repo_with_another_kind_of_vocabulary(near_hub):
    (near_hub.commits[MAIN] / "tokenizer.json").unlink()
    with pytest.raises(ModelUnavailableError, match=r"has no tokenizer\.json.*save_pretrained"):
        template_after_loading()


def test_a_pipeline_that_cannot_be_loaded_is_not_called_damaged(near_hub):
    file = near_hub.commits[MAIN] / "tokenizer.json"
    file.write_text(json.dumps(json.loads(file.read_bytes()) | {"pre_tokenizer": {"type": "Novel"}}))
    with pytest.raises(ModelUnavailableError, match="is whole, but tokenizers"):
        template_after_loading()
    assert near_hub.asked.count(("GET", "main", "tokenizer.json")) == 1


def test_a_cache_that_cannot_be_written(hub, count):
    hub.cache.write_text("A file stands in the way, which stops even root.")
    status, _, err = count()
    assert status == 2 and "cannot be written" in err and "HF_HOME" in err


def test_a_server_loads_once_and_recovers_without_a_restart(hub):
    hub.pause = 0.15
    with running(UVICORN, **hub.env) as server, ThreadPoolExecutor(16) as pool, httpx.Client(timeout=60) as client:

        def status(model):
            return client.post(f"{server.url}/v1/tokenize", json={"model": model, "text": "a"}).status_code

        hub.fault = 429
        assert {*pool.map(status, [GLM] * 16)} == {503} and len(hub.asked) == 1
        assert status("Tiny") == 200
        hub.fault = None
        for _ in range(60):
            if {*pool.map(status, [GLM] * 16)} == {200}:
                break
            time.sleep(0.5)
        assert status(GLM) == 200 and hub.asked.count(("GET", PINNED, "tokenizer.json")) == 1

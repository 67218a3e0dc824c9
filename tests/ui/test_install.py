"""The package, installed outside the checkout."""

import subprocess
import sys

import httpx
import psutil
import pytest
from playwright.sync_api import expect

from tests.places import ROOT
from tests.servers import running


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_installed_command_serves_the_same_app(load, origin, tmp_path):
    def pip(command, *words):
        quickly = ["--quiet", "--no-deps", "--no-build-isolation"]
        subprocess.run([sys.executable, "-m", "pip", command, *quickly, *words], check=True)

    if origin == "wheel":
        pip("wheel", "--wheel-dir", tmp_path, ROOT)
    elif not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    target = tmp_path / "site"
    pip("install", "--no-compile", "--target", target, next(tmp_path.glob("*.whl"), f"git+{ROOT.as_uri()}"))
    command = [next(target.glob("*/token-inspector*")), *["serve"] * (origin == "wheel"), "--port"]
    with running(command, cwd=tmp_path, PYTHONPATH=str(target), STREAMLIT_SERVER_HEADLESS="true") as server:
        sockets = psutil.Process(server.pid).net_connections()
        assert {each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
        assert httpx.post(f"{server.url}/v1/tokenize", json={"model": "Tiny", "text": "abc"}).json()["tokens"] == 3
        tab = load(server=server)
        expect(tab.prompt).to_contain_text("get_weather")
        expect(tab.page.get_by_test_id("stApp")).to_have_css("color", "rgb(27, 31, 42)")

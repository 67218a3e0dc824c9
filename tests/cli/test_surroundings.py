"""The terminal, the disk and the user's own settings."""

import json
import os
import sys
from pathlib import Path

import pytest

from tests.samples import user


@pytest.mark.parametrize("command", ["inspect a --json", "count a --json", "compare a --json", "trim a"])
def test_json_has_no_raw_controls(run, command):
    text = "\x1b[2J\x9b2J\x7f\u202e"
    status, out, _ = run(f"{command} -m Tiny", {"a": [user(text)]})
    assert status == 0 and json.loads(out) and not set("\x1b\x9b\x7f\u202e") & set(out)


@pytest.mark.parametrize(("stream", "name"), [("stdin", "input"), ("stdout", "output")])
def test_a_closed_stream(run, monkeypatch, stream, name):
    with monkeypatch.context() as patch:
        patch.setattr(sys, stream, None)
        assert run("count - -m Tiny") == (2, "", f"error: Standard {name} is closed\n")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("streams", [["stdout"], ["stdout", "stderr"]])
def test_a_full_disk(run, monkeypatch, streams):
    with open("/dev/full", "w") as full, monkeypatch.context() as patch:
        for stream in streams:
            patch.setattr(sys, stream, full)
        status, _, error = run("count a -m Tiny", {"a": "abc"})
    assert (status, error) == (2, "" if "stderr" in streams else "error: No space left on device\n")


def test_the_users_streamlit_settings_win(run, monkeypatch, tmp_path):
    monkeypatch.setattr("streamlit.web.cli.main", lambda words: None)
    monkeypatch.setattr(Path, "home", lambda: tmp_path / "home")
    monkeypatch.setattr(os, "environ", {"STREAMLIT_CLIENT_TOOLBAR_MODE": "minimal"})
    files = {
        "home/.streamlit/config.toml": "server.maxUploadSize = 1\ntheme.primaryColor = 'red'\n"
        "client.allowedOrigins = ['https://a.test', 'https://b.test']",
        ".streamlit/config.toml": "server.maxUploadSize = 2\nserver.address = '127.0.0.2'\nclient.toolbarMode = 'auto'",
    }
    assert run("serve", files)[0] == 0
    assert os.environ == {
        "STREAMLIT_CLIENT_TOOLBAR_MODE": "minimal",
        "STREAMLIT_CLIENT_ALLOWED_ORIGINS": "https://a.test https://b.test",
        "STREAMLIT_SERVER_MAX_UPLOAD_SIZE": "2",
        "STREAMLIT_SERVER_ADDRESS": "127.0.0.2",
        "STREAMLIT_THEME_LIGHT_PRIMARY_COLOR": "red",
        "STREAMLIT_THEME_DARK_PRIMARY_COLOR": "red",
        "STREAMLIT_BROWSER_SERVER_ADDRESS": "127.0.0.2",
    }

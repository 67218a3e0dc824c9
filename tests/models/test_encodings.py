"""Finding and fetching OpenAI's encodings, with a stand-in for their address on loopback."""

import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from inspector import count
from inspector.core.errors import ModelUnavailableError
from inspector.models import encodings
from inspector.models.catalog import known
from inspector.models.loading import is_on_this_machine
from inspector.models.progress import Progress
from inspector.vocabulary import VOCABULARIES
from tests.places import tiktoken_name
from tests.support import need, shared

KIND = VOCABULARIES["cl100k_base"]


@pytest.fixture
def data():
    return shared(f"encodings/{KIND.file}").encode()


@pytest.fixture
def source(data, tmp_path, monkeypatch):
    """A server that sends its `reply`, on a machine that has no encoding yet."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            self.send_response(200 if server.reply else 503)
            self.send_header("Content-Length", str(len(server.reply)))
            self.end_headers()
            self.wfile.write(server.reply)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.reply, server.asked = data, []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("TOKEN_INSPECTOR_ENCODINGS_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("TOKEN_INSPECTOR_MODELS", str(tmp_path))
        monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(tmp_path / "tiktoken"))
        yield server
        server.shutdown()


@pytest.fixture
def loaded():
    """So that its engine is shared, and nothing is compiled again."""
    return need("gpt-4")


def test_one_download_serves_every_model_and_tiktoken_too(loaded, source, data, tmp_path):
    assert not is_on_this_machine(known("gpt-4"))
    assert count("Hello, world", "gpt-4") == count("Hello, world", "gpt-3.5-turbo") == 3
    assert source.asked == [f"/{KIND.file}"] and is_on_this_machine(known("gpt-4"))
    assert (tmp_path / "tiktoken" / tiktoken_name(KIND.file)).read_bytes() == data


def test_a_damaged_cached_file_is_fetched_again(source, data):
    encodings.obtain(KIND, progress := Progress()).write_bytes(b"cut short")
    assert progress.share == 1
    assert encodings.obtain(KIND, progress).read_bytes() == data and len(source.asked) == 2


@pytest.mark.parametrize(("reply", "message"), [(b"<html>", "wrong hash"), (b"", "503")])
def test_a_bad_answer_is_explained_and_not_kept(source, reply, message):
    source.reply = reply
    with pytest.raises(ModelUnavailableError, match=f"{message}.*TOKEN_INSPECTOR_MODELS"):
        count("a", "gpt-4")
    assert encodings.find(KIND) is None


def test_the_models_folder_comes_first(loaded, source, data, tmp_path):
    (tmp_path / KIND.file).write_bytes(data)
    assert (count("Hello, world", "gpt-4"), source.asked) == (3, [])
    (tmp_path / KIND.file).write_bytes(b"other")
    with pytest.raises(ModelUnavailableError, match="damaged"):
        count("a", "gpt-4-turbo")


def test_our_own_cache_stands_in_when_tiktokens_is_off(source, tmp_path, monkeypatch):
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", "")
    monkeypatch.setenv("TOKEN_INSPECTOR_CACHE", str(tmp_path / "own"))
    assert encodings.obtain(KIND, Progress()).parent == tmp_path / "own"

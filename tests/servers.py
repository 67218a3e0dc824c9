"""Real servers on loopback, for tests and benchmarks."""

import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from tests.places import ROOT

STREAMLIT = [sys.executable, "-m", "streamlit", "run", "app.py", "--server.headless=true", "--server.port"]
UVICORN = [sys.executable, "-m", "uvicorn", "inspector.api:app", "--port"]


class Server(NamedTuple):
    url: str
    port: int
    pid: int
    log: Path


@contextmanager
def running(command, cwd=ROOT, port=None, **env):
    """Run `command`, which ends with the flag for its port, until it listens."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = port or probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder, open(log := Path(folder, "log"), "w") as output:
        options = {"cwd": cwd, "env": os.environ | env, "stdout": output, "stderr": output}
        process = subprocess.Popen([*map(str, command), str(port)], stdin=subprocess.DEVNULL, **options)
        try:
            deadline = time.monotonic() + 120
            while not _listens(port):
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
            yield Server(f"http://localhost:{port}", port, process.pid, log)
        finally:
            process.terminate()
            try:
                process.wait(10)
            except subprocess.TimeoutExpired:
                process.kill()


def _listens(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0

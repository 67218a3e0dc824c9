"""HTTP and the command line, beside the same jobs done with `transformers`."""

import json
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from pathlib import Path
from statistics import median

from benchmarks import inputs
from benchmarks.common import duration, main_model, python_of, seed, table, times
from tests.servers import UVICORN, running
from tests.support import folder_of


def post(server, body):
    connection = HTTPConnection("127.0.0.1", server.port)
    connection.request("POST", "/v1/tokenize", body, {"Content-Type": "application/json"})
    return json.load(connection.getresponse())["tokens"]


def flood(server, bodies):
    """The counts, and requests a second, with 16 clients."""
    with ThreadPoolExecutor(16) as clients:
        start = time.perf_counter()
        counts = [*clients.map(lambda body: post(server, body), bodies)]
        return counts, len(bodies) / (time.perf_counter() - start)


def http():
    entry, rows = main_model(), []
    plain = [python_of("transformers"), "-m", "uvicorn", "benchmarks.peers.plain_route:app", "--port"]
    jobs = {
        "200 messages and 30 tools": (inputs.agent_request, 128),
        "Two short messages": (inputs.two_messages, 3000),
        "1 MB of prose": (lambda seed: {"text": inputs.text("prose", 1_000_000, seed)}, 48),
    }
    with running(UVICORN) as ours, running(plain, MODEL_FOLDER=str(folder_of(entry))) as theirs:
        for name, (make, number) in jobs.items():
            check, *bodies = (json.dumps(make(seed()) | {"model": entry.id}).encode() for _ in range(number + 1))
            assert post(ours, check) == post(theirs, check)
            (our_counts, fast), (their_counts, slow) = flood(ours, bodies), flood(theirs, bodies)
            assert our_counts == their_counts
            rows.append([name, f"{fast:,.0f}", f"{slow:,.1f} ({times(fast / slow)})"])
    return table(f"HTTP, {entry.title}, requests a second with 16 clients", ["Request", "Ours", "Plain route"], rows)


def timed(*command):
    start = time.perf_counter()
    printed = subprocess.run([*map(str, command)], capture_output=True, check=True).stdout
    return time.perf_counter() - start, printed


def command_line():
    entry, ours = main_model(), [sys.executable, "-m", "inspector"]
    theirs = [python_of("transformers"), "-m", "benchmarks.peers.with_transformers", folder_of(entry)]
    jobs = {
        "Two short messages": ("json", lambda: json.dumps(inputs.two_messages(seed()))),
        "200 messages and 30 tools": ("json", lambda: json.dumps(inputs.agent_request(seed()))),
        "4 MB of code": ("txt", lambda: inputs.text("code", 4_000_000, seed())),
    }
    rows = [["`--help`", duration(median(timed(*ours, "--help")[0] for _ in range(5))), "–"]]
    with tempfile.TemporaryDirectory() as folder:
        for name, (suffix, make) in jobs.items():
            runs = []
            for _ in range(5):
                (path := Path(folder, f"input.{suffix}")).write_bytes(make().encode())
                (fast, our_count), (slow, their_count) = (
                    timed(*ours, "count", path, "-m", entry.id),
                    timed(*theirs, path),
                )
                assert our_count == their_count
                runs.append((fast, slow))
            fast, slow = map(median, zip(*runs, strict=True))
            rows.append([name, duration(fast), f"{duration(slow)} ({times(slow / fast)})"])
    return table(f"Command line, {entry.title}, from start to answer", ["Input", "Ours", "`transformers` script"], rows)

"""HTTP and the command line, beside the same jobs done with `transformers`."""

import asyncio
import json
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from benchmarks import inputs
from benchmarks.common import Figures, duration, main_model, python_of, seed, table, times
from tests.servers import UVICORN, running
from tests.support import folder_of

HEAD = b"POST /v1/tokenize HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n"


async def client(server, requests, counts):
    """One kept connection. `http.client` in threads costs more than a short request does, and would hide any gap."""
    reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
    for index, body in requests:
        writer.write(HEAD % len(body) + body)
        length = re.search(rb"content-length: (\d+)", await reader.readuntil(b"\r\n\r\n"))[1]
        counts[index] = json.loads(await reader.readexactly(int(length)))["tokens"]
    writer.close()


def flood(server, bodies):
    """The counts, and requests a second, with 16 clients."""
    requests, counts, start = enumerate(bodies), [None] * len(bodies), time.perf_counter()

    async def clients():
        await asyncio.gather(*(client(server, requests, counts) for _ in range(16)))

    with ThreadPoolExecutor(1) as thread:  # This thread may be running a browser's event loop.
        thread.submit(asyncio.run, clients()).result()
    return counts, len(bodies) / (time.perf_counter() - start)


def http():
    entry, rows = main_model(), []
    plain = [python_of("transformers"), "-m", "uvicorn", "benchmarks.peers.plain_route:app", "--port"]
    jobs = {
        "the agent request": (inputs.agent_request, 128),
        "two messages": (inputs.two_messages, 3000),
        "1 MB of prose": (lambda seed: {"text": inputs.text("prose", 1_000_000, seed)}, 48),
    }
    with running(UVICORN) as ours, running(plain, MODEL_FOLDER=str(folder_of(entry))) as theirs:
        for name, (make, number) in jobs.items():
            check, *bodies = (json.dumps(make(seed()) | {"model": entry.id}).encode() for _ in range(number + 1))
            for batch in ([check], bodies):  # The first is only to warm up.
                (our_counts, fast), (their_counts, slow) = flood(ours, batch), flood(theirs, batch)
                assert our_counts == their_counts
            rows.append([f"HTTP, {name}", f"{fast:,.0f} a second", f"{times(fast / slow)} a plain route"])
    return Figures(table(f"HTTP, {entry.title}, with 16 clients", ["Request", "Ours", "Faster by"], rows), rows[:2])


def timed(*command):
    start = time.perf_counter()
    printed = subprocess.run([*map(str, command)], capture_output=True, check=True).stdout
    return time.perf_counter() - start, printed


def command_line():
    entry, ours = main_model(), [sys.executable, "-m", "inspector"]
    theirs = [python_of("transformers"), "-m", "benchmarks.peers.with_transformers", folder_of(entry)]
    jobs = {
        "two messages": ("json", lambda: json.dumps(inputs.two_messages(seed()))),
        "the agent request": ("json", lambda: json.dumps(inputs.agent_request(seed()))),
        "4 MB of code": ("txt", lambda: inputs.text("code", 4_000_000, seed())),
    }
    rows = [["`--help`", duration(median(timed(*ours, "--help")[0] for _ in range(5))), ""]]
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
            rows.append([f"Command line, {name}", duration(fast), f"{times(slow / fast)} a `transformers` script"])
    title = f"Command line, {entry.title}, from start to answer"
    return Figures(table(title, ["Input", "Ours", "Faster by"], rows), [rows[2]])

"""Whole reports on logs, against batched `transformers`, and the memory and time of a large one."""

import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks import inputs
from benchmarks.common import Figures, duration, main_model, python_of, seed, table, times
from inspector import report
from tests.places import ROOT
from tests.support import folder_of

RUNS = 3


def agent_calls(seed):
    """One agent's 100 calls, each of which adds to the one before."""
    body = inputs.agent_request(seed)
    ends = [end for end, message in enumerate(body["messages"], 1) if message["role"] in ("user", "tool")]
    return [body | {"messages": body["messages"][:end]} for end in ends[-100:]]


def short_conversations(seed, size=5000):
    rng, sizes = random.Random(seed), (("system", 60), ("user", 100), ("assistant", 200), ("user", 100))
    return [
        {"messages": [{"role": role, "content": inputs.text("prose", n, rng.getrandbits(32))} for role, n in sizes]}
        for _ in range(size)
    ]


def write(file, bodies):
    file.writelines(json.dumps(body) + "\n" for body in bodies)


def against_transformers(entry, folder, make):
    ours, theirs, path = [], [], folder / "log.jsonl"
    for _ in range(RUNS + 1):  # The first run loads the model.
        with path.open("w") as file:
            write(file, make(seed()))
        start = time.perf_counter()
        totals = report(path, entry).calls["total"].tolist()
        ours.append(time.perf_counter() - start)
        if len(ours) > 1:
            command = [python_of("transformers"), "-m", "benchmarks.peers.batched_transformers", folder_of(entry), path]
            seconds, their_totals = json.loads(subprocess.check_output(command, cwd=ROOT, stderr=subprocess.DEVNULL))
            assert totals == their_totals
            theirs.append(seconds)
    our_time, their_time = statistics.median(ours[1:]), statistics.median(theirs)
    return duration(our_time), f"{times(their_time / our_time)} batched `transformers`"


def at_scale(entry, folder, megabytes):
    """The command line, from start to exit. Most bytes are agents' calls, and most calls are short conversations."""
    with (path := folder / "large.jsonl").open("w") as file:
        while file.tell() < megabytes * 1e6:
            write(file, agent_calls(seed()) + short_conversations(seed(), 2000))
    command = [sys.executable, "-m", "inspector", "log", path, "--model", entry.id, "--out", folder / "calls.parquet"]
    start, peak, cpu = time.perf_counter(), 0, {}
    with psutil.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
                cpu |= {each.pid: sum(each.cpu_times()[:2]) for each in family}
            time.sleep(0.1)
    seconds, size = time.perf_counter() - start, path.stat().st_size / 1e6
    assert process.returncode == 0
    speed, cores = f"{size / seconds:.0f} MB/s", f"{sum(cpu.values()) / seconds:.1f}"
    return f"{size:,.0f} MB", duration(seconds), speed, cores, f"{peak / 1e6:,.0f} MB"


def logs():
    entry = main_model()
    works = {"`report`, an agent's 100 calls": agent_calls, "`report`, 5,000 short conversations": short_conversations}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        rows = [[title, *against_transformers(entry, folder, make)] for title, make in works.items()]
        large = [at_scale(entry, folder, megabytes) for megabytes in (100, 1000)]
    tables = table(f"Logs, on {entry.title}", ["Log", "Ours", "Faster by"], rows) + "\n"
    tables += table("`token-inspector log`", ["Size", "Time", "Speed", "Cores busy", "Peak memory"], large)
    _, seconds, _, _, peak = large[-1]
    return Figures(tables, [*rows, ["`log`, 1 GB", f"{seconds}, in {peak}", ""]])

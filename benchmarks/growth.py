"""Input at the limits, and a tenth of it. Each model runs in a process with a cap on memory and time."""

import json
import subprocess
import sys
import time
from functools import partial

from benchmarks.common import Figures, duration, in_reach, seed, table, times
from inspector import inspect
from tests.samples import assistant, call, result, tool, user
from tests.support import image_url, png_header

MEMORY_CAP, SECONDS_CAP = 4 * 2**30, 300


def run_of(character, tenths):
    """A little shorter each time, because the engine caches a repeated word."""
    return character * (400_000 * tenths // len(character.encode()) - seed() % 1000)


def calls(pairs):
    turns = ((assistant("", call(f"c{n}", "f", {"n": n})), result(f"c{n}", f"Result {n}")) for n in range(pairs))
    return [user("Go"), *(message for pair in turns for message in pair)]


CASES = {
    **{f"4,000,000 bytes of `{character}`": partial(run_of, character) for character in "a 7😀"},
    "A 32 MiB body": lambda tenths: [user(f"Line {n} of it. " * 2000) for n in range(100, 100 + 104 * tenths)],
    "2,000 messages": lambda tenths: calls(100 * tenths),
    "20,000 messages": lambda tenths: calls(1000 * tenths),
    "1,000 tools": lambda tenths: {
        "messages": [user("Go")],
        "tools": [tool(f"f{n}", "Does it", a={"type": "string"}) for n in range(100 * tenths)],
    },
    "500 images": lambda tenths: [user([image_url(png_header(60_000, 60_000))] * 50 * tenths)],
}


def measure(model):
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    inspect(calls(2), model)

    def best(make, tenths):
        seconds = []
        for value in (make(tenths) for _ in range(3)):
            start = time.perf_counter()
            inspect(value, model)
            seconds.append(time.perf_counter() - start)
        return min(seconds)

    return {name: (best(make, 1), best(make, 10)) for name, make in CASES.items()}


def growth():
    results = {}
    for entry in in_reach():
        if entry.format != "text":
            command = [sys.executable, "-m", "benchmarks.growth", entry.id]
            results[entry.title] = json.loads(subprocess.check_output(command, timeout=SECONDS_CAP))
    rows = []
    for name in CASES:
        slowest = max(results, key=lambda title: results[title][name][1])
        ratios = sorted(whole / tenth for tenth, whole in (cases[name] for cases in results.values()))
        cells = [
            f"{duration(results[slowest][name][1])} ({slowest})",
            times(ratios[len(ratios) // 2]),
            times(ratios[-1]),
        ]
        rows.append([name, *cells])
    longest = max(whole for cases in results.values() for _, whole in cases.values())
    header = ["Input", "Slowest model", "Over a tenth of it: median", "Worst"]
    kept = ["`inspect`, 32 MiB or 20,000 messages", f"{duration(longest)} at most", ""]
    return Figures(table("`inspect` at the limits", header, rows), [kept])


if __name__ == "__main__":
    print(json.dumps(measure(sys.argv[1])))

"""Advice and fitting, each against one `inspect` of a request as large."""

import json
import time
from statistics import median

from benchmarks.common import Figures, duration, in_reach, seed, spread, table, times
from benchmarks.inputs import agent_request
from inspector import advise, count, inspect, trim

RUNS = 5


def wasteful_request():
    """Every rule but that for images finds more in it than it lists one by one, which is the most work."""
    body = agent_request(seed(), tools=114)
    body["messages"][0]["content"] = "Today is 2026-03-14. " + body["messages"][0]["content"]
    results = [message for message in body["messages"] if message["role"] == "tool"]
    for result in results[::2]:
        result["content"] = json.dumps({"author": "Zoë", "lines": result["content"].splitlines()}, indent=2)
    for earlier, later in zip(results[:5], results[-5:], strict=True):
        later["content"] = earlier["content"]
    for tool in body["tools"]:
        for name, field in tool["function"]["parameters"]["properties"].items():
            field["title"] = name.title()
    return body


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def trimming():
    rows, taken = [], []
    for entry in in_reach():
        if entry.format == "text":
            continue
        budget = count(wasteful_request(), entry) // 2
        works = [(inspect,), (advise,), (trim, budget)]
        runs = [[seconds(work, wasteful_request(), entry, *more) for work, *more in works] for _ in range(RUNS)]
        one, *others = map(median, zip(*runs, strict=True))
        taken += others
        rows.append([entry.title, duration(one), *(f"{duration(each)}, {times(each / one)} that" for each in others)])
    whole = table("200 messages and 114 tools", ["Model", "`inspect`", "`advise`", "`trim` to half"], rows)
    return Figures(whole, [["`advise`, or `trim` to half, with 114 tools", spread(taken, duration), ""]])

"""`count` and `inspect` from Python, beside the peers."""

import json
import subprocess
from contextlib import contextmanager
from statistics import median

from benchmarks.common import Figures, duration, in_reach, python_of, seed, spread, table, times
from benchmarks.inputs import KINDS
from inspector.vocabulary import patterns
from tests.support import folder_of

ENVIRONMENTS = dict.fromkeys(("transformers", "renderers", "tiktoken"), "transformers")
ENVIRONMENTS |= {"gigatoken": "gigatoken", "fastokens": "fastokens"}


@contextmanager
def contenders(entry, names):
    def start(name):
        command = [python_of(ENVIRONMENTS.get(name)), "-m", "benchmarks.contender", name, folder_of(entry)]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        return subprocess.Popen([*command, patterns.KIMI if name == "tiktoken" else entry.id], text=True, **pipes)

    processes = {name: start(name) for name in names}
    try:
        yield processes
    finally:
        for process in processes.values():
            process.kill()
            process.wait()


def ask(process, job):
    try:
        print(json.dumps(job), file=process.stdin, flush=True)
        return json.loads(process.stdout.readline())
    except (OSError, ValueError):
        return None, None


def race(processes, job, runs):
    """Each contender's median seconds. One that cannot run, or whose ids differ from the first's, is not timed."""
    seconds, verdicts = {name: [] for name in processes}, {}
    for run in range(runs + 1):
        fresh = [*job, seed()]
        answers = {name: ask(process, fresh) for name, process in processes.items() if name not in verdicts}
        ours = next(iter(answers.values()))[1]
        assert ours, "We failed on the input"
        for name, (took, ids) in answers.items():
            if ids != ours:
                verdicts[name] = "other ids" if ids else "cannot run"
            elif run:  # The first run only checks.
                seconds[name].append(took)
    return {name: verdicts.get(name) or median(seconds[name]) for name in processes}


def versus(result, peer, ours="ours"):
    theirs = result.get(peer, "–")
    return theirs if isinstance(theirs, str) else f"{duration(theirs)} ({times(theirs / result[ours])})"


def summary(work, results, peer, ours="ours"):
    """One row for all the models."""
    ratios = [result[peer] / result[ours] for result in results if isinstance(result.get(peer), float)]
    return [work, spread([result[ours] for result in results], duration), f"{spread(ratios, times)} `{peer}`"]


def text():
    rows, with_bpe, others = [], [], []
    for entry in in_reach():
        if entry.format == "kimi-k2":  # The same vocabulary as K3.
            continue
        peers = ["tiktoken"] if entry.format == "kimi-k3" else ["transformers", "tokenizers", "gigatoken", "fastokens"]
        with contenders(entry, ["ours", *peers]) as processes:
            large = {kind: race(processes, ["text", kind, 4_000_000], 3) for kind in KINDS}
            small = race(processes, ["text", "prose", 4000], 30)
        (others if entry.id in ("BERT", "T5") else with_bpe).extend(large.values())
        prose = large["prose"]
        cells = [_beside(result, peers[0]) for result in (*large.values(), small)]
        cells += [_ratio(prose, peer) for peer in ("tokenizers", "gigatoken", "fastokens")]
        rows.append([entry.title, *cells])
    header = [
        "Vocabulary",
        *(f"4 MB {kind}" for kind in KINDS),
        "4 KB prose",
        "Bare encode",
        "`gigatoken`",
        "`fastokens`",
    ]
    kept = [
        summary("`count`, 4 MB of text", with_bpe, "transformers"),
        summary("The same on BERT and T5", others, "transformers"),
    ]
    return Figures(table("Text, from Python, beside `transformers`", header, rows), kept)


def _ratio(result, peer):
    theirs = result.get(peer, "–")
    return theirs if isinstance(theirs, str) else times(theirs / result["ours"])


def _beside(result, peer):
    return f"{duration(result['ours'])} ({_ratio(result, peer)})"


def requests():
    rows, agents, shorts = [], [], []
    for entry in in_reach():
        if entry.format == "text":
            continue
        peers = ["transformers"] * (entry.format == "jinja")
        peers += ["renderers"] * entry.repo.startswith(("nvidia/", "thinkingmachines/", "deepseek-ai/"))
        with contenders(entry, ["ours", "ours_inspecting", *peers]) as processes:
            agent = race(processes, ["agent_request"], 15)
            short = race(
                {name: processes[name] for name in ("ours", "transformers") if name in processes}, ["two_messages"], 200
            )
        agents.append(agent)
        shorts.append(short)
        cells = [duration(agent["ours"]), versus(agent, "transformers"), duration(agent["ours_inspecting"])]
        cells += [versus(agent, "renderers", "ours_inspecting"), duration(short["ours"]), versus(short, "transformers")]
        rows.append([entry.title, *cells])
    header = [
        "Model",
        "`count`",
        "`apply_chat_template`",
        "`inspect`",
        "`renderers`",
        "`count`, two messages",
        "`apply_chat_template`",
    ]
    kept = [
        summary("`count`, two messages", shorts, "transformers"),
        summary("`count`, the agent request", agents, "transformers"),
        summary("`inspect`, the agent request", agents, "renderers", "ours_inspecting"),
    ]
    return Figures(table("200 messages and 30 tools, from Python", header, rows), kept)

"""Our counts against recorded bills, beside `litellm`'s."""

import json
import os
import subprocess
import tempfile
from unittest.mock import patch

from benchmarks.common import Figures, python_of, table
from tests.bills import BILLS, is_held_out, rates, recorded, total_of
from tests.places import ROOT, fill_tiktoken_cache


def bills():
    if not BILLS.is_dir():
        return Figures("The recorded bills are not on this machine.\n", [])
    openai, hosted = recorded("openai"), recorded("hosted")
    chat = [row for row in openai if "messages" in row["body"]]
    sets = {
        "OpenAI": openai,
        "OpenAI, Chat Completions": chat,
        "OpenAI, Responses": [row for row in openai if "messages" not in row["body"]],
        "DeepSeek V4 and GLM-5.2": hosted,
    }
    lines = []
    with tempfile.TemporaryDirectory() as cache, patch.dict(os.environ, TIKTOKEN_CACHE_DIR=cache):
        fill_tiktoken_cache(cache)
        for name, rows in sets.items():
            for part, wanted in {"held out": True, "fitted": False}.items():
                chosen = [row for row in rows if is_held_out(row) == wanted]
                ours = rates([total_of(row) for row in chosen], chosen)
                theirs = rates(_litellm(chosen), chosen) if rows is chat else None
                lines.append([name, part, len(chosen), *_shares(ours), *_shares(theirs)])
    header = ["Bills", "Part", "Requests", "Exact", "Within 2% or 3 tokens", "`litellm`: exact", "`litellm`: within"]
    held_out = [[name, *cells] for name, part, *cells in lines if part == "held out"]
    return Figures(table("Recorded bills", header, lines), held_out)


def _litellm(rows):
    command = [python_of("litellm"), ROOT / "benchmarks" / "peers" / "with_litellm.py"]
    printed = subprocess.check_output(command, input=json.dumps([row["body"] for row in rows]), text=True)
    return json.loads(printed.splitlines()[-1])


def _shares(pair):
    return [f"{share:.1%}" for share in pair] if pair else ["", ""]

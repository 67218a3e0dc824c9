"""Inputs made afresh from a seed, because the engines cache what they have seen. Standard library only."""

import json
import random
import re
import sysconfig
from functools import cache
from itertools import accumulate
from pathlib import Path
from pydoc_data.topics import topics
from typing import Any

KINDS = ("prose", "code", "multilingual")
# The first and last letter, the usual word length, and what stands between words.
_SCRIPTS = [("а", "я", 6, " "), ("α", "ω", 6, " "), ("ا", "غ", 5, " "), ("क", "ह", 4, " "), ("一", "圠", 2, "")]
_SCRIPTS += [("ぁ", "ん", 3, ""), ("가", "낗", 2, " "), ("ก", "ฮ", 5, "")]


@cache
def _lines(kind: str) -> list[str]:
    if kind == "prose":  # Python's language reference, a sentence at a time.
        paragraphs = [block for topic in topics.values() for block in topic.split("\n\n") if block[:1].isalpha()]
        return [sentence + " " for block in paragraphs for sentence in re.split(r"(?<=\.) ", " ".join(block.split()))]
    if kind == "code":
        files = sorted(Path(sysconfig.get_path("stdlib")).glob("*.py"))
        return [line for file in files for line in file.read_text("utf-8", "ignore").splitlines(keepends=True)]
    # Made-up words in eight scripts, as often as Zipf's law has real ones.
    rng, lines = random.Random(0), []
    weights = [*accumulate(1 / rank for rank in range(1, 5001))]
    for first, last, length, space in _SCRIPTS:
        letters = [chr(code) for code in range(ord(first), ord(last) + 1)]
        words = ["".join(rng.choices(letters, k=rng.randint(1, 2 * length - 1))) for _ in weights]
        lines += [space.join(rng.choices(words, cum_weights=weights, k=14)) + ".\n" for _ in range(4000)]
    return lines


def text(kind: str, size: int, seed: int) -> str:
    """At most `size` bytes of UTF-8."""
    rng, lines, pieces, total = random.Random(seed), _lines(kind), [], 0
    while total < size:
        pieces.append(rng.choice(lines))
        total += len(pieces[-1].encode())
    return "".join(pieces).encode()[:size].decode(errors="ignore")


def two_messages(seed: int) -> dict[str, Any]:
    system, user = text("prose", 60, seed), text("prose", 100, seed + 10**6)
    return {"messages": [{"role": "system", "content": system}, {"role": "user", "content": user}]}


def agent_request(seed: int, messages: int = 200, tools: int = 30) -> dict[str, Any]:
    """A coding agent's history, of about 450 tokens a message."""
    rng = random.Random(seed)

    def words(size: int, kind: str = "prose") -> str:
        return text(kind, size, rng.getrandbits(32))

    def tool(number: int) -> dict[str, Any]:
        fields = {name: {"type": "string", "description": words(80)} for name in ("path", "pattern", "mode", "note")}
        schema = {"type": "object", "properties": fields, "required": ["path"]}
        function = {"name": f"tool_{number}", "description": words(400), "parameters": schema}
        return {"type": "function", "function": function}

    history: list[dict[str, Any]] = [{"role": "system", "content": words(4000)}]
    while len(history) < messages - 1:
        history.append({"role": "user", "content": words(400)})
        for _ in range(2):
            call_id, arguments = f"call_{len(history)}", {"path": f"src/{rng.getrandbits(24):x}.py", "note": words(150)}
            function = {"name": f"tool_{rng.randrange(tools)}", "arguments": json.dumps(arguments)}
            call = {"id": call_id, "type": "function", "function": function}
            history.append({"role": "assistant", "content": words(300), "tool_calls": [call]})
            history.append({"role": "tool", "tool_call_id": call_id, "content": words(4800, "code")})
        history.append({"role": "assistant", "content": words(700)})
    history.append({"role": "user", "content": words(200)})
    return {"messages": history, "tools": [tool(number) for number in range(tools)]}

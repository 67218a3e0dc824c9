"""Generated logs, to try the report on. No model was called: the usage is our own count, behind a simulated cache."""

import json
import random
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from inspector.analysis.logs.misses import LIFETIME
from inspector.core.conversation import Json
from inspector.counting import encode
from inspector.models.model import Model
from inspector.request.recognise import read
from inspector.vocabulary.vocabulary import Ids, shared_length

_TOOLS = {
    "search_logs": "Search the logs of a service, and return the lines that match, newest first.",
    "read_config": "Return the settings that a service is running with.",
    "list_deploys": "List the latest deploys of a service.",
    "open_ticket": "Open a ticket for the team that owns a service, with a title, a summary and the evidence so far.",
    "page_on_call": "Wake whoever is on call for a service. Use it only if customers are affected right now.",
}
_SERVICES = ("checkout", "search", "billing", "gateway", "inventory", "mailer")
_EVENTS = ("request timed out", "retrying", "pool exhausted", "cache refreshed", "slow query", "connection reset")
_RULES = "".join(
    f"\n- For {service}, read the logs first, then the settings, then the deploys. Quote the lines that you rely on."
    for service in _SERVICES
)
_STEPS = 12
_BLOCK = 64  # The simulated cache holds whole blocks of tokens.


def agent_log(model: Model) -> bytes:
    """Three runs of an agent. One is left idle, one has the time in its system prompt, and one shuffles its tools."""
    rng, time, lines = random.Random(0), datetime(2026, 9, 14, 9, tzinfo=UTC), []
    for habit, service in zip(("idle", "clock", "shuffle"), _SERVICES, strict=False):
        cache: Ids | None = None
        tools, time = [_tool(name) for name in _TOOLS], time + timedelta(hours=9)
        history: list[Json] = [{"role": "user", "content": f"Why is {service} slow since this morning?"}]
        for step in range(_STEPS):
            pause = 4 * LIFETIME if habit == "idle" and step == 8 else rng.randint(15, 40)
            time += timedelta(seconds=pause)
            if habit == "shuffle" and step in (5, 9):
                tools = tools[1:] + tools[:1]
            clock = f"It is {time:%H:%M} UTC. " if habit == "clock" else ""
            system = {"role": "system", "content": f"{clock}You find the causes of incidents.{_RULES}"}
            body = {"model": model.entry.id, "messages": [system, *history], "tools": tools}
            encoded = encode(read(body, rules=model.entry.rules), model)
            cached = 0 if cache is None or pause > LIFETIME else shared_length(cache, encoded.ids) // _BLOCK * _BLOCK
            usage = {"prompt_tokens": encoded.total, "completion_tokens": rng.randint(40, 120)}
            response = {"usage": usage | {"prompt_tokens_details": {"cached_tokens": cached}}}
            lines.append(json.dumps({"timestamp": time.isoformat(), "request": body, "response": response}))
            history += _step(rng, service, step)
            cache = encoded.ids
    return "\n".join(lines).encode()


def _tool(name: str) -> Json:
    service = {"type": "string", "description": "The name of the service.", "enum": [*_SERVICES]}
    parameters = {"type": "object", "properties": {"service": service}, "required": ["service"]}
    return {"type": "function", "function": {"name": name, "description": _TOOLS[name], "parameters": parameters}}


def _step(rng: random.Random, service: str, step: int) -> Iterator[Json]:
    name, size = (("search_logs", 60), ("read_config", 14), ("search_logs", 35), ("list_deploys", 6))[step % 4]
    function = {"name": name, "arguments": json.dumps({"service": service})}
    call = {"id": f"call_{service}_{step}", "type": "function", "function": function}
    yield {"role": "assistant", "content": f"I will look at {service} with {name}.", "tool_calls": [call]}
    yield {"role": "tool", "tool_call_id": call["id"], "content": _lines(rng, service, size)}


def _lines(rng: random.Random, service: str, size: int) -> str:
    return "\n".join(
        f"{service}-{rng.randint(1, 9)} {rng.choice(_EVENTS)} in {rng.randint(2, 900)} ms" for _ in range(size)
    )


def training_set() -> bytes:
    """Some rows have reasoning in an earlier turn, which many templates leave out."""
    rng, lines = random.Random(0), []
    for row in range(300):
        service, messages = rng.choice(_SERVICES), []
        for _ in range(2 if row % 25 == 0 else 1):
            evidence = _lines(rng, service, 1 + int(rng.lognormvariate(2, 0.7)))
            answer = f"The likeliest cause in {service} is this: {rng.choice(_EVENTS)}."
            messages.append({"role": "user", "content": f"What went wrong?\n{evidence}"})
            messages.append({"role": "assistant", "reasoning_content": "Find the slowest line.", "content": answer})
        lines.append(json.dumps({"messages": messages}))
    return "\n".join(lines).encode()

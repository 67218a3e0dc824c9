"""Seeded generators for the property tests."""

import copy
import json

from tests.samples import assistant, call, parts, result, system, tool, user

WORDS = [
    "user",
    "assistant",
    "Hello",
    "naïve",
    "你好",
    "🦜",
    "e\u0301",
    "\n",
    "  ",
    '"',
    "\\",
    "<&>",
    "42",
    "\ue000",
    "None",
]
VALUES = [0, -7, 1.5, 1e-7, 2.5e-5, 1e21, 2**70, True, False, None, [], {}, [1, "a"], {"b": {"a": None}}]
JUNK = [*VALUES, "", "text", "\ud83d", "<s>", [[]], [{}], {"type": "image"}, {"type": "function"}, {"role": "tool"}]


def words(rng, pool=WORDS):
    return (
        "".join(rng.choices(pool, k=rng.randint(0, 5))) + rng.choice(["x", "é", "end."]) + rng.choice(["", " ", "\n"])
    )


def conversation(rng, pool=WORDS):
    """A well-formed Chat Completions body."""

    def content():
        return words(rng, pool) if rng.random() < 0.7 else parts(*(words(rng, pool) for _ in range(rng.randint(1, 3))))

    fields = [{"type": "string", "description": words(rng, pool)}, {"type": "number", "default": 1e-7}, {"enum": [1]}]
    tools = [tool(f"tool_{n}", words(rng, pool), b=rng.choice(fields), a=fields[0]) for n in range(rng.randint(0, 3))]
    messages = [system(content())] * rng.randint(0, 1)
    for turn in range(rng.randint(1, 4)):
        messages.append(user(content()))
        if rng.random() < 0.4:
            ids = [f"call_{turn}_{n}" for n in range(rng.randint(1, 3))]
            arguments = ({"z": words(rng, pool), "a": rng.choice(VALUES)} for _ in ids)
            calls = [call(id, "tool_0", json.dumps(own)) for id, own in zip(ids, arguments, strict=True)]
            messages.append(assistant(rng.choice([None, content()]), *calls))
            messages += [result(id, rng.choice(["", content()])) for id in rng.sample(ids, len(ids))]
        if rng.random() < 0.7:
            messages.append(assistant(content()))
        if rng.random() < 0.15:
            messages.append(system(content()))
    return {"messages": messages} | ({"tools": tools} if tools else {})


def as_messages(body):
    """The same conversation as an Anthropic Messages body."""
    converted = {"messages": []}
    for index, message in enumerate(body["messages"]):
        content, turns = message["content"], converted["messages"]
        if message["role"] == "system" and index == 0:
            converted["system"] = content
        elif message["role"] == "tool":
            if body["messages"][index - 1]["role"] != "tool":
                turns.append(user([]))
            block = {"type": "tool_result", "tool_use_id": message["tool_call_id"], "content": content}
            turns[-1]["content"].append(block)
        else:
            blocks = parts(content) if isinstance(content, str) else [*(content or [])]
            for made in message.get("tool_calls", ()):
                name, arguments = made["function"]["name"], json.loads(made["function"]["arguments"])
                blocks.append({"type": "tool_use", "id": made["id"], "name": name, "input": arguments})
            turns.append({"role": message["role"], "content": blocks})
    converted["tools"] = [
        {"input_schema" if key == "parameters" else key: value for key, value in definition["function"].items()}
        for definition in body.get("tools", ())
    ]
    return converted


def mutated(rng, body):
    """A copy with a few values replaced, removed or added."""
    body = copy.deepcopy(body)
    for _ in range(rng.randint(1, 3)):
        containers = [body]
        for container in containers:
            values = container.values() if isinstance(container, dict) else container
            containers += [value for value in values if isinstance(value, dict | list) and value]
        target = rng.choice(containers)
        keys = [*target] if isinstance(target, dict) else range(len(target))
        if not keys or (isinstance(target, dict) and rng.random() < 0.4):
            target[rng.choice(FIELDS)] = copy.deepcopy(rng.choice(JUNK))
        elif rng.random() < 0.3:
            del target[rng.choice(keys)]
        else:
            target[rng.choice(keys)] = copy.deepcopy(rng.choice(JUNK))
    return body


FIELDS = [
    *("system", "text", "input", "tools", "tool_calls", "tool_choice", "name", "reasoning", "reasoning_effort"),
    *("thinking", "thinking_effort", "chat_template_kwargs", "response_format", "json_schema", "strict", "prefix"),
    *("type", "source", "image_url", "$ref", "$defs", "anyOf", "items", "content", "function_call", "tool_call_id"),
]

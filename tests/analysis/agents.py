"""A seeded agent's request, in each wire format."""

import json

from tests import generate
from tests.samples import assistant, call, result, system, tool, user


def chat(rng):
    """It has parallel calls, lossless savings, and sometimes a forced tool."""
    names = [f"tool_{n}" for n in range(rng.randint(1, 3))]
    messages = [system("The rules")]
    for turn in range(rng.randint(1, 3)):
        messages.append(user(f"Question {turn}"))
        for step in range(rng.randint(0, 2)):
            ids = [f"call_{turn}_{step}_{n}" for n in range(rng.randint(1, 2))]
            calls = [call(id, rng.choice(names), '{"a": "b"}') for id in ids]
            messages.append(assistant(rng.choice([None, "Wait"]), *calls))
            messages += [result(id, json.dumps({"é": id}, indent=rng.choice([None, 2]))) for id in ids]
        messages.append(assistant(f"Answer {turn}"))
    tools = [tool(name, "Does it", a={"type": "string", "title": "A"}) for name in names]
    choice = rng.choice(["auto", {"type": "function", "function": {"name": rng.choice(names)}}])
    return {"model": "m", "messages": messages[:-1], "tools": tools, "tool_choice": choice, "parallel_tool_calls": True}


def forced(body):
    return None if body["tool_choice"] == "auto" else body["tool_choice"]["function"]["name"]


def with_custom_tool(body):
    def custom(item, **fields):
        is_it = item["function"]["name"] == "tool_1" != forced(body)
        head = {"id": item["id"]} if "id" in item else {}
        return head | {"type": "custom", "custom": {"name": "tool_1", **fields}} if is_it else item

    turns = [
        turn | {"tool_calls": [custom(made, input="x") for made in turn["tool_calls"]]}
        if "tool_calls" in turn
        else turn
        for turn in body["messages"]
    ]
    return body | {"messages": turns, "tools": [*map(custom, body["tools"])]}


def messages(body):
    choice = {"type": "tool", "name": forced(body)} if forced(body) else {"type": "auto"}
    return generate.as_messages(body) | {"model": "m", "tool_choice": choice, "thinking": {"type": "disabled"}}


def responses(body):
    body, items, kinds = with_custom_tool(body), [], {}
    for index, turn in enumerate(body["messages"][1:]):
        if turn["role"] == "assistant":
            items.append({"type": "reasoning", "id": f"rs_{index}", "summary": [], "encrypted_content": "x"})
        if turn["role"] == "tool":
            id = turn["tool_call_id"]
            items.append({"type": f"{kinds[id]}_output", "call_id": id, "output": turn["content"]})
        elif turn["content"]:
            items.append({"role": turn["role"], "content": turn["content"]})
        for made in turn.get("tool_calls", ()):
            kinds[made["id"]] = "custom_tool_call" if made["type"] == "custom" else "function_call"
            items.append({"type": kinds[made["id"]], "call_id": made["id"], **made[made["type"]]})
    tools = [{"type": each["type"], **each[each["type"]]} for each in body["tools"]]
    return {
        "instructions": "The rules",
        "input": items,
        "tools": [each | {"strict": False} if each["type"] == "function" else each for each in tools],
        "tool_choice": {"type": "function", "name": forced(body)} if forced(body) else "auto",
        "parallel_tool_calls": True,
    }


def _alternating(body, text, use, answer):
    """Roles with their blocks, where neighbours of one role are one turn."""
    turns, names = [], {}
    for turn in body["messages"][1:]:
        role = "assistant" if turn["role"] == "assistant" else "user"
        if turn["role"] == "tool":
            blocks = [answer(turn["tool_call_id"], names[turn["tool_call_id"]], turn["content"])]
        else:
            blocks = [text(turn["content"])] if turn["content"] else []
        for made in turn.get("tool_calls", ()):
            names[made["id"]] = made["function"]["name"]
            blocks.append(use(made["id"], made["function"]["name"]))
        if not turns or turns[-1][0] != role:
            turns.append((role, []))
        turns[-1][1].extend(blocks)
    return turns


def gemini(body):
    turns = _alternating(
        body,
        lambda text: {"text": text},
        lambda id, name: {"functionCall": {"id": id, "name": name, "args": {"a": "b"}}},
        lambda id, name, text: {"functionResponse": {"id": id, "name": name, "response": {"output": text}}},
    )
    calling = {"mode": "ANY", "allowedFunctionNames": [forced(body)]} if forced(body) else {"mode": "AUTO"}
    return {
        "systemInstruction": {"parts": [{"text": "The rules"}]},
        "contents": [{"role": role.replace("assistant", "model"), "parts": parts} for role, parts in turns],
        "tools": [{"functionDeclarations": [each["function"] for each in body["tools"]]}],
        "toolConfig": {"functionCallingConfig": calling},
    }


def converse(body):
    turns = _alternating(
        body,
        lambda text: {"text": text},
        lambda id, name: {"toolUse": {"toolUseId": id, "name": name, "input": {"a": "b"}}},
        lambda id, name, text: {"toolResult": {"toolUseId": id, "content": [{"text": text}]}},
    )
    functions = [each["function"] for each in body["tools"]]
    return {
        "system": [{"text": "The rules"}],
        "messages": [{"role": role, "content": blocks} for role, blocks in turns],
        "toolConfig": {
            "tools": [{"toolSpec": {"name": f["name"], "inputSchema": {"json": f["parameters"]}}} for f in functions],
            "toolChoice": {"tool": {"name": forced(body)}} if forced(body) else {"auto": {}},
        },
    }


def ollama(body):
    turns = [turn | {"thinking": "Hm"} if turn["role"] == "assistant" else turn for turn in body["messages"]]
    return {"messages": turns, "tools": body["tools"], "think": False}


def parts(body):
    turns = _alternating(
        body,
        lambda text: {"type": "text", "content": text},
        lambda id, name: {"type": "tool_call", "id": id, "name": name, "arguments": {"a": "b"}},
        lambda id, name, text: {"type": "tool_call_response", "id": id, "response": text},
    )
    turns = [("system", [{"type": "text", "content": "The rules"}]), *turns]
    return {"messages": [{"role": role, "parts": blocks} for role, blocks in turns], "tools": body["tools"]}


SPELLINGS = {"chat": with_custom_tool} | {
    spell.__name__: spell for spell in (messages, responses, gemini, converse, ollama, parts)
}

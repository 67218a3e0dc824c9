"""A row of a training set: `messages` that end with the assistant's, ShareGPT's `conversations`, or a `text`."""

from inspector.analysis.logs.formats.exchange import record_of
from inspector.analysis.logs.records import Record, first, unpacked
from inspector.core.conversation import Json

_ROLES = {"human": "user", "gpt": "assistant", "chatgpt": "assistant", "model": "assistant", "observation": "tool"}
# With one of these, the last message is a prefill that was really sent.
_OF_A_CALL = frozenset(
    {"response", "usage", "max_tokens", "max_completion_tokens", "stream", "temperature", "continue_final_message"}
)


def claims(value: Json) -> bool:
    if not _OF_A_CALL.isdisjoint(value):
        return False
    if isinstance(messages := value.get("messages"), list):
        last = messages[-1] if messages else None
        return first(last, "role") == "assistant" and not first(last, "prefix", "partial")
    return isinstance(value.get("conversations"), list) or isinstance(value.get("text"), str)


def read(value: Json) -> Record:
    row = dict(value)
    if "messages" not in row and "conversations" in row:
        system = [{"role": "system", "content": row.pop("system")}] if row.get("system") else []
        row["messages"] = system + [_message(turn) for turn in row.pop("conversations")]
    if "messages" in row:
        row.pop("text", None)  # Some sets keep the rendered row beside its messages.
        row["add_generation_prompt"] = False
    if "tools" in row:
        row["tools"] = unpacked(row["tools"]) or None
    record = record_of(row)
    record.is_training = True
    return record


def _message(turn: Json) -> Json:
    if "from" not in turn:
        return turn
    if turn["from"] != "function_call":
        return {"role": _ROLES.get(turn["from"], turn["from"]), "content": turn["value"]}
    made = unpacked(turn["value"])
    calls = [{"type": "function", "function": call} for call in (made if isinstance(made, list) else [made])]
    return {"role": "assistant", "tool_calls": calls}

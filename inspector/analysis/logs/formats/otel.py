"""A span that follows OpenTelemetry's GenAI conventions, in OTLP's JSON or with plain attributes."""

import re
from typing import Any

from inspector.analysis.logs.formats.exchange import record_of
from inspector.analysis.logs.records import Bill, Record, amount, first, seconds, tools_called_in, unpacked
from inspector.core.conversation import Json

# The span of an agent repeats the usage of the calls inside it.
_CALLS = (None, "chat", "text_completion", "generate_content")
_FLAT_FIELD = re.compile(r"gen_ai\.prompt\.(\d+)\.(?:tool_calls\.(\d+)\.)?(\w+)")


def claims(value: Json) -> bool:
    return "spanId" in value or ("attributes" in value and not value.keys().isdisjoint(("span_id", "context", "name")))


def read(value: Json) -> Record | None:
    attributes = value.get("attributes") or {}
    if isinstance(attributes, list):
        attributes = _plain({"kvlistValue": {"values": attributes}})
    request, bill = _request(attributes), _bill(attributes)
    if attributes.get("gen_ai.operation.name") not in _CALLS or not (request or bill):
        return None
    record = record_of(request)
    record.model = first(attributes, "gen_ai.request.model", "gen_ai.response.model")
    record.bill, record.cost = bill, amount(attributes.get("gen_ai.usage.cost"))
    record.time = seconds(first(value, "startTimeUnixNano", "start_time", "startTime"))
    record.called = tools_called_in(unpacked(attributes.get("gen_ai.output.messages")))
    if span := first(value, "spanId", "span_id", "context"):
        record.identity = f"{span} {record.time}"
    return record


def _plain(wrapped: Json) -> Any:
    """OTLP wraps each value in an object that names its type."""
    for kind, value in wrapped.items():
        if kind == "kvlistValue":
            return {field["key"]: _plain(field.get("value", {})) for field in value.get("values", ())}
        if kind == "arrayValue":
            return [_plain(item) for item in value.get("values", ())]
        return int(value) if kind == "intValue" else value
    return None


def _request(attributes: Json) -> Json | None:
    messages = unpacked(attributes.get("gen_ai.input.messages")) or _flat_messages(attributes)
    if not messages:
        return None
    if system := unpacked(attributes.get("gen_ai.system_instructions")):
        messages = [{"role": "system", "parts" if isinstance(system, list) else "content": system}, *messages]
    tools = unpacked(attributes.get("gen_ai.tool.definitions"))
    return {"messages": messages} | ({"tools": tools} if tools else {})


def _flat_messages(attributes: Json) -> list[Json]:
    """The earlier convention has an attribute for each field, such as `gen_ai.prompt.0.role`."""
    messages: dict[int, Json] = {}
    calls: dict[tuple[int, int], Json] = {}
    for key, value in attributes.items():
        if match := _FLAT_FIELD.fullmatch(key):
            message = messages.setdefault(int(match[1]), {})
            fields = message if match[2] is None else calls.setdefault((int(match[1]), int(match[2])), {})
            fields[match[3]] = value
    for (index, _), call in sorted(calls.items()):
        made = {"id": call.pop("id", None), "type": "function", "function": call}
        messages[index].setdefault("tool_calls", []).append(made)
    return [messages[index] for index in sorted(messages)]


def _bill(attributes: Json) -> Bill | None:
    """By the conventions, the input includes what was read from a cache or written to one."""

    def figure(*names: str) -> int | None:
        value = first(attributes, *(f"gen_ai.usage.{name}" for name in names))
        return None if value is None else int(value)

    if (tokens := figure("input_tokens", "prompt_tokens")) is None:
        return None
    cached = figure("cache_read.input_tokens", "cache_read_input_tokens")
    written = figure("cache_creation.input_tokens", "cache_write.input_tokens", "cache_creation_input_tokens")
    if (apart := (cached or 0) + (written or 0)) > tokens:  # Some libraries pass on Anthropic's own figure.
        tokens += apart
    return Bill(tokens, cached, written, figure("output_tokens", "completion_tokens"))

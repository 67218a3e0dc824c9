"""An observation of a Langfuse export."""

from typing import Any

from inspector.analysis.logs.formats.exchange import record_of
from inspector.analysis.logs.records import Bill, Record, amount, first, seconds, unpacked
from inspector.core.conversation import Json
from inspector.request.recognise import as_body
from inspector.request.signs import is_request


def claims(value: Json) -> bool:
    return "type" in value and not value.keys().isdisjoint(("traceId", "trace_id"))


def read(value: Json) -> Record | None:
    if value["type"] != "GENERATION":  # The others hold generations, and may repeat their usage.
        return None
    output = unpacked(value.get("output"))
    record = record_of(_request(unpacked(value.get("input")), output), output)
    record.model = first(value, "model", "providedModelName", "provided_model_name") or record.model
    record.bill = record.bill or _bill(first(value, "usageDetails", "usage_details", "usage"))
    cost = first(first(value, "costDetails", "cost_details"), "total")
    record.cost = amount(cost or first(value, "totalCost", "calculatedTotalCost"))
    record.time = seconds(first(value, "startTime", "start_time"))
    record.identity = value.get("id") and f"{value['id']} {record.time}"
    return record


def _request(given: Any, output: Any) -> Json | None:
    if not (isinstance(given, list | dict) and is_request(given)):
        return None
    if isinstance(given, list) and first(output, "object") == "response":
        # The input is only the items, but a response repeats the rest of its request.
        return {key: output[key] for key in ("instructions", "tools", "text") if output.get(key)} | {"input": given}
    return as_body(given)


def _bill(usage: Json | None) -> Bill | None:
    """Langfuse keeps the kinds apart, and adds up all that have `input` in their name."""

    def total(*words: str) -> int | None:
        figures = [value for key, value in (usage or {}).items() if type(value) is int and all(w in key for w in words)]
        return sum(figures) if figures else None

    if not (tokens := total("input")):
        return None
    cached = total("cached") if total("cache_read") is None else total("cache_read")
    return Bill(tokens, cached, total("cache_creation"), total("output"))

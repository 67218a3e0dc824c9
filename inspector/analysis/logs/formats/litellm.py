"""LiteLLM's standard logging payload, and the rows of its proxy's spend logs."""

from inspector.analysis.logs.formats.exchange import record_of
from inspector.analysis.logs.records import Record, amount, bill_in, first, seconds, unpacked
from inspector.core.conversation import Json
from inspector.request.signs import is_request


def claims(value: Json) -> bool:
    return "call_type" in value and "startTime" in value


def read(value: Json) -> Record:
    record = record_of(_request(value), value.get("response"))
    usage = first(unpacked(value.get("metadata")), "usage_object") or value
    record.bill = record.bill or bill_in({"usage": usage})
    record.cost = amount(first(value, "response_cost", "spend"))
    if value.get("status") == "failure" or value.get("cache_hit") in (True, "True"):  # No provider billed it.
        record.bill = record.cost = None
    record.model = value.get("model") or record.model
    record.time = seconds(value["startTime"])
    if name := first(value, "id", "request_id"):
        record.identity = f"{name} {record.time}"
    return record


def _request(value: Json) -> Json | None:
    """None where messages are not logged."""
    sent, messages = unpacked(value.get("proxy_server_request")), unpacked(value.get("messages"))
    if isinstance(sent, dict) and is_request(sent):
        return sent
    if not (isinstance(messages, list) and is_request(messages)) or messages[0].get("content") == "redacted-by-litellm":
        return None
    parameters: Json = unpacked(value.get("model_parameters")) or {}
    return parameters | {"model": value.get("model"), "messages": messages}

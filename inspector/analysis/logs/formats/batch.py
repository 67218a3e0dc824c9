"""A line of OpenAI's or Anthropic's batch files: a request, or the result that has the same `custom_id`."""

from inspector.analysis.logs.formats import exchange
from inspector.analysis.logs.records import Record, first
from inspector.core.conversation import Json

_REMARK = "a batch is priced at the ordinary rates, without its discount"


def claims(value: Json) -> bool:
    return "custom_id" in value and not value.keys().isdisjoint(("body", "params", "response", "result", "error"))


def read(value: Json) -> Record:
    response = first(value.get("response"), "body") or first(value.get("result"), "message")
    request = None if "/embeddings" in str(value.get("url")) else first(value, "body", "params")
    record = exchange.record_of(request, response)
    record.batch_id = str(value["custom_id"])
    if record.bill:
        record.remarks += (_REMARK,)
    return record

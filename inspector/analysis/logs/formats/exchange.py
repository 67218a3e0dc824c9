"""A request, alone or with its response beside it. The other formats find those two, and end here."""

import zlib
from typing import Any

from inspector.analysis.logs.bodies import COUNTED, request_only
from inspector.analysis.logs.records import (
    Record,
    amount,
    bill_in,
    digest,
    first,
    responses_in,
    seconds,
    tools_called_in,
    unpacked,
)
from inspector.analysis.logs.splitting import MAX_RECORD
from inspector.core.conversation import Json
from inspector.core.errors import InputError, TooLargeError
from inspector.core.json_values import parse_json
from inspector.request.paste import model_in
from inspector.request.signs import is_request, may_hold_request
from inspector.request.wrappings.envelopes import request_in

_TIMES = ("timestamp", "time", "ts", "created_at", "created", "start_time", "startTime")
_ONLY_COUNTING = ("count_tokens", ":countTokens", "/input_tokens", "/tokenize")


def claims(value: Json) -> bool:
    return True


def read(value: Json) -> Record:
    if value.keys() <= COUNTED and is_request(value):  # The usual record, with nothing beside its request.
        return record_of(value)
    found = request_in(value) or request_in(value.get("request_body"))
    response = first(value, "response", "response_body")
    if found is None and bill_in(value) is None:
        raise InputError("No request was found in this record")
    record = record_of(found and found.value, value if response is None and "usage" in value else response)
    record.bill, record.answers_last = record.bill or bill_in(value), found is None
    record.model = record.model or first(value, "model") or (found and model_in(found.url))
    record.time = seconds(first(value, *_TIMES)) or record.time
    record.cost = amount(first(value, "cost", "response_cost")) or record.cost
    return record


def record_of(request: Any, response: Any = None, url: str = "") -> Record:
    record = Record(None)
    if request is not None:
        record.body, record.remarks = request_only(request)
        record.model = first(record.body, "model", "modelId") or (model_in(url) if url else None)
    if response is None:
        return record
    events = responses_in(response)
    whole = [first(event, "response", "body") or event for event in events if isinstance(event, dict)]
    record.bill, record.called = bill_in(*events), tools_called_in(events)
    if record.bill is None and any(first(event, "usage") for event in whole):
        record.remarks += ("the usage gives no number of input tokens, so it is left out",)
    for event in whole:
        record.model = record.model or first(event, "model", "modelVersion")
        record.time = record.time or seconds(first(event, "created", "created_at"))
        record.cost = amount(first(first(event, "usage"), "cost")) or record.cost
    if whole and (name := first(whole[0], "id", "responseId")):  # Some servers give every response the same one.
        record.identity = digest([str(name), record.time, record.bill, record.body]).hex()
    return record


def over_http(url: str, request: str | bytes | Any, response: str | bytes | Any) -> Record | None:
    """A recording also holds traffic that is no call to a model."""
    request, response = _text(request), _text(response)
    if any(path in url for path in _ONLY_COUNTING):
        return None
    if isinstance(body := unpacked(request), str) and body.lstrip().startswith("{") and may_hold_request(body):
        parse_json(body)  # Says where it is broken.
    if not (isinstance(body, dict) and is_request(body)) or body.keys() == {"text"} or "/embeddings" in url:
        # Browsers leave large bodies out, and an embedding's `input` is no conversation. Both were still billed.
        record = record_of(None, response)
        return record if record.bill else None
    return record_of(body, response, url)


def _text(body: Any) -> Any:
    if not isinstance(body, bytes):
        return body
    if body.startswith(b"\x1f\x8b"):
        try:
            body = zlib.decompressobj(wbits=31).decompress(body, MAX_RECORD + 1)
        except zlib.error:
            raise InputError("A compressed body is damaged") from None
        if len(body) > MAX_RECORD:
            raise TooLargeError(f"A compressed body unpacks to over {MAX_RECORD // 2**20} MiB")
    return body.decode(errors="replace")

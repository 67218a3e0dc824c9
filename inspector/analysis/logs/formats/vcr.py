"""An interaction of a VCR cassette."""

from typing import Any

from inspector.analysis.logs.formats.exchange import over_http
from inspector.analysis.logs.records import Record, first
from inspector.core.conversation import Json


def claims(value: Json) -> bool:
    return isinstance(value.get("request"), dict) and "uri" in value["request"]


def read(value: Json) -> Record | None:
    return over_http(value["request"]["uri"], _body(value["request"]), _body(value.get("response")))


def _body(message: Any) -> Any:
    body = first(message, "parsed_body", "body", "content")
    return body["string"] if isinstance(body, dict) and "string" in body else body

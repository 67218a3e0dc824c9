"""An entry of an HTTP Archive, as browsers and proxies save it."""

import base64

from inspector.analysis.logs.formats.exchange import over_http
from inspector.analysis.logs.records import Record, first, seconds
from inspector.core.conversation import Json


def claims(value: Json) -> bool:
    return "startedDateTime" in value and "request" in value


def read(value: Json) -> Record | None:
    request, content = value["request"], first(value.get("response"), "content")
    response = first(content, "text")
    if response and content.get("encoding") == "base64":
        response = base64.b64decode(response)
    if record := over_http(request["url"], first(request.get("postData"), "text"), response):
        record.time = seconds(value["startedDateTime"])
    return record

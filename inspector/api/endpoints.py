"""The counting endpoints. `app` serves them alone, and the page's server has the same routes."""

import asyncio
import json
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any, TypeVar

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from inspector.api.access import port_of, refusal
from inspector.api.bodies import StalledError, body_in_turn, declared_size
from inspector.core import settings
from inspector.core.conversation import Conversation, Json, Text
from inspector.core.display import printable
from inspector.core.errors import FieldError, InputError, InspectorError, TextTooLongError, TooLargeError
from inspector.core.json_values import decode, expect, optional, parse_json, required
from inspector.core.limits import MAX_BODY_BYTES
from inspector.core.paths import ROOT
from inspector.counting import Encoded, encode
from inspector.models.catalog import Entry, catalog, known, resolve
from inspector.models.loading import start_loading
from inspector.request.recognise import foreign_fields, read

TOKENIZE, COUNT_TOKENS = "/v1/tokenize", "/v1/messages/count_tokens"
ENDPOINTS: dict[str, str] = {"text": TOKENIZE, "chat": TOKENIZE, "messages": COUNT_TOKENS}
_ERROR_TYPES = {401: "authentication_error", 404: "not_found_error", 503: "api_error"}
_SHORT_BYTES = 2048  # A body this short is counted in about a millisecond.

T = TypeVar("T")
Job = tuple[Entry, Text | Conversation]
log = logging.getLogger(__name__)


class _HttpError(Exception):
    def __init__(self, status: int, message: str) -> None:
        self.status, self.message = status, message


async def _handle(request: Request) -> Response:
    path = "/v1/" + request.path_params.get("rest", "")
    try:
        if path not in _HANDLERS:
            raise _HttpError(404, f"Not found. The endpoints are {', '.join(_HANDLERS)}")
        method, handler = _HANDLERS[path]
        if request.method != method:
            return _error(405, f"{path} takes {method} requests", headers={"Allow": method})
        if reason := refusal(request.headers, port_of(request.scope)):
            raise _HttpError(401, reason)
        return await handler(request)
    except _HttpError as error:
        status, message = error.status, error.message
    except FieldError as error:
        status, message = 422, f"Failed to deserialize the JSON body into the target type: {error}"
    except StalledError as error:
        status, message = 408, str(error)
    except TextTooLongError:
        status, message = 413, "text too long"
    except TooLargeError as error:
        status, message = 413, str(error)
    except (InputError, ClientDisconnect) as error:
        status, message = 400, str(error)
    except InspectorError as error:
        log.warning("%s", error)  # About a model's files or the catalog, never about the caller's input.
        status, message = 503, "token counting is temporarily unavailable for this model"
    return _error(status, message, anthropic=path == COUNT_TOKENS and status in (400, 503))


async def _tokenize(request: Request) -> Response:
    encoded = await _count(request, _read_tokenize)
    return _counted(encoded, {"model": encoded.model.entry.id, "tokens": encoded.total})


async def _count_tokens(request: Request) -> Response:
    encoded = await _count(request, _read_count_tokens)
    return _counted(encoded, {"input_tokens": encoded.total})


def _counted(encoded: Encoded, body: Json) -> Response:
    uncounted = sum(note.kind == "uncounted" for note in encoded.notes)
    return _reply(200, body, {"X-Uncounted-Parts": str(uncounted)})


async def _models(request: Request) -> Response:
    """One body that suits both OpenAI's and Anthropic's SDKs."""
    data = [
        {
            "id": entry.id,
            "object": "model",
            "type": "model",
            "display_name": entry.title,
            "owned_by": entry.repo.partition("/")[0] if entry.repo else "operator",
            "created": 0,
            "created_at": "1970-01-01T00:00:00Z",
            "lifecycle": "active",
            "endpoints": [TOKENIZE] if entry.format == "text" else [TOKENIZE, COUNT_TOKENS],
        }
        for entry in catalog()
        if entry.served
    ]
    first, last = (data[0]["id"], data[-1]["id"]) if data else (None, None)
    return _reply(200, {"object": "list", "data": data, "has_more": False, "first_id": first, "last_id": last})


_HANDLERS = {TOKENIZE: ("POST", _tokenize), COUNT_TOKENS: ("POST", _count_tokens), "/v1/models": ("GET", _models)}


async def _count(request: Request, read_job: Callable[[Json], Job]) -> Encoded:
    _check_media_type(request)
    _check_size(declared_size(request))
    async with body_in_turn(request) as data:
        _check_size(len(data))
        is_short = len(data) <= _SHORT_BYTES
        entry, content = await _run(lambda: read_job(expect(parse_json(decode(data)), "body", dict)), is_short)
        # Waiting for a model takes no thread, so a slow download cannot starve the models that are loaded.
        loading = start_loading(entry)
        if not loading.future.done():
            await asyncio.gather(asyncio.wrap_future(loading.future), return_exceptions=True)
        model = loading.wait()
        return await _run(lambda: encode(content, model), is_short and model.chat_format.is_reviewed)


async def _run(work: Callable[[], T], is_quick: bool) -> T:
    """Handing quick work to a thread takes longer than doing it."""
    return work() if is_quick else await run_in_threadpool(work)


def _check_media_type(request: Request) -> None:
    media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    if media_type != "application/json" and not (
        media_type.startswith("application/") and media_type.endswith("+json")
    ):
        raise _HttpError(415, "Expected request with `Content-Type: application/json`")


def _check_size(size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise _HttpError(413, f"request body too large: the limit is {MAX_BODY_BYTES >> 20} MiB")


def _read_tokenize(body: Json) -> Job:
    name = required(body, "model", ROOT, str)
    text, messages = optional(body, "text", ROOT, str), optional(body, "messages", ROOT, list)
    entry = _served(name, "tokenize")
    if text is None and messages is None:
        raise InputError("send `text` or `messages`")
    return entry, _read_as(body, "chat", entry) if text is None else read(body, "text")


def _read_count_tokens(body: Json) -> Job:
    required(body, "messages", ROOT, list)
    entry = _served(optional(body, "model", ROOT, str) or "", "count_tokens")
    return entry, _read_as(body, "messages", entry)


def _served(name: str, endpoint: str) -> Entry:
    entry = known(name)
    if entry is None or not entry.served:
        raise InputError(f"{endpoint} is available for the hosted open models; unknown model: {printable(name)}")
    return entry


def _read_as(body: Json, wire: str, entry: Entry) -> Text | Conversation:
    for path, owner in foreign_fields(body, wire):
        advice = (
            f"send this body to {ENDPOINTS[owner.name]}"
            if owner.name in ENDPOINTS
            else "the page and the command line read it"
        )
        raise InputError(f"{path} belongs to another format ({owner.title}): {advice}")
    return read(body, wire, entry.rules)


def _error(status: int, message: str, anthropic: bool = False, headers: dict[str, str] | None = None) -> Response:
    error = {"error": {"type": _ERROR_TYPES.get(status, "invalid_request_error"), "message": message}}
    return _reply(status, {"type": "error", **error} if anthropic else error, headers)


def _reply(status: int, body: Json, headers: dict[str, str] | None = None) -> Response:
    return Response(json.dumps(body), status, headers, "application/json")


@asynccontextmanager
async def preload(app: Any) -> AsyncIterator[None]:
    """Load the models in TOKEN_INSPECTOR_PRELOAD before taking traffic, and keep them."""
    names = settings.preloaded_models()
    for name in [entry.id for entry in catalog() if entry.served] if names == ["all"] else names:
        try:
            loading = start_loading(resolve(name))
            loading.is_pinned = True
            await asyncio.wrap_future(loading.future)
        except InspectorError as error:
            log.warning("%s", error)
    yield


def routes_under(base: str) -> list[Route]:
    methods = ["GET", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"]
    return [Route(base + path, _handle, methods=methods) for path in ("/v1", "/v1/{rest:path}")]


app = Starlette(routes=routes_under(""), lifespan=preload)

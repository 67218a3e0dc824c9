"""The routes that a tab sends its work to.

A Streamlit rerun takes longer to draw than a large request takes to inspect. So the reply to an edit carries the new
total and tokens, and the rerun that follows brings the rest of the page up to date from the same inspection.
"""

import json
from collections.abc import Callable
from contextlib import suppress

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from inspector.api.bodies import StalledError, body_in_turn
from inspector.core.errors import InspectorError
from inspector.ui.visitor.drafts import Draft
from inspector.ui.visitor.state import Visitor, by_token

MAX_DRAFTS = 64


def _greeting(visitor: Visitor, headers: Headers, body: bytes) -> bytes:
    kept = json.loads(body)
    visitor.choices, visitor.link = dict(kept["settings"]), _link(kept["address"])
    visitor.is_greeted = True
    return b""


def _address(visitor: Visitor, headers: Headers, body: bytes) -> bytes:
    visitor.link = _link(json.loads(body))
    return b""


def _link(query: dict[str, object]) -> dict[str, str]:
    return {key: str(query[key]) for key in ("model", "lesson") if key in query}


def _edit(visitor: Visitor, headers: Headers, body: bytes) -> bytes:
    draft = _draft(visitor, headers)
    draft.edit(body, int(headers["x-head"]), int(headers["x-tail"]))
    return _preview(draft, headers)


def _upload(visitor: Visitor, headers: Headers, body: bytes) -> bytes:
    draft = _draft(visitor, headers)
    draft.upload(body, headers.get("content-type", ""))
    return _preview(draft, headers)


def _text(visitor: Visitor, headers: Headers, body: bytes) -> bytes:
    return _draft(visitor, headers).text.encode(errors="replace")


def _draft(visitor: Visitor, headers: Headers) -> Draft:
    key = headers["x-draft"]
    if key not in visitor.drafts and len(visitor.drafts) >= MAX_DRAFTS:
        raise KeyError(key)
    return visitor.drafts.setdefault(key, Draft(key))


def _preview(draft: Draft, headers: Headers) -> bytes:
    """Nothing if the page has no preview, or if the rerun has an error to show."""
    draft.revision = int(headers["x-revision"])
    draft.taken(headers.get("x-offer", ""))
    with suppress(InspectorError):
        if preview := draft.preview:
            return preview(draft.text, draft.revision)
    return b""


_ACTIONS: dict[str, Callable[[Visitor, Headers, bytes], bytes]] = {
    "greeting": _greeting,
    "address": _address,
    "edit": _edit,
    "upload": _upload,
    "text": _text,
}


async def _receive(request: Request) -> Response:
    visitor = by_token.get(request.headers.get("x-visitor", ""))
    action = _ACTIONS.get(request.path_params["action"])
    if visitor is None or action is None:
        return Response(status_code=404)
    draft = visitor.drafts.get(request.headers.get("x-draft", ""))
    try:
        async with body_in_turn(request, len(draft.text) if draft else 0) as body:
            reply = await run_in_threadpool(action, visitor, request.headers, body)
    except StalledError:
        return Response(status_code=408)
    except InspectorError as error:
        return Response(str(error), 422, media_type="text/plain")
    except (ValueError, KeyError, TypeError, RecursionError, ClientDisconnect):
        return Response(status_code=400)
    # Streamlit's gzip would triple the wait.
    return Response(reply, headers={"Content-Encoding": "identity"}, media_type="application/octet-stream")


def base_path() -> str:
    """What every path on this server starts with: nothing, or such as `/tokens`."""
    return "".join(f"/{folder}" for folder in st.get_option("server.baseUrlPath").split("/") if folder)


def own_path(name: str) -> str:
    """The path of one of the page's own routes."""
    return f"{base_path()}/_inspector/{name}"


def work_route() -> Route:
    return Route(own_path("{action}"), _receive, methods=["POST"])

"""The route that editors send their edits and uploads to.

A Streamlit rerun takes longer to draw than a large request takes to inspect. So the reply carries the new total and
tokens, and the rerun that the editor asks for next brings the rest of the page up to date from the same inspection.
"""

from contextlib import suppress
from urllib.parse import unquote

import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from inspector.api.endpoints import read_up_to_limit
from inspector.core.errors import InspectorError
from inspector.core.limits import MAX_BODY_BYTES
from inspector.ui.visitor.drafts import Draft, by_token


async def _receive(request: Request) -> Response:
    if (draft := by_token.get(request.headers.get("x-draft", ""))) is None:
        return Response(status_code=404)
    try:
        preview = await run_in_threadpool(_apply, draft, request.headers, await read_up_to_limit(request))
    except (ValueError, KeyError, ClientDisconnect):
        return Response(status_code=400)
    return Response(preview, headers={"Content-Encoding": "identity"})  # Streamlit's gzip would triple the wait.


def _apply(draft: Draft, headers: Headers, body: bytes) -> bytes:
    """The preview, or nothing if the page has none or the rerun has an error to show."""
    revision = int(headers["x-revision"])
    if "x-name" in headers or len(body) > MAX_BODY_BYTES:
        draft.upload(unquote(headers.get("x-name", "The text")), body, headers.get("content-type", ""))
    elif int(headers["x-version"]) == draft.version:  # Otherwise it edits a text that has just been replaced.
        draft.edit(body, int(headers["x-head"]), int(headers["x-tail"]))
    draft.revision = revision
    with suppress(InspectorError):
        if preview := draft.preview:
            return preview(draft.text, revision)
    return b""


def own_path(name: str) -> str:
    """The path of one of the page's own routes."""
    folders = [*filter(None, st.get_option("server.baseUrlPath").split("/")), "_inspector", name]
    return "/" + "/".join(folders)


def draft_route() -> Route:
    return Route(own_path("draft"), _receive, methods=["POST"])

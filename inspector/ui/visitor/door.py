"""The first thing that every request to the page's server meets."""

import streamlit as st
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.routing import Match
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from inspector.api.access import host_name, listens_on_loopback, names_this_machine, port_of
from inspector.api.endpoints import routes_under
from inspector.core import settings
from inspector.ui.visitor.routes import base_path

_REFUSAL = "This page is not served to that {}. To reach it through a proxy, list the proxy's host in {}.\n"


class Door:
    """Keeps other sites from the page. The endpoints have their own rule, and need none of Streamlit's middleware."""

    def __init__(self, app: ASGIApp) -> None:
        self.page = app
        self.endpoints = [route for base in {"", base_path()} for route in routes_under(base)]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.page(scope, receive, send)
        for route in self.endpoints:
            if route.matches(scope)[0] is not Match.NONE:
                return await route(scope, receive, send)
        if header := _foreign_header(scope):
            text = _REFUSAL.format(header, "TOKEN_INSPECTOR_ALLOWED_HOSTS")
            refusal = WebSocketClose(1008) if scope["type"] == "websocket" else PlainTextResponse(text, 403)
            return await refusal(scope, receive, send)
        # Streamlit judges an Origin that it does not know by asking an outside service for this machine's address.
        # So it is shown none, unless the operator has set its own rules, which it applies with no such question.
        if not _is_allowed_by_streamlit(Headers(scope=scope).get("origin", "")):
            scope = {**scope, "headers": [pair for pair in scope["headers"] if pair[0] != b"origin"]}
        await self.page(scope, receive, send)


def _foreign_header(scope: Scope) -> str | None:
    headers = Headers(scope=scope)
    host, origin = headers.get("host", ""), headers.get("origin")
    # Any site can point a name of its own at loopback. On other addresses, the server's names are not known.
    if not (names_this_machine(host) or _is_listed(host)) and listens_on_loopback(port_of(scope)):
        return "Host"
    if origin is None or _is_allowed_by_streamlit(origin):
        return None
    site = origin.partition("://")[2]
    return None if site and (site.lower() == host.lower() or _is_listed(site)) else "Origin"


def _is_listed(host: str) -> bool:
    return not {host.lower(), host_name(host)}.isdisjoint(settings.allowed_hosts())


def _is_allowed_by_streamlit(origin: str) -> bool:
    return not st.get_option("server.enableCORS") or origin in st.get_option("server.corsAllowedOrigins")

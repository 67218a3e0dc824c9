"""Who reaches the page. It is all in this process, with a stand-in for Streamlit's look-ups of its own address."""

import pytest
import streamlit as st
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.responses import Response
from starlette.routing import Route, WebSocketRoute
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect
from streamlit import config, net_util
from streamlit.web.server.starlette.starlette_websocket import _is_origin_allowed

from inspector.ui.visitor import door

HERE = "localhost:8501"


async def streamlits_handshake(socket):
    is_allowed = _is_origin_allowed(socket.headers.get("origin"), socket.headers["host"])
    await (socket.accept() if is_allowed else socket.close())


@pytest.fixture
def server(monkeypatch):
    for name in ("get_external_ip", "get_internal_ip"):
        monkeypatch.setattr(net_util, name, lambda: pytest.fail("Streamlit looked its address up"))
    monkeypatch.setenv("TOKEN_INSPECTOR_ALLOWED_HOSTS", "Proxy.test, localhost:9000")

    def server(options=None, is_loopback=True):
        def option(name, real=config.get_option):
            return (options or {}).get(name, real(name))

        for owner in (st, config):
            monkeypatch.setattr(owner, "get_option", option)
        monkeypatch.setattr(door, "listens_on_loopback", lambda port: is_loopback)
        routes = [Route("/", lambda request: Response()), WebSocketRoute("/", streamlits_handshake)]
        return TestClient(Starlette(routes=routes, middleware=[Middleware(door.Door)]))

    return server


def is_served(client, host, origin=None):
    headers = {"host": host} | ({"origin": origin} if origin else {})
    reply = client.get("/", headers=headers)
    try:
        with client.websocket_connect("/", headers=headers):
            assert reply.is_success
    except WebSocketDisconnect:
        assert reply.status_code == 403 and "TOKEN_INSPECTOR_ALLOWED_HOSTS" in reply.text
    return reply.is_success


@pytest.mark.parametrize(
    ("host", "origin", "expected"),
    [
        (HERE, f"http://{HERE}", True),
        ("[::1]:8501", "http://[::1]:8501", True),
        ("proxy.test", "https://proxy.test", True),
        (HERE, "https://proxy.test:8443", True),
        (HERE, "http://localhost:9000", True),
        (HERE, "http://localhost:9001", False),
        (HERE, "https://other.test", False),
        (HERE, "null", False),
        ("other.test", None, False),
        ("other.test:8501", "http://other.test:8501", False),
    ],
)
def test_on_loopback(server, host, origin, expected):
    assert is_served(server(), host, origin) is expected


def test_on_other_addresses_any_host_is_served_but_no_foreign_origin(server):
    client = server(is_loopback=False)
    assert is_served(client, "other.test", "http://other.test")
    assert not is_served(client, "other.test", "http://third.test")


@pytest.mark.parametrize("options", [{"server.enableCORS": False}, {"server.corsAllowedOrigins": ["http://a.test"]}])
def test_the_operators_streamlit_rules_hold(server, options):
    assert is_served(server(options), HERE, "http://a.test")


def test_the_endpoints_follow_the_base_path_and_keep_their_own_rule(server, monkeypatch):
    monkeypatch.setenv("TOKEN_INSPECTOR_API_KEYS", "key")
    client = server({"server.baseUrlPath": "/tools/tokens/"})
    for path in ("/tools/tokens/v1/models", "/v1/models"):
        assert client.get(path, headers={"host": "other.test", "x-api-key": "key"}).is_success
        assert client.get(path).status_code == 401

"""Who may call: a local caller, or one with a key."""

import hmac
import ipaddress
import re
import socket
from collections.abc import Mapping
from functools import cache

import psutil
from starlette.types import Scope

from inspector.core import settings

_FORWARDING = re.compile(r"forwarded|via|x-forwarded-.*|x-original-forwarded-.*|(.*-)?(real|client|connecting)-ip")


def is_local(headers: Mapping[str, str], port: int | None) -> bool:
    """We listen on loopback only, the Host names this machine, and no proxy stands between."""
    headers = {name.lower(): value for name, value in headers.items()}
    is_direct = not any(map(_FORWARDING.fullmatch, headers))
    return names_this_machine(headers.get("host", "")) and is_direct and listens_on_loopback(port)


def host_name(host: str) -> str:
    """A Host header without its port."""
    return re.sub(r":\d*$", "", host).strip("[]").removesuffix(".").lower()


def names_this_machine(host: str) -> bool:
    name = host_name(host)
    return name in ("localhost", socket.gethostname().lower()) or _is_loopback(name)


def port_of(scope: Scope) -> int | None:
    return (scope.get("server") or (None, None))[1]


@cache
def listens_on_loopback(port: int | None) -> bool:
    """ASGI tells an app the address that was called, not the one that was bound, so ask the system."""
    try:
        sockets = psutil.Process().net_connections("tcp")
    except psutil.Error:
        return False
    bound = [item.laddr.ip for item in sockets if item.status == psutil.CONN_LISTEN and item.laddr.port == port]
    return bool(bound) and all(map(_is_loopback, bound))


def _is_loopback(address: str) -> bool:
    try:
        return ipaddress.ip_address(address).is_loopback
    except ValueError:
        return False


def refusal(headers: Mapping[str, str], port: int | None) -> str | None:
    """Why this caller may not count, or None if it may."""
    keys = settings.api_keys()
    if not keys and is_local(headers, port):
        return None
    scheme, _, token = headers.get("authorization", "").partition(" ")
    given = [key for key in (token.strip() if scheme.lower() == "bearer" else "", headers.get("x-api-key")) if key]
    if not given:
        return "Missing authentication"
    matches = [hmac.compare_digest(offer.encode("latin-1"), key.encode()) for offer in given for key in keys]
    return None if any(matches) else "Invalid API key"

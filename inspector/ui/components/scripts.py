"""The components' JavaScript modules, served as they are."""

import hashlib
from functools import cache
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from inspector.ui.visitor.routes import own_path

WEB = Path(__file__).with_name("web")


@cache
def _modules() -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in sorted(WEB.glob("*.js"))}


@cache
def _version() -> str:
    """It is part of each address, so a browser can keep a module for good and never run a stale one."""
    return hashlib.sha256(b"".join(_modules().values())).hexdigest()[:12]


def loader(name: str) -> str:
    """Streamlit runs a component's script from a blob, where no relative import works. This one only hands over."""
    return (
        f'const address = new URL("_inspector/web/{_version()}/{name}.js", document.baseURI)\n'
        "const draw = (await import(address)).default\n"
        "export default ({ data, ...rest }) => draw({ ...rest, data: Array.isArray(data) ? data[0] : data })\n"
    )


async def _serve(request: Request) -> Response:
    if (module := _modules().get(request.path_params["name"])) is None:
        return Response(status_code=404)
    return Response(module, media_type="text/javascript", headers={"Cache-Control": "max-age=31536000, immutable"})


def scripts_route() -> Route:
    return Route(own_path("web/{version}/{name}"), _serve)

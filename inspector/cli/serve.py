"""`token-inspector serve`: `streamlit run app.py`, wherever the package is installed."""

import os
import re
import tomllib
from collections.abc import Iterator
from pathlib import Path

from streamlit.web import cli

from inspector.core.conversation import Json
from inspector.core.errors import InspectorError

_CONFIG = Path(".streamlit", "config.toml")


def serve(host: str | None, port: int | None) -> int:
    package = Path(__file__).parent.parent
    # A wheel carries app.py and its .streamlit folder inside the package. A checkout has them beside it.
    script = next(path for path in (package / "launch" / "app.py", package.parent / "app.py") if path.is_file())
    _prefer_the_users_settings(script.parent / _CONFIG)
    if (address := host or os.environ.get(_variable("server.address"))) and address not in ("0.0.0.0", "::"):
        os.environ.setdefault(_variable("browser.serverAddress"), address)
    flags = {"server.address": host, "server.port": port}
    cli.main(["run", str(script), *(f"--{name}={value}" for name, value in flags.items() if value is not None)])
    return 0


def _prefer_the_users_settings(our_file: Path) -> None:
    """Streamlit ranks the file beside the script over the user's files, and the environment over them all."""
    theirs: Json = {}
    for file in (Path.home() / _CONFIG, _CONFIG):
        if file.is_file() and not file.samefile(our_file):
            theirs |= _options(file)
    for name in _options(our_file):
        for_both_themes = re.sub(r"^theme\.(light|dark)\.", "theme.", name)
        value = os.environ.get(_variable(for_both_themes), theirs.get(name, theirs.get(for_both_themes)))
        if value is not None:
            os.environ.setdefault(_variable(name), " ".join(map(str, value)) if isinstance(value, list) else str(value))


def _options(file: Path) -> Json:
    try:
        return dict(_flattened(tomllib.loads(file.read_text("utf-8-sig"))))
    except ValueError as error:
        raise InspectorError(f"Cannot read Streamlit's settings in {file}: {error}") from None


def _flattened(table: Json, prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in table.items():
        yield from _flattened(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]


def _variable(option: str) -> str:
    return "STREAMLIT_" + re.sub(r"\.|(?<=[a-z])(?=[A-Z])", "_", option).upper()

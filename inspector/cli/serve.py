"""`token-inspector serve`: `streamlit run app.py`, wherever the package is installed."""

from pathlib import Path

from streamlit.web import cli


def serve(host: str | None, port: int | None) -> int:
    package = Path(__file__).parent.parent
    # A wheel carries app.py and its .streamlit folder inside the package. A checkout has them beside it.
    script = next(path for path in (package / "launch" / "app.py", package.parent / "app.py") if path.is_file())
    flags = {"server.address": host, "server.port": port}
    cli.main(["run", str(script), *(f"--{name}={value}" for name, value in flags.items() if value is not None)])
    return 0

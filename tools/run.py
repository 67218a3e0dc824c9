"""Set up and run the project from a fresh clone. It needs nothing but Python 3.11 or later.

python3 tools/run.py [OPTIONS]         the app
python3 tools/run.py test [OPTIONS]    the tests
python3 tools/run.py lint              ruff and mypy
python3 tools/run.py corpus            fetch about 300 real templates, and render them with `transformers`
python3 tools/run.py expected          regenerate the tests' expected values with `transformers`
python3 tools/run.py bench [OPTIONS]   the benchmark
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
REFERENCES = ROOT / ".references"
# `transformers` needs an older `tokenizers` than ours, so the peers have environments of their own.
PEERS = {
    "transformers": ["transformers==5.27.1", "jinja2", "tiktoken", "renderers", "httpx", "streamlit"],
    "gigatoken": ["gigatoken", "numpy"],
    "fastokens": ["fastokens"],
}


def run(*command: object) -> None:
    if status := subprocess.call([str(word) for word in command], cwd=ROOT):
        sys.exit(status)


def environment(folder: Path, *requirements: str) -> Path:
    """The Python of a virtual environment, made or updated if need be."""
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    files = ("requirements.txt", "pyproject.toml") if "-e" in requirements else ()
    wanted = " ".join([*requirements, *((ROOT / name).read_text("utf-8") for name in files)])
    stamp = folder / f"installed-{requirements[-1]}"
    if not (python.exists() and stamp.exists() and stamp.read_text("utf-8") == wanted):
        print(f"Setting up {folder.relative_to(ROOT)}. This takes a minute, once.", flush=True)
        if not python.exists():
            venv.create(folder, with_pip=True, symlinks=os.name != "nt")
        run(python, "-m", "pip", "install", "--quiet", *requirements)
        stamp.write_text(wanted, "utf-8")
    return python


def ours(extras: str = "") -> Path:
    return environment(ROOT / ".venv", "-e", f".{extras}")


def peer(name: str) -> Path:
    return environment(REFERENCES / name, *PEERS[name])


def with_browser(python: Path) -> Path:
    if not any(map(shutil.which, (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"))):
        # If this fails, the browser tests skip and say why.
        subprocess.call([python, "-m", "playwright", "install", "--only-shell", "chromium"])
    return python


def main(command: str = "", *options: str) -> None:
    if command == "test":
        run(with_browser(ours("[dev]")), "-m", "pytest", *options)
    elif command == "lint":
        for tool in (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"]):
            run(ours("[dev]"), "-m", *tool)
        run(ours("[dev]").with_name("lint-imports"))
    elif command in ("corpus", "expected"):
        run(peer("transformers"), "-m", f"tests.reference.{command}")
    elif command == "bench":
        for name in PEERS:
            peer(name)
        run(with_browser(ours("[dev]")), "-m", "benchmarks", *options)
    elif command in ("-h", "--help") or (command and not command.startswith("--")):
        print(__doc__)
    else:
        run(ours(), "-m", "inspector", "serve", *filter(None, (command, *options)))


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Token Inspector needs Python 3.11 or later.")
    try:
        main(*sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)

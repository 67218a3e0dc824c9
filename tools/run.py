"""Set up and run the project from a fresh clone. It needs nothing but Python 3.11 or later, and is quicker with `uv`.

python3 tools/run.py [OPTIONS]         the app
python3 tools/run.py test [OPTIONS]    the tests
python3 tools/run.py lint              ruff, mypy, the import rule and, with Node.js, the checks of the JavaScript
python3 tools/run.py corpus            fetch about 300 real templates, and render them with `transformers`
python3 tools/run.py expected          regenerate the tests' expected values with `transformers`
python3 tools/run.py lock              pin the newest versions that fit in constraints.txt, with `uv`
python3 tools/run.py bench [OPTIONS]   the benchmark
"""

import os
import shutil
import subprocess
import sys
import venv
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
REFERENCES = ROOT / ".references"
UV = shutil.which("uv")
LOCK = "constraints.txt"
# The headless shell starts faster than the whole browser.
CHROMIUMS = (os.environ.get("CHROMIUM", "chromium-headless-shell"), "chromium", "chromium-browser", "google-chrome")
# The tests start many processes. In each, NumPy's idle threads would spin, and glibc would ask for memory in crumbs.
THRIFT = {"OPENBLAS_NUM_THREADS": "1", "MALLOC_TOP_PAD_": str(64 * 2**20), "MALLOC_MMAP_THRESHOLD_": str(32 * 2**20)}
# `transformers` needs an older `tokenizers` than ours, so the peers have environments of their own.
PEERS = {
    "transformers": ["transformers==5.27.1", "pip", "jinja2", "tiktoken", "renderers", "httpx", "streamlit"],
    "gigatoken": ["gigatoken", "numpy"],
    "fastokens": ["fastokens"],
    "litellm": ["litellm"],
}


def run(*command: object) -> None:
    if status := subprocess.call([str(word) for word in command], cwd=ROOT):
        sys.exit(status)


def environment(folder: Path, *requirements: str) -> Path:
    """The Python of a virtual environment, made or updated if need be."""
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    files = ("requirements.txt", LOCK, "pyproject.toml") if "-e" in requirements else ()
    wanted = " ".join([*requirements, *((ROOT / name).read_text("utf-8") for name in files)])
    stamp = folder / f"installed-{requirements[-1]}"
    if not (python.exists() and stamp.exists() and stamp.read_text("utf-8") == wanted):
        print(f"Setting up {folder.relative_to(ROOT)}, once.", flush=True)
        if not python.exists():
            venv.create(folder, with_pip=True, symlinks=os.name != "nt")
        if UV:
            run(UV, "pip", "install", "--quiet", "--compile-bytecode", "--python", python, *requirements)
        else:
            run(python, "-m", "pip", "install", "--quiet", *requirements)
        stamp.write_text(wanted, "utf-8")
    return python


def ours(extras: str = "") -> Path:
    return environment(ROOT / ".venv", "-c", LOCK, "-e", f".{extras}")


def peer(name: str) -> Path:
    return environment(REFERENCES / name, *PEERS[name])


def with_browser(python: Path) -> Path:
    if not any(map(shutil.which, CHROMIUMS)):
        # If this fails, the browser tests skip and say why.
        subprocess.call([python, "-m", "playwright", "install", "--only-shell", "chromium"])
    return python


def test(*options: str) -> None:
    in_parallel = () if options else ("--numprocesses=3", "--dist=loadgroup", "--no-loadscope-reorder")
    os.environ.update(THRIFT)
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Or each process would compile the package anew.
    with suppress(AttributeError, OSError):  # On Linux, processes need not interrupt one another at every message.
        os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    run(with_browser(ours("[dev]")), "-m", "pytest", *in_parallel, *options)


def lint() -> None:
    tools = ours("[dev]").parent
    for name, *options in (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports", "--no-logo"]):
        run(tools / name, *options)
    if not (npm := shutil.which("npm")):
        sys.exit("The JavaScript was not checked: that needs Node.js 20 or later.")
    if not (ROOT / "node_modules").exists():
        run(npm, "ci", "--silent")
    run(npm, "run", "--silent", "lint")


def main(command: str = "", *options: str) -> None:
    if command == "test":
        test(*options)
    elif command == "lint":
        lint()
    elif command in ("corpus", "expected"):
        run(peer("transformers"), "-m", f"tests.reference.{command}")
    elif command == "lock":
        plainly = ["--quiet", "--no-header", "--no-annotate", "--universal", "--python-version=3.11", "--upgrade"]
        run(UV or sys.exit("This needs uv."), "pip", "compile", *plainly, "pyproject.toml", "--extra=dev", "-o", LOCK)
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

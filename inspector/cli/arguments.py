"""The command line's arguments. Nothing heavy is imported until a command runs."""

import argparse
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

from inspector import __version__
from inspector.cli import log_arguments
from inspector.cli.terminal import EXIT_ERROR, fail
from inspector.core.errors import InspectorError
from inspector.request.wires import WIRES


def main(argv: Sequence[str] | None = None) -> int:
    words = [*(sys.argv[1:] if argv is None else argv)]
    if not words or words[0].startswith(("--port", "--host")):
        words.insert(0, "serve")
    options = _parser().parse_args(words)
    try:
        if options.command == "serve":
            from inspector.cli.serve import serve

            return serve(options.host, options.port)
        if options.command == "log":
            from inspector.cli import log

            return log.run(options)
        from inspector.cli.commands import run

        return run(options)
    except InspectorError as error:
        return fail(str(error))
    except BrokenPipeError:  # As with `| head`.
        return fail(None)
    except OSError as error:  # Such as a full disk.
        return fail(": ".join(str(part) for part in (error.filename, error.strerror or error) if part))
    except KeyboardInterrupt:
        return 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(EXIT_ERROR, f"error: {message} (see `{self.prog} --help`)\n")


def _budget(text: str) -> int:
    with suppress(ValueError):
        if (tokens := int(text)) >= 0:
            return tokens
    raise argparse.ArgumentTypeError(f"{text!r} is not a number of tokens")


def _add_files(command: argparse.ArgumentParser, name: str) -> None:
    file_help = "text, or a request in any wrapping; - for standard input"
    if name == "count":
        many_help = f"{file_help}; or a folder; default: the files with a budget in pyproject.toml"
        command.add_argument("files", nargs="*", metavar="FILE", help=many_help)
        command.add_argument("--only-budgeted", action="store_true", help="pass over the files that have no budget")
    elif name == "diff":
        command.add_argument("before", metavar="A", help=file_help)
        command.add_argument("after", metavar="B", help="its later version")
    else:
        command.add_argument("file", metavar="FILE", help=file_help)


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="token-inspector", description="Exact token counts, with the working shown.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, title="commands")

    serve = commands.add_parser("serve", help="open the page and the HTTP endpoints (the default)")
    serve.add_argument("--port", type=int, metavar="N", help="default: 8501")
    serve.add_argument("--host", metavar="H", help="the address to listen on; default: this machine only")

    model_help = "a model's name, a Hub repo or a folder"
    summaries = {
        "count": "print the total, or a row for each file",
        "inspect": "print the breakdown",
        "compare": "count on several models",
        "advise": "list what to change, with each saving",
        "trim": "print a smaller request",
        "diff": "compare two versions of a request",
    }
    for name, summary in summaries.items():
        command = commands.add_parser(name, help=summary, description=summary.capitalize())
        _add_files(command, name)
        command.add_argument(
            "--as",
            dest="read_as",
            choices=("auto", "request", *WIRES),
            type=str.lower,
            default="auto",
            help="how to read the file; default: auto",
        )
        command.add_argument("--thinking", metavar="MODE", help="off, on, adaptive, low, medium, high or max")
        if name != "trim":
            command.add_argument("--json", action="store_true", help="print everything as JSON")
        if name == "compare":
            command.add_argument("-m", "--model", action="append", help=f"{model_help}; repeat it; default: a few")
            continue
        command.add_argument("-m", "--model", help=f"{model_help}; default: the body's own")
        command.add_argument("--template-args", metavar="JSON", help="an object of other template arguments")
        if name == "trim":
            command.add_argument("--max-tokens", type=_budget, metavar="N", help="fit within N, or else exit with 1")
        if name in ("count", "inspect"):
            command.add_argument("--max-tokens", type=_budget, metavar="N", help="exit with 1 if the total is over N")
        if name in ("count", "inspect", "trim"):
            command.add_argument("--allow-uncounted", action="store_true", help="let uncounted content pass a budget")
        if name == "inspect":
            command.add_argument("--largest-first", action="store_true", help="sort the rows by their tokens")
            command.add_argument("--out", metavar="FILE.html", help="also write a self-contained page")
            billed_help = "explain a bill of N input tokens; default: that of a response pasted after the request"
            command.add_argument("--billed", type=int, metavar="N", help=billed_help)

    log_arguments.add(commands.add_parser("log", help="report where a log's tokens and money went"), model_help)
    commands.add_parser("models", help="list the catalog, and what is on this machine")
    pull = commands.add_parser("pull", help="download models for offline use")
    pull.add_argument(
        "models", nargs="*", metavar="MODEL", help="names or Hub repos; default: the hosted and teaching models"
    )
    return parser

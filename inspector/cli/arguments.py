"""The command line's arguments. Nothing heavy is imported until a command runs."""

import argparse
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from inspector import __version__
from inspector.cli import log_arguments
from inspector.cli.terminal import EXIT_ERROR, say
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
        say(f"error: {error}")
        return EXIT_ERROR
    except BrokenPipeError:  # As with `| head`. Python would complain again when it flushes on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return EXIT_ERROR
    except KeyboardInterrupt:
        return 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(EXIT_ERROR, f"error: {message} (see `{self.prog} --help`)\n")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="token-inspector", description="Exact token counts, with the working shown.")
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, title="commands")

    serve = commands.add_parser("serve", help="open the page and the HTTP endpoints (the default)")
    serve.add_argument("--port", type=int, metavar="N", help="default: 8501")
    serve.add_argument("--host", metavar="H", help="the address to listen on; default: this machine only")

    model_help = "a model's name, a Hub repo or a folder"
    summaries = {"count": "print the total", "inspect": "print the breakdown", "compare": "count on several models"}
    for name, summary in summaries.items():
        command = commands.add_parser(name, help=summary, description=summary.capitalize())
        command.add_argument("file", metavar="FILE", help="text, or a request in any wrapping; - for standard input")
        command.add_argument(
            "--as",
            dest="read_as",
            choices=("auto", "request", *WIRES),
            type=str.lower,
            default="auto",
            help="how to read the file; default: auto",
        )
        command.add_argument("--thinking", metavar="MODE", help="off, on, adaptive, low, medium, high or max")
        command.add_argument("--json", action="store_true", help="print everything as JSON")
        if name == "compare":
            command.add_argument("-m", "--model", action="append", help=f"{model_help}; repeat it; default: a few")
            continue
        command.add_argument("-m", "--model", help=f"{model_help}; default: the body's own")
        command.add_argument("--template-args", metavar="JSON", help="an object of other template arguments")
        command.add_argument("--max-tokens", type=int, metavar="N", help="exit with 1 if the total is over N")
        if name == "inspect":
            billed_help = "explain a bill of N input tokens; default: that of a response pasted after the request"
            command.add_argument("--billed", type=int, metavar="N", help=billed_help)

    log_arguments.add(commands.add_parser("log", help="report where a log's tokens and money went"), model_help)
    commands.add_parser("models", help="list the catalog, and what is on this machine")
    pull = commands.add_parser("pull", help="download models for offline use")
    pull.add_argument(
        "models", nargs="*", metavar="MODEL", help="names or Hub repos; default: the hosted and teaching models"
    )
    return parser

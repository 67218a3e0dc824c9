"""Which function each command runs."""

import io
import sys
from argparse import Namespace

from inspector.cli import advise, breakdown, compare, count, diff, models, trim

_COMMANDS = {
    "count": count.count,
    "inspect": breakdown.inspect,
    "compare": compare.compare,
    "advise": advise.advise,
    "trim": trim.trim,
    "diff": diff.diff,
    "models": models.list_models,
    "pull": models.pull,
}


def run(options: Namespace) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    return _COMMANDS[options.command](options)

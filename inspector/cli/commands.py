"""Which function each command runs."""

import io
import sys
from argparse import Namespace

from inspector.cli import advise, breakdown, compare, count, diff, models, trim
from inspector.core.errors import InspectorError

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
    if sys.stdout is None:
        raise InspectorError("Standard output is closed")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    status = _COMMANDS[options.command](options)
    sys.stdout.flush()  # A failure to write must be met while it can still be explained.
    return status

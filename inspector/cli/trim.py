"""`trim`: a smaller request, on standard output."""

from argparse import Namespace

import inspector
from inspector.cli.gate import pass_gate
from inspector.cli.inputs import keywords, loaded_model, read, say_caveats
from inspector.cli.terminal import EXIT_OVER_BUDGET, print_json, say, shown_total
from inspector.core.display import several, some


def trim(options: Namespace) -> int:
    paste, more = read(options.file, options), keywords(options)
    entry = loaded_model(options.file, paste.model, options)
    trimmed = inspector.trim(paste, entry, options.max_tokens, **more)
    print_json(trimmed.request)
    say_caveats(paste, trimmed.inspection, options)
    if removed := [path for unit in trimmed.plan.removed for path in unit.paths]:
        say(f"left out {some(removed)}")
    total = shown_total(trimmed.total, trimmed.inspection.exact)
    say(f"{total} tokens, from {trimmed.before.total:,}")
    if trimmed.over:
        say(f"cannot fit: what must stay is {several(trimmed.over, 'token')} over the limit of {trimmed.limit:,}")
        return EXIT_OVER_BUDGET
    return pass_gate(trimmed.inspection, options.max_tokens, options.allow_uncounted)

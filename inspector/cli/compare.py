"""`compare`: one input on several models."""

import json
from argparse import Namespace
from dataclasses import asdict

import inspector
from inspector.cli.inputs import read, say_reading
from inspector.cli.terminal import EXIT_ERROR, print_table, shown_total
from inspector.models.prices import dollars


def compare(options: Namespace) -> int:
    paste = read(options.file, options)
    rows = inspector.compare(paste, options.model, thinking=options.thinking)
    if options.json:
        kept = [{key: value for key, value in asdict(row).items() if value is not None} for row in rows]
        print(json.dumps([{"model": row["model"], "error": row["error"]} if "error" in row else row for row in kept]))
    else:
        table = [
            (row.model, "", "", "", "", "", row.error or "")
            if row.total is None
            else (
                row.model,
                shown_total(row.total, row.exact),
                f"{row.ratio:.2f}" if row.ratio else "",
                f"{row.overhead:,}",
                dollars(row.cost),
                {True: "yes", False: "no", None: ""}[row.fits],
                row.remark,
            )
            for row in rows
        ]
        print_table(("model", "tokens", "ratio", "overhead", "cost", "fits", ""), table, numeric=(1, 2, 3, 4))
    say_reading(paste, options)
    return 0 if any(row.error is None for row in rows) else EXIT_ERROR

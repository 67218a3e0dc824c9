"""What each command of the command line does."""

import io
import json
import sys
from argparse import Namespace
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import inspector
from inspector.cli.terminal import EXIT_ERROR, EXIT_OVER_BUDGET, print_table, say
from inspector.core.conversation import RULES_TITLES
from inspector.core.display import shortened, visible
from inspector.core.errors import InputError, InspectorError
from inspector.core.json_values import parse_json
from inspector.core.limits import MAX_BODY_BYTES
from inspector.core.notes import grouped
from inspector.models.catalog import Entry, catalog, choose_model, resolve
from inspector.models.loading import is_on_this_machine, start_loading
from inspector.models.prices import dollars
from inspector.models.progress import Progress
from inspector.request.paste import Paste, read_file, read_paste, text_of
from inspector.request.wrappings.literals import starts_one

if TYPE_CHECKING:
    from inspector.analysis.bills import BillGap


def run(options: Namespace) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    commands = {"count": _count, "inspect": _count, "compare": _compare, "models": _models, "pull": _pull}
    return commands[options.command](options)


def _count(options: Namespace) -> int:
    paste = _read(options)
    try:
        template_args = parse_json(options.template_args) if options.template_args else None
    except InputError as error:
        raise InputError(f"--template-args: {error}") from None
    if options.model is None and paste.model is None:
        raise InputError("The input names no model: add --model ID. `token-inspector models` lists them.")
    entry = choose_model(paste.model, options.model)
    start_loading(entry)
    # These take a fifth of a second to import, which passes while the vocabulary compiles.
    from inspector.inspection.export import to_json
    from inspector.inspection.result import inspect

    _load(entry)
    result = inspect(paste, entry, thinking=options.thinking, template_args=template_args)
    bill = None
    if options.command == "inspect" and (options.billed is not None or paste.billed):
        bill = inspector.explain_bill(
            paste, entry, options.billed, thinking=options.thinking, template_args=template_args
        )
    if options.json:
        print(to_json(result, **({"bill": _bill_fields(bill)} if bill else {})))
    elif options.command == "inspect":
        _print_breakdown(result)
        if bill:
            _print_bill(bill)
    else:
        print(result.total)
    _say_reading(paste, options)
    if not result.exact:
        say(f"≈: the layout is not published. Such counts equal {result.match_rate:.0%} of held-out recorded bills.")
    for note in grouped(result.notes):
        say(f"note: {note}")
    if options.max_tokens is not None and result.total > options.max_tokens:
        say(f"over budget: {result.total:,} tokens, and the limit is {options.max_tokens:,}")
        return EXIT_OVER_BUDGET
    return 0


def _print_breakdown(result: "inspector.Inspection") -> None:
    texts: dict[str | None, str] = {image.path: image.formula for image in result.images}
    rows = [
        (
            f"{segment.tokens:,}",
            f"{segment.tokens / (result.total or 1):.1%}",
            segment.kind,
            segment.path or "",
            texts.get(segment.path) or shortened(segment.text, 50),
        )
        for segment in result.segments
    ]
    print_table(("tokens", "share", "kind", "path", "text"), rows, numeric=(0, 1))
    total = f"{result.total:,}" if result.exact else f"≈ {result.total:,}"
    facts = [f"{total} tokens on {result.model}", f"under {RULES_TITLES[result.rules]}", f"cost {dollars(result.cost)}"]
    if result.context_window:
        facts.append(f"{result.total / result.context_window:.2%} of the context window")
    if result.thinking:
        facts.append(f"thinking {result.thinking}")
    print("\n" + ", ".join([*facts, f"read as {result.read_as}"]))


def _print_bill(bill: "BillGap") -> None:
    print(f"\n{bill.summary}")
    for line in [*(f"{cause.tokens:+,}: {cause.sentence}" for cause in bill.causes), *bill.hints]:
        print(f"  {visible(line)}")


def _bill_fields(bill: "BillGap") -> dict[str, Any]:
    causes = [cause._asdict() for cause in bill.causes]
    return {"billed": bill.billed, "causes": causes, "unexplained": bill.unexplained, "hints": bill.hints}


def _compare(options: Namespace) -> int:
    paste = _read(options)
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
                f"{row.total:,}",
                f"{row.ratio:.2f}" if row.ratio else "",
                f"{row.overhead:,}",
                dollars(row.cost),
                {True: "yes", False: "no", None: ""}[row.fits],
                row.remark,
            )
            for row in rows
        ]
        print_table(("model", "tokens", "ratio", "overhead", "cost", "fits", ""), table, numeric=(1, 2, 3, 4))
    _say_reading(paste, options)
    return 0 if any(row.error is None for row in rows) else EXIT_ERROR


def _models(options: Namespace) -> int:
    rows = [
        (
            entry.id,
            "yes" if is_on_this_machine(entry) else "no",
            entry.rules,
            "text" if entry.format == "text" else "text, chat",
            f"{entry.context:,}" if entry.context else "",
            entry.folder or entry.repo or entry.vocabulary or "",
        )
        for entry in catalog()
    ]
    print_table(("model", "on this machine", "rules", "counts", "context", "from"), rows, numeric=(4,))
    return 0


def _pull(options: Namespace) -> int:
    status = 0
    usual = [entry for entry in catalog() if entry.rules == "hosted" or entry.group == "Teaching"]
    for entry in [resolve(name) for name in options.models] or usual:
        try:
            _load(entry)
            print(f"{entry.id}: ready", flush=True)
        except InspectorError as error:
            say(f"error: {error}")
            status = EXIT_ERROR
    return status


def _read(options: Namespace) -> Paste:
    if options.file == "-":
        return read_paste(text_of(sys.stdin.buffer.read(MAX_BODY_BYTES + 1)), options.read_as)
    return read_file(options.file, options.read_as)


def _say_reading(paste: Paste, options: Namespace) -> None:
    if options.read_as == "auto" and _could_surprise(paste):
        say(f"read as {paste.reading}; --as chooses another reading")


def _could_surprise(paste: Paste) -> bool:
    """Prose read as text surprises nobody, and nor does a bare body with a conversation."""
    if isinstance(paste.value, str):
        return starts_one(paste.value) and not paste.notes
    return bool(paste.wrappings) or paste.wire in ("text", "prompt", "tools")


def _load(entry: Entry) -> None:
    """Wait for a model, showing its download if there is one."""
    shown = None

    def show(progress: Progress) -> None:
        nonlocal shown
        step = progress.file, int(progress.share * 5)
        if progress.total and step != shown:
            shown = step
            say(f"{entry.id}: downloading {progress}")

    start_loading(entry).wait(show)

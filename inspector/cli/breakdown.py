"""`inspect`: the breakdown of one input."""

from argparse import Namespace
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import inspector
from inspector.cli.gate import pass_gate
from inspector.cli.inputs import inspected, keywords, say_caveats
from inspector.cli.terminal import print_json_text, print_table, say, shown_total
from inspector.core.conversation import RULES_TITLES
from inspector.core.display import shortened, visible
from inspector.core.errors import InputError
from inspector.models.prices import dollars

if TYPE_CHECKING:
    from inspector.analysis.bills import BillGap
    from inspector.inspection.result import Inspection
    from inspector.inspection.segments import Segment


def inspect(options: Namespace) -> int:
    paste, result = inspected(options.file, options)
    from inspector.inspection.export import to_json

    bill = None
    if options.billed is not None or paste.billed:
        bill = inspector.explain_bill(paste, result.entry, options.billed, **keywords(options))
    if options.out is not None:
        _write_page(result, Path(options.out))
    if options.json:
        print_json_text(to_json(result, **({"bill": _bill_fields(bill)} if bill else {})))
    else:
        _print_breakdown(result, options.largest_first)
        if bill:
            _print_bill(bill)
    say_caveats(paste, result, options)
    return pass_gate(result, options.max_tokens, options.allow_uncounted)


def _write_page(result: "Inspection", path: Path) -> None:
    from inspector.inspection.html_page import to_html

    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--out writes a page, so {path} must end in .html. For JSON, use --json.")
    try:
        path.write_bytes(to_html(result).encode())
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}") from None
    say(f"wrote {path}")


def _print_breakdown(result: "Inspection", largest_first: bool) -> None:
    """The sums come last, where a long table leaves them on the screen."""
    from inspector.inspection.groups import by_kind
    from inspector.inspection.inside import inside, shares

    sources = _sources(result)
    if largest_first:
        sources.sort(key=lambda row: -row[0])
    _print_shares(("kind", "path", "text"), sources, result.total)
    kinds = sorted(((group.tokens, group.kind) for group in by_kind(result) if group.tokens), reverse=True)
    if len(kinds) < len(sources):
        print()
        _print_shares(("by kind",), kinds, result.total)
    if parts := shares(inside(result)):
        print()
        _print_shares(("inside the tools",), [(tokens, part) for part, tokens in parts], result.total)
    print("\n" + ", ".join(_facts(result)))


def _sources(result: "Inspection") -> list[tuple[int, str, str, str]]:
    """A row for each place in the request, and one for all of the template."""
    groups: defaultdict[tuple[str, str], list[Segment]] = defaultdict(list)
    for segment in result.segments:
        groups[segment.kind, segment.path or ""].append(segment)
    formulas: dict[str, str] = {image.path: image.formula for image in result.images}
    return [
        (tokens, kind, path, formulas.get(path) or _label(segments))
        for (kind, path), segments in groups.items()
        if (tokens := sum(segment.tokens for segment in segments))
    ]


def _label(segments: list["Segment"]) -> str:
    first = segments[0]
    if first.tool and first.kind == "tool_definition":
        return shortened(first.tool, 50)
    if first.path is None:
        return shortened(first.text, 50)
    text = "".join(segment.text for segment in segments)
    return shortened(f"{first.tool}: {text}" if first.tool else text, 50)


def _print_shares(header: tuple[str, ...], rows: Iterable[tuple[int, *tuple[str, ...]]], total: int) -> None:
    table = [(f"{tokens:,}", f"{tokens / total:.1%}", *cells) for tokens, *cells in rows]
    print_table(("tokens", "share", *header), table, numeric=(0, 1))


def _facts(result: "Inspection") -> list[str]:
    facts = [
        f"{shown_total(result.total, result.exact)} tokens on {result.model}",
        f"under {RULES_TITLES[result.rules]}",
        f"cost {dollars(result.cost)}",
    ]
    if result.context_window:
        facts.append(f"{result.total / result.context_window:.2%} of the context window")
    if result.thinking:
        facts.append(f"thinking {result.thinking}")
    return [*facts, f"read as {result.read_as}"]


def _print_bill(bill: "BillGap") -> None:
    print(f"\n{bill.summary}")
    for line in [*(f"{cause.tokens:+,}: {cause.sentence}" for cause in bill.causes), *bill.hints]:
        print(f"  {visible(line)}")


def _bill_fields(bill: "BillGap") -> dict[str, Any]:
    causes = [cause._asdict() for cause in bill.causes]
    return {"billed": bill.billed, "causes": causes, "unexplained": bill.unexplained, "hints": bill.hints}

"""`advise`: what to change in a request."""

from argparse import Namespace
from typing import TYPE_CHECKING, Any

from inspector.cli.inputs import inspected, keywords, say_caveats
from inspector.cli.terminal import print_excerpt, print_json, shown_total
from inspector.core.display import several, visible
from inspector.models.prices import dollars

if TYPE_CHECKING:
    from inspector.analysis.advice import Advice


def advise(options: Namespace) -> int:
    paste, whole = inspected(options.file, options)
    from inspector.analysis.advice import advice_on
    from inspector.analysis.subject import Subject

    advice = advice_on(Subject(paste, whole, **keywords(options)))
    if options.json:
        print_json([*map(_fields, advice)])
    else:
        for item in advice:
            _print_item(item)
        found = f"{several(len(advice), 'suggestion')}, each counted alone," if advice else "Nothing to change"
        print(f"{found} in {shown_total(whole.total, whole.exact)} tokens on {whole.model}")
    say_caveats(paste, whole, options)
    return 0


def _fields(item: "Advice") -> dict[str, Any]:
    names = ("path", "reason", "saves", "lossless", "cost", "at_risk", "also")
    return {name: getattr(item, name) for name in names} | {"preview": item.preview._asdict()}


def _print_item(item: "Advice") -> None:
    facts = [f"{several(item.at_risk, 'token')} at risk" if item.at_risk else f"saves {several(item.saves, 'token')}"]
    if item.cost is not None:
        facts.append(dollars(item.cost))
    if item.lossless:
        facts.append("lossless")
    more = f" and {len(item.also):,} more" if item.also else ""
    print(f"{visible(item.path)}{more}: {', '.join(facts)}\n  {item.reason}")
    print_excerpt(*item.preview)
    print()

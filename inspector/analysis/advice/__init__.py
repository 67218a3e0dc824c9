"""What to change in a request. Each saving is measured by counting the edited request."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field

from inspector.analysis.advice import (
    escapes,
    indentation,
    large_images,
    long_descriptions,
    old_results,
    repeats,
    schema_noise,
    unused_tools,
    volatile,
)
from inspector.analysis.advice.rule import Finding, Rule
from inspector.analysis.excerpts import Excerpt
from inspector.analysis.subject import Subject
from inspector.core.conversation import Json
from inspector.core.errors import InputError
from inspector.core.paths import JsonPath
from inspector.models.catalog import ModelName
from inspector.request.edits import Edit
from inspector.request.paste import Input

RULES = [
    indentation.RULE,
    escapes.RULE,
    schema_noise.RULE,
    repeats.RULE,
    unused_tools.RULE,
    old_results.RULE,
    long_descriptions.RULE,
    large_images.RULE,
    volatile.RULE,
]
# Each item costs a count. A rule with more findings than this has its smaller ones as one item.
ITEMS_PER_RULE = 4


@dataclass(frozen=True)
class Advice:
    path: JsonPath
    reason: str
    saves: int  # Tokens, if this alone is done.
    lossless: bool
    cost: float | None  # USD that it saves, or that a cache would save on the tokens at risk.
    preview: Excerpt  # Of the edit at `path`.
    also: list[JsonPath] = field(default_factory=list)  # The other places that it edits.
    at_risk: int = 0  # Tokens that a cache would miss.
    edits: list[Edit] = field(default_factory=list, repr=False, compare=False)

    @property
    def id(self) -> str:
        """From what it does, so that it is known again when the request has changed around it."""
        return hashlib.sha256(
            repr((self.reason, None if self.also else (self.path, self.preview))).encode()
        ).hexdigest()[:12]


def advise(
    input: Input,
    model: ModelName | None = None,
    *,
    thinking: str | bool | None = None,
    template_args: Json | None = None,
    wire: str | None = None,
) -> list[Advice]:
    """What to change, with the largest saving first.

    Args:
        input: A request, as `count` takes it. So are `model` and the keyword arguments.

    Raises:
        InspectorError: The input is bad or is plain text, or the model cannot be had.
    """
    return advice_on(Subject.of(input, model, thinking, template_args, wire))


def advice_on(subject: Subject, only_lossless: bool = False) -> list[Advice]:
    rules = [rule for rule in RULES if rule.lossless or not only_lossless]
    found = [_measured(subject, rule, group) for rule in rules for group in _groups([*rule.find(subject)])]
    return sorted(filter(None, found), key=lambda item: (item.saves, item.at_risk), reverse=True)


def _groups(findings: list[Finding]) -> Iterator[list[Finding]]:
    findings = sorted(findings, key=lambda finding: (finding.at_risk, finding.size), reverse=True)
    yield from ([finding] for finding in findings[: ITEMS_PER_RULE - 1])
    if rest := findings[ITEMS_PER_RULE - 1 :]:
        yield rest


def _measured(subject: Subject, rule: Rule, group: list[Finding]) -> Advice | None:
    """None if it saves nothing, as when the template already removes it."""
    whole, first = subject.whole, group[0]
    edits = [edit for finding in group for edit in finding.edits]
    try:
        saves = whole.total - subject.encoded(edits).total if edits else 0
    except InputError:  # The format or the API would refuse the edited request.
        return None
    if saves <= 0 and not first.at_risk:
        return None
    cost = whole.price.cache_saving(first.at_risk) if first.at_risk else whole.price.cost(saves)
    also = [finding.path for finding in group[1:]]
    return Advice(first.path, rule.reason, saves, rule.lossless, cost, first.preview, also, first.at_risk, edits)

"""Did the model get what was sent? A note for whatever was dropped, moved or turned into a control token."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from inspector.core.conversation import RULES_TITLES, Source
from inspector.core.display import printable, some
from inspector.core.notes import Note
from inspector.core.paths import JsonPath
from inspector.core.tracing import KEY, Label
from inspector.counting import Encoded
from inspector.inspection.attribution import Attribution
from inspector.inspection.segments import OVERHEAD, Segment
from inspector.models.catalog import Entry, known, under_rules, why_uncountable
from inspector.vocabulary.boundaries import Boundaries
from inspector.vocabulary.ranked import RankedVocabulary
from inspector.vocabulary.vocabulary import Vocabulary

_NAMES = {
    "system": "system message",
    "user": "user text",
    "assistant": "assistant text",
    "reasoning": "reasoning",
    "tool_definition": "tool",
    "tool_call": "tool call",
    "tool_result": "tool result",
}
# Formats say these in their own words, so their absence loses nothing.
_SCHEMA_SYNTAX = frozenset({"type", "required", "strict", "additionalProperties", "$schema", "$ref"})


def other_model(name: str | None, entry: Entry) -> Iterator[Note]:
    """The body names one model, and was counted on another."""
    named = known(name)
    if not name or (named.id if named else name).lower() == entry.id.lower():
        return
    message = f"The body names {printable(name)}, but this count is on {entry.id}"
    if named and under_rules(named, entry.rules) == entry:
        message += f": the same model, under {RULES_TITLES[entry.rules]}"
    elif why_uncountable(name):
        message += ". That model's tokenizer is not published, so its bill will differ"
    yield Note("model", None, f"{message}.")


def measured(notes: Iterable[Note], vocabulary: Vocabulary) -> Iterator[Note]:
    """Give the tokens of the text that each note says was not counted."""
    for note in notes:
        yield Note(note.kind, note.path, note.gist, len(vocabulary.encode(note.text))) if note.text else note


def dropped(attribution: Attribution) -> Iterator[Note]:
    if not attribution.is_complete:
        yield Note("untraced", None, "Part of the prompt could not be traced to its source. The total is still exact.")
    for source in attribution.sources.values():
        if source.optional or (isinstance(source.value, str) and not source.value.strip()):
            continue
        is_there = source.path in attribution.spans_by_path
        loss = _loss(source, attribution) if is_there else f"this {_noun(source)}"
        if not loss:
            continue
        if not attribution.is_complete:
            yield Note("untraced", source.path, f"{loss} is either left out or in the untraced text")
        elif not is_there and source.kind == "tool_definition" and source.value["function"].get("defer_loading"):
            yield Note("omitted", source.path, "this tool is deferred, and no result has loaded it")
        else:
            yield Note("dropped", source.path, f"the format leaves out {loss}")


def _noun(source: Source) -> str:
    return source.noun or _NAMES[source.kind]


def _loss(source: Source, attribution: Attribution) -> str | None:
    """What is missing of a source that did reach the prompt."""
    spans, prompt, value = attribution.spans_by_path[source.path], attribution.prompt, source.value
    start, end = spans[0][0], spans[-1][1]
    if isinstance(value, str):
        kept = end - start if len(spans) == 1 else sum(end - start for start, end, _ in spans)
        if kept >= len(value) or value.strip() in prompt[max(0, start - len(value)) : end + len(value)]:
            return None
        lost = len("".join(value.split())) - sum(len("".join(prompt[start:end].split())) for start, end, _ in spans)
        return f"{lost:,} characters of this {_noun(source)}" if lost > 0 else None
    seen = {label for _, _, label in spans}
    unseen = _unseen(value, (source.path,), seen, is_schema=source.kind != "tool_call")
    # A template may write a field's name or value itself, as Kimi's call ids hold the function's name.
    missing = [label for label, text in unseen if prompt.find(text, start, min(end, start + 100_000)) < 0]
    fields = [".".join(printable(key) for key in label[1:][-2:]) for label in missing]
    return f"{_some(fields)} of this {_noun(source)}" if fields else None


def _unseen(value: Any, label: Label, seen: set[Label], is_schema: bool) -> Iterator[tuple[Label, str]]:
    """The fields that no span covers, each with the text that would show it."""
    if label in seen:
        return
    if isinstance(value, (dict, list)):
        names_fields = isinstance(value, dict) and (not is_schema or label[-1] == "properties")
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            place = (*label, key)
            if place in seen:
                continue
            if names_fields and len(label) > 1 and (*place, KEY) not in seen:
                yield place, str(key)
            elif names_fields or key not in _SCHEMA_SYNTAX:
                yield from _unseen(item, place, seen, is_schema)
    elif value is not None and not isinstance(value, bool) and (text := str(value).strip()):
        yield label, text


def moved(attribution: Attribution, earlier: Iterable[Note]) -> Iterator[Note]:
    """The messages outside the longest run that kept its order, but for those that an `earlier` note explains."""
    explained = {note.path for note in earlier if note.kind == "moved"}
    firsts: dict[int, Source] = {}  # Of each message, the first source that reached the prompt.
    for path, source in attribution.sources.items():
        if source.message and not source.optional and path in attribution.spans_by_path:
            firsts.setdefault(id(source.message), source)
    starts = [attribution.spans_by_path[source.path][0][0] for source in firsts.values()]
    if starts == sorted(starts):
        return
    in_order = longest_rising(starts)
    for index, source in enumerate(firsts.values()):
        if index not in in_order and source.message and source.message.path not in explained:
            yield Note("moved", source.path, "the format moves this to another place in the conversation")


def longest_rising(numbers: list[int]) -> set[int]:
    """The indexes of a longest rising subsequence. It is built from the end, so a tie keeps the earlier items."""
    heads: list[int] = []
    head_indexes: list[int] = []
    following: dict[int, int | None] = {}
    for index in reversed(range(len(numbers))):
        length = bisect_left(heads, -numbers[index])
        following[index] = head_indexes[length - 1] if length else None
        heads[length : length + 1], head_indexes[length : length + 1] = [-numbers[index]], [index]
    kept, step = set(), head_indexes[-1] if head_indexes else None
    while step is not None:
        kept.add(step)
        step = following[step]
    return kept


def controls(encoded: Encoded, segments: list[Segment], attribution: Attribution | None) -> Iterator[Note]:
    """Control-token text that was typed in content."""
    vocabulary = encoded.model.vocabulary
    found: defaultdict[str | None, list[str]] = defaultdict(list)
    if attribution and encoded.prompt.pieces is not None and isinstance(vocabulary, RankedVocabulary):
        outcome = "looks like a control token, but is encoded as plain text"
        for segment in segments:
            if segment.path and segment.tokens > 1:
                typed = [match[0] for match in vocabulary.find_controls(segment.text)]
                if typed := _typed(typed, segment.path, attribution):
                    found[segment.path] += typed
    else:
        outcome = "is encoded as a control token, not as plain text"
        places = vocabulary.is_control.take(encoded.ids).nonzero()[0]
        owners = np.searchsorted([segment.first_token for segment in segments], places, "right") - 1
        is_content = np.array([segment.kind not in OVERHEAD for segment in segments], np.bool_)[owners]
        places, owners = places[is_content], owners[is_content]
        inside: defaultdict[int, list[str]] = defaultdict(list)
        for owner, id in dict.fromkeys(zip(owners.tolist(), encoded.ids[places].tolist(), strict=True)):
            inside[owner].append(vocabulary.added[id])
        for owner, tokens in inside.items():
            segment = segments[owner]
            if segment.kind == "text":
                found[segment.path] += tokens
            elif attribution and segment.path and (typed := _typed(tokens, segment.path, attribution)):
                found[segment.path] += typed
    for path, tokens in found.items():
        yield Note("control", path, f"{_some(tokens)} {outcome}")


def _typed(tokens: list[str], path: JsonPath, attribution: Attribution) -> list[str]:
    """Those that the user wrote. The markup between a tool's fields has control tokens of the template's own."""
    if not tokens or isinstance(attribution.sources[path].value, str):
        return tokens
    own = "\0".join(attribution.prompt[start:end] for start, end, _ in attribution.spans_by_path[path])
    return [token for token in dict.fromkeys(tokens) if token in own]


def unspelled(encoded: Encoded, segments: list[Segment], boundaries: Boundaries, data: bytes) -> Iterator[Note]:
    """Characters that the vocabulary has no token for."""
    vocabulary = encoded.model.vocabulary
    if boundaries.verbatim:
        return
    unknown = vocabulary.engine.unknown
    missing = vocabulary.missing_bytes
    for segment in segments:
        if segment.kind in OVERHEAD or not segment.text:
            continue
        raw = data if len(segments) == 1 else segment.text.encode()
        if lost := len(raw) - len(raw.translate(None, missing)):
            yield Note(
                "dropped", segment.path, f"the vocabulary has no token for {lost:,} of the bytes, and drops them"
            )
        ids = encoded.ids[segment.first_token : segment.first_token + segment.tokens]
        if unknown is not None and (times := int((ids == unknown).sum())):
            message = f"text that the vocabulary lacks became {vocabulary.token(unknown)} in {times:,} of the tokens"
            yield Note("dropped", segment.path, message)


def _some(items: Iterable[str]) -> str:
    distinct = [f"`{item}`" for item in dict.fromkeys(items)]
    return some(distinct)

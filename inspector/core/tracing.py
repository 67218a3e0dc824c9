"""Strings that remember where their characters came from.

A chat format is run on a request whose values are `Traced`. They behave as plain values do, so the format takes
the same branches and writes the same prompt, but the prompt then knows its sources. Nothing is searched for.

State is kept in underscored attributes, which the Jinja sandbox hides from templates.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from operator import itemgetter
from typing import Any, SupportsIndex

# A source's path, then the keys that lead to a value inside it. A dict's key itself ends in KEY.
Label = tuple[Any, ...]
Span = tuple[int, int, Label]

KEY = None
UNTRACED: Label = ("untraced",)  # Made from the request, in a way that we cannot follow.
LITERAL: Label = ("literal",)  # A boolean or null. Python cannot subclass them, so their source is unknown.
_START, _END = itemgetter(0), itemgetter(1)


class Traced(str):
    __slots__ = ("_origin",)
    _origin: Label | list[Span]  # A label if all of it has the one source, as most have.

    def __str__(self) -> str:
        return self

    def __add__(self, other: Any) -> str:
        # Markup escapes what it is added to, so it gets the last word, as it does beside a plain str.
        if type(other) is str:
            return with_spans(str.__add__(self, other), spans_of(self))
        return concat((self, other)) if type(other) is Traced else NotImplemented

    def __radd__(self, other: Any) -> str:
        return concat((other, self)) if isinstance(other, str) else NotImplemented

    def __getitem__(self, key: SupportsIndex | slice) -> str:
        text = str.__getitem__(self, key)
        picked = range(len(self))[key]
        if isinstance(picked, int):
            picked = range(picked, picked + 1)
        if picked.step != 1 or (text and type(self._origin) is tuple):
            return derived(text, self)
        low, high = picked.start, picked.start + len(picked)
        spans = spans_of(self)  # In order. Splitting takes many slices, so none may read them all.
        near = spans[bisect_left(spans, low, key=_END) : bisect_right(spans, high, key=_START)]
        return with_spans(
            text,
            [
                (max(start, low) - low, min(end, high) - low, label)
                for start, end, label in near
                if (start < high and end > low) or low <= start == end <= high
            ],
        )

    def __iter__(self) -> Iterator[str]:
        return (self[index] for index in range(len(self)))

    def lstrip(self, chars: str | None = None, /) -> str:
        return self._between(len(self) - len(super().lstrip(chars)), len(self))

    def rstrip(self, chars: str | None = None, /) -> str:
        return self._between(0, len(super().rstrip(chars)))

    def strip(self, chars: str | None = None, /) -> str:
        if len(text := str.strip(self, chars)) == len(self):
            return self
        return derived(text, self) if text and type(self._origin) is tuple else self.lstrip(chars).rstrip(chars)

    def removeprefix(self, prefix: str, /) -> str:
        return self._between(len(self) - len(super().removeprefix(prefix)), len(self))

    def removesuffix(self, suffix: str, /) -> str:
        return self._between(0, len(super().removesuffix(suffix)))

    def split(self, sep: str | None = None, maxsplit: SupportsIndex = -1) -> list[str]:
        return self._locate(super().split(sep, maxsplit), len(sep or ""))

    def rsplit(self, sep: str | None = None, maxsplit: SupportsIndex = -1) -> list[str]:
        return self._locate(super().rsplit(sep, maxsplit), len(sep or ""))

    def splitlines(self, keepends: bool = False) -> list[str]:
        return self._locate(super().splitlines(keepends))

    def partition(self, sep: str, /) -> Any:
        return tuple(self._locate(super().partition(sep)))

    def rpartition(self, sep: str, /) -> Any:
        return tuple(self._locate(super().rpartition(sep)))

    def replace(self, old: str, new: str, count: SupportsIndex = -1, /) -> str:
        if spans_of(new):
            return joined(new, self.split(old, count)) if old else untraced(super().replace(old, new, count))
        return rewritten(self, lambda text: text.replace(old, new, count))

    def _between(self, start: int, end: int) -> str:
        return self if end - start == len(self) else self[start:end]

    def _locate(self, pieces: Iterable[str], gap: int = 0) -> list[str]:
        """Slices for `pieces`, which stand in this string in order, `gap` or more apart."""
        found, position = [], 0
        for piece in pieces:
            start = self.find(piece, position)
            found.append(self._between(start, start + len(piece)))
            position = start + len(piece) + gap
        return found


def _rewriting(name: str) -> Callable[..., str]:
    return lambda self, *args, **kwargs: rewritten(self, lambda text: getattr(text, name)(*args, **kwargs))


for _name in (
    *("capitalize", "casefold", "center", "expandtabs", "ljust", "lower", "rjust", "swapcase", "title"),
    *("translate", "upper", "zfill", "__mul__", "__rmul__"),
):
    setattr(Traced, _name, _rewriting(_name))


class _Labelled:
    """A value other than a string, whose printed form belongs to its source."""

    __slots__ = ()
    _label: Label

    def __str__(self) -> str:
        return labelled(repr(self), self._label)


class TracedInt(_Labelled, int): ...


class TracedFloat(_Labelled, float): ...


class TracedList(_Labelled, list[Any]):
    __slots__ = ("_label",)


class TracedDict(_Labelled, dict[Any, Any]):
    __slots__ = ("_label",)


def trace(value: Any, label: Label) -> Any:
    """A copy of a JSON value in which every part knows its place."""
    copy: _Labelled
    if isinstance(value, str):
        text = Traced(value)
        text._origin = label
        return text
    if isinstance(value, dict):
        copy = fields = TracedDict()
        for key, item in value.items():
            name = Traced(key)
            name._origin = label + (key, KEY)  # noqa: RUF005 (quicker than unpacking)
            fields[name] = trace(item, name._origin[:-1])
    elif isinstance(value, list):
        copy = TracedList([trace(item, (*label, index)) for index, item in enumerate(value)])
    elif type(value) in (int, float):
        copy = TracedInt(value) if type(value) is int else TracedFloat(value)
    else:
        return value
    copy._label = label
    return copy


def with_spans(text: str, spans: list[Span]) -> str:
    if not spans:
        return text
    traced = Traced(text)
    traced._origin = spans
    return traced


def plain(text: str) -> str:
    return str.__str__(text)


def labelled(text: str, label: Label) -> str:
    traced = Traced(text)
    traced._origin = label
    return traced


def untraced(text: str) -> str:
    return labelled(text, UNTRACED)


def spans_of(value: Any) -> list[Span]:
    origin: Any = getattr(value, "_origin", [])
    return [(0, len(value), origin)] if type(origin) is tuple else origin


def label_of(value: Any) -> Label | None:
    """The label of a value that is wholly from one source."""
    if (origin := getattr(value, "_origin", None)) is None:
        return value._label if isinstance(value, _Labelled) else None
    if type(origin) is tuple:
        return origin
    return origin[0][2] if len(origin) == 1 and origin[0][:2] == (0, len(value)) else None


def concat(pieces: Iterable[str]) -> str:
    """`"".join`, keeping the traces."""
    pieces = list(pieces)
    if len(pieces) == 1 and type(pieces[0]) is Traced:
        return pieces[0]
    spans: list[Span] = []
    offset = 0
    for piece in pieces:
        if type(piece) is not str:
            origin: Any = getattr(piece, "_origin", [])
            if type(origin) is tuple:
                spans.append((offset, offset + len(piece), origin))
            elif not offset:  # A template that grows one string adds to its end, again and again.
                spans += origin
            else:
                for start, end, label in origin:
                    spans.append((start + offset, end + offset, label))
        offset += len(piece)
    return with_spans("".join(pieces), spans)


def joined(separator: str, pieces: Iterable[str]) -> str:
    """`separator.join`, keeping the traces."""
    pieces = list(pieces)
    return pieces[0] if len(pieces) == 1 else concat([text for piece in pieces for text in (separator, piece)][1:])


def derived(text: str, origin: Any) -> str:
    """Credit `text`, made from `origin` and nothing else, to the source of `origin`."""
    if label := label_of(origin):
        return labelled(text, label)
    if origin is None or isinstance(origin, bool):
        return labelled(text, LITERAL)
    return untraced(text) if spans_of(origin) else text


def rewritten(text: str, change: Callable[[str], str]) -> str:
    """Apply a change such as escaping to each source's stretch, if that gives the same as changing the whole."""
    whole = change(plain(text))
    if label_of(text) or not spans_of(text):
        return derived(whole, text)
    pieces, position = [], 0
    for start, end, label in spans_of(text):
        pieces += [change(_cut(text, position, start)), labelled(change(_cut(text, start, end)), label)]
        position = end
    result = concat([*pieces, change(_cut(text, position, len(text)))])
    if result == whole:
        return result
    return with_spans(whole, spans_of(text)) if whole.lower() == plain(text).lower() else untraced(whole)


def _cut(text: str, start: int, end: int) -> str:
    return str.__getitem__(text, slice(start, end))


def filled(build: Callable[..., str], *values: Any) -> str:
    """Call something like `str.format`, which sets its arguments into text, and keep their traces."""
    whole = build(*values)
    held: list[Any] = []

    def stand_in(value: Any) -> Any:
        if label_of(value) or spans_of(value):
            held.append(value)
            return f"\0{len(held) - 1}\0"
        if type(value) in (tuple, list):
            return type(value)(map(stand_in, value))
        return {key: stand_in(item) for key, item in value.items()} if type(value) is dict else value

    stand_ins = [stand_in(value) for value in values]
    if not held:
        return whole
    try:
        pieces = re.split("\0([0-9]+)\0", build(*stand_ins))
        result = concat(str(held[int(piece)]) if index % 2 else piece for index, piece in enumerate(pieces))
    except (TypeError, ValueError, LookupError):
        return untraced(whole)
    return result if result == whole else untraced(whole)

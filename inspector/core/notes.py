"""What a user should know beside the total."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, Self

from inspector.core.display import several, some

NoteKind = Literal["dropped", "uncounted", "omitted", "moved", "control", "untraced", "model", "reading"]


class Note(str):
    """A sentence for people, which also carries its `kind` and `path` for programs."""

    kind: NoteKind
    path: str | None
    gist: str  # What like notes share.
    tokens: int | None  # Of the text that was not counted.
    text: str  # That text, until a vocabulary has measured it.

    def __new__(cls, kind: NoteKind, path: str | None, gist: str, tokens: int | None = None, text: str = "") -> Self:
        message = _with_size(gist, tokens)
        note = super().__new__(cls, f"{path}: {message}" if path else message)
        note.kind, note.path, note.gist, note.tokens, note.text = kind, path, gist, tokens, text
        return note

    @property
    def message(self) -> str:
        return _with_size(self.gist, self.tokens)

    def __reduce__(self) -> tuple[type[Self], tuple[Any, ...]]:
        return type(self), (self.kind, self.path, self.gist, self.tokens, self.text)


def _with_size(gist: str, tokens: int | None) -> str:
    return f"{gist} ({several(tokens, 'token')} of text)" if tokens else gist


class LikeNotes(NamedTuple):
    kind: NoteKind
    paths: list[str]
    message: str

    def __str__(self) -> str:
        return f"{some(self.paths)}: {self.message}" if self.paths else self.message


def grouped(notes: Iterable[Note]) -> list[LikeNotes]:
    """Notes that say the same of many places become one, with their number."""
    groups: defaultdict[tuple[NoteKind, str], list[Note]] = defaultdict(list)
    for note in notes:
        groups[note.kind, note.gist].append(note)
    return [
        LikeNotes(kind, [note.path for note in alike if note.path], _summary(gist, alike))
        for (kind, gist), alike in groups.items()
    ]


def _summary(gist: str, alike: list[Note]) -> str:
    if len(alike) == 1:
        return alike[0].message
    tokens = sum(note.tokens or 0 for note in alike)
    size = f", {several(tokens, 'token')} of text in all" if tokens else ""
    return f"{gist} ({len(alike):,} times{size})"

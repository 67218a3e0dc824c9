"""What a user should know beside the total."""

from typing import Literal, Self

NoteKind = Literal["dropped", "uncounted", "moved", "control", "untraced", "model"]


class Note(str):
    """A sentence for people, which also carries its `kind` and `path` for programs."""

    kind: NoteKind
    path: str | None
    message: str

    def __new__(cls, kind: NoteKind, path: str | None, message: str) -> Self:
        note = super().__new__(cls, f"{path}: {message}" if path else message)
        note.kind, note.path, note.message = kind, path, message
        return note

    def __reduce__(self) -> tuple[type[Self], tuple[NoteKind, str | None, str]]:
        return type(self), (self.kind, self.path, self.message)

"""A PowerShell command's words. A hashtable becomes JSON, as `ConvertTo-Json` would make it."""

import json
import re
from collections import deque
from collections.abc import Iterator
from typing import Any

from inspector.core.errors import InputError
from inspector.core.limits import MAX_NESTING
from inspector.request.wrappings.shells import POWERSHELL, Variables, pieces, powershell_string

_WORDS = {"$true": True, "$false": False, "$null": None}
_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,17})(?:\.\d+)?")
_CLOSERS = {"@{": "}", "@(": ")"}


def words(text: str) -> Iterator[str]:
    return _Reader(text).words()


class _Reader:
    def __init__(self, text: str) -> None:
        self.pieces = deque(piece for piece in pieces(POWERSHELL, text) if piece[0] not in ("gap", "comment"))
        self.variables: Variables = {}
        self.tables: dict[str, Any] = {}  # Variables that hold a hashtable or an array.

    def words(self) -> Iterator[str]:
        while self.pieces:
            kind, piece = self.pieces[0]
            if kind == "mark" and piece not in _CLOSERS:
                self.pieces.popleft()
            elif kind == "bare" and piece.startswith("$") and self.is_next("=", 1):
                self.pieces.popleft()
                self.pieces.popleft()
                self.assign(piece[1:], self.value())
            else:
                value = self.value()
                yield value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)

    def assign(self, name: str, value: Any) -> None:
        (self.variables if isinstance(value, str) else self.tables)[name] = value

    def is_next(self, mark: str, ahead: int = 0) -> bool:
        return len(self.pieces) > ahead and self.pieces[ahead] == ("mark", mark)

    def value(self, depth: int = 0) -> Any:
        if not self.pieces or depth > MAX_NESTING:
            raise InputError("The PowerShell command has a hashtable or an array that is not closed")
        kind, piece = self.pieces.popleft()
        if kind == "mark":
            return self.collection(piece, depth) if piece in _CLOSERS else self.value(depth + 1)
        if kind == "bare":
            if piece.lower() == "[ordered]":
                return self.value(depth + 1)
            if piece.lower() in _WORDS:
                return _WORDS[piece.lower()]
            if _NUMBER.fullmatch(piece):
                return json.loads(piece)
            if piece.startswith("$") and piece[1:] in self.tables:
                return self.tables.pop(piece[1:])
        return powershell_string(kind, piece, self.variables)

    def collection(self, opener: str, depth: int) -> Any:
        items = []
        while not self.is_next(_CLOSERS[opener]):
            if self.is_next(";") or self.is_next(",") or self.is_next("="):
                self.pieces.popleft()
            else:
                items.append(self.value(depth + 1))
        self.pieces.popleft()
        if opener == "@(":
            return items
        if len(items) % 2:
            raise InputError("The PowerShell command has a hashtable with a value that is no literal")
        return dict(zip(map(str, items[::2]), items[1::2], strict=True))

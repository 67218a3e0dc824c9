"""Which call each call continues, and where it differs from that one."""

from collections.abc import Iterator
from typing import NamedTuple

from inspector.analysis.logs.ledger import Ledger
from inspector.analysis.logs.measuring import Call
from inspector.analysis.logs.pieces import Piece

_SETTING = ("system", "tool_definition")
_REPLY = ("assistant", "tool_call")
_CANDIDATES = 8  # Of the threads that end alike, as many do with "continue".


class Break(NamedTuple):
    path: str
    old_path: str | None  # Of the piece that stood there.
    change: str  # changed, removed, reordered or shortened


class Link(NamedTuple):
    thread: int  # From 1.
    previous: int | None = None
    broken: Break | None = None


def links_of(ledger: Ledger) -> Iterator[Link]:
    threads: list[int] = []
    last_of: dict[str, int] = {}  # By a transcript's own name for the thread.
    open_ends = _OpenEnds(ledger)
    started = 0
    for index, call in ledger.numbered():
        previous = None
        if call.thread:
            previous, last_of[call.thread] = last_of.get(call.thread), index
        elif not call.is_training:
            previous = open_ends.continued_by(index)
        if previous is None:
            threads.append(started := started + 1)
            yield Link(started)
        else:
            threads.append(threads[previous])
            yield Link(threads[-1], previous, _break(ledger, ledger.calls[previous], call))


class _OpenEnds:
    """The last call of each thread, by its last piece and by the assistant's, in case the last is changed."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self.by_digest: dict[bytes, tuple[int, ...]] = {}
        self.continued: set[int] = set()

    def continued_by(self, index: int) -> int | None:
        turns = self.turns(index)
        previous = next(self.candidates(turns), None)
        if previous is not None:
            self.continued.add(previous)
        reply = next((piece for piece in reversed(turns) if piece.kind in _REPLY), None)
        for piece in filter(None, (*turns[-1:], reply)):
            self.by_digest[piece.digest] = (index, *self.by_digest.get(piece.digest, ())[: _CANDIDATES - 1])
        return previous

    def turns(self, index: int) -> list[Piece]:
        return [piece for piece in self.ledger.pieces(self.ledger.calls[index]) if piece.kind not in _SETTING]

    def candidates(self, turns: list[Piece]) -> Iterator[int]:
        """Likeliest first. A call that holds no reply continues nothing."""
        if not any(piece.kind in _REPLY for piece in turns):
            return
        digests = [piece.digest for piece in turns]
        earlier, tried = set(digests[:-1]), set[int]()
        for digest in reversed(digests):
            if digest not in self.by_digest:
                continue
            waiting = [other for other in self.by_digest[digest] if other not in self.continued and other not in tried]
            tried.update(waiting)
            scores = [(_likeness(self.turns(other), digests, earlier), other) for other in waiting]
            yield from (other for score, other in sorted(scores, reverse=True) if score >= 0.5)


def _likeness(old: list[Piece], new: list[bytes], earlier: set[bytes]) -> float:
    """The share of `old` that `new` has, if `new` goes on from it, or tries it again. `earlier` is all but its last."""
    before = [piece.digest for piece in old]
    if not (len(new) > len(before) or before[-1] in earlier or new == before):
        return 0
    return sum(digest in earlier or digest == new[-1] for digest in before) / len(before)


def _break(ledger: Ledger, previous: Call, call: Call) -> Break | None:
    if previous.run is None or call.run is None or (previous.run == call.run and previous.pieces <= call.pieces):
        return None
    old, new = ledger.pieces(previous), ledger.pieces(call)
    pairs = enumerate(zip(old, new, strict=False))
    index = next((index for index, (a, b) in pairs if (a.digest, a.kind) != (b.digest, b.kind)), None)
    if index is None:
        return Break(old[len(new)].path, old[len(new)].path, "shortened") if len(new) < len(old) else None
    was, now = old[index], new[index]
    if was.kind == now.kind == "tool_definition" and _tools(old) == _tools(new):
        return Break(now.path, was.path, "reordered")
    if was.kind in _SETTING and now.kind != was.kind and now.kind != "tool_definition":  # It was taken out.
        return Break(was.path, was.path, "removed")
    is_shortened = len(new) < len(old) and was.kind not in _SETTING
    return Break(now.path, was.path, "shortened" if is_shortened else "changed")


def _tools(pieces: list[Piece]) -> list[bytes]:
    return sorted(piece.digest for piece in pieces if piece.kind == "tool_definition")

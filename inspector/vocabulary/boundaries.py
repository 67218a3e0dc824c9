"""Where each token starts and ends in the user's own text. `tokenizers` 1.x gives ids only."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import regex

from inspector.vocabulary.normalising import Offsets, normalise_in_place
from inspector.vocabulary.vocabulary import Ids, Vocabulary

_SPACE = re.compile(rb"(?:\s|\xc2[\x85\xa0]|\xe2\x80[\x80-\x8a\xa8\xa9\xaf]|\xe2\x81\x9f|\xe3\x80\x80|\xe2\x96\x81)*")
_MAX_SKIP = 1024  # Bytes of text with no token that are searched past. It keeps the walk linear.
_PUNCTUATION = r"\p{P}!-/:-@\[-`{-~"
_WORD = regex.compile(rf"[^\s{_PUNCTUATION}]+|.", regex.DOTALL)


class Boundaries(NamedTuple):
    """Offsets into the text's UTF-8. Tokens are in order and never overlap. A gap is text that got no token."""

    starts: Offsets
    ends: Offsets
    verbatim: bool  # The tokens spell the text exactly.


def find_boundaries(vocabulary: Vocabulary, text: str, data: bytes, ids: Ids) -> Boundaries:
    normal = normalise_in_place(vocabulary.engine, text, data)
    lengths = vocabulary.lengths(ids)
    ends = lengths.cumsum(dtype=np.int64)
    engine = vocabulary.engine
    spelled = (
        engine.byte_level and not engine.piece_normalizer and (int(ends[-1]) if len(ids) else 0) == len(normal.data)
    )
    starts, ends = (ends - lengths, ends) if spelled else _Walk(vocabulary, normal.data).follow(ids.tolist())
    if normal.origins is None:
        return Boundaries(starts, ends, spelled)
    # A character that several tokens share goes to the first of them.
    first = normal.origins.starts(starts)
    last = np.maximum.accumulate(np.where(ends > starts, normal.origins.ends(ends), first))
    return Boundaries(np.maximum(first, np.append(0, last[:-1]))[: len(ids)], last, False)


class _Walk:
    """Follows tokens through normalised text that they do not spell exactly."""

    def __init__(self, vocabulary: Vocabulary, text: bytes) -> None:
        self.vocabulary = vocabulary
        self.text = text
        self.spell = lru_cache(maxsize=None)(self._spelling)

    def follow(self, ids: list[int]) -> tuple[Offsets, Offsets]:
        text, unknown = self.text, self.vocabulary.engine.unknown
        starts, ends = [], []
        end = 0
        for index, spelling in enumerate(map(self.spell, ids)):
            if text.startswith(spelling, end):
                start, end = end, end + len(spelling)
            elif ids[index] == unknown:
                start, end = self._unknown(end, ids[index + 1] if index + 1 < len(ids) else None)
            else:
                start, end = self._displaced(spelling, end)
            starts.append(start)
            ends.append(end)
        return np.array(starts, np.int64), np.array(ends, np.int64)

    def _spelling(self, id: int) -> bytes:
        spelling = self.vocabulary.spelling(id)
        if id in self.vocabulary.added:  # The engine matched it first, but our copy of the text is normalised whole.
            return normalise_in_place(self.vocabulary.engine, spelling.decode(), spelling).data
        return spelling

    def _after_space(self, position: int) -> int:
        return match.end() if (match := _SPACE.match(self.text, position)) else position

    def _displaced(self, spelling: bytes, position: int) -> tuple[int, int]:
        """A token after text that got no token, or with a leading space that the text lacks."""
        if missing := self.vocabulary.missing_bytes:
            holes = b"[%s]*+" % re.escape(missing)  # Dropped bytes can stand inside a token too.
            pattern = b"%s(%s)" % (holes, holes.join(re.escape(bytes([byte])) for byte in spelling))
            if match := re.compile(pattern).match(self.text, position):
                return match.span(1)
        start, word = self._after_space(position), spelling.lstrip(b" ")
        if self.text.startswith(word, start):
            return (start if word == spelling else position), start + len(word)
        found = self.text.find(word, start, start + len(word) + _MAX_SKIP)
        return (found, found + len(word)) if found >= 0 else (position, position)

    def _unknown(self, position: int, following: int | None) -> tuple[int, int]:
        """WordPiece gives up on a whole word. The others give up on characters, until one that they know."""
        text, start = self.text, self._after_space(position)
        if self.vocabulary.engine.algorithm in ("WordPiece", "WordLevel"):
            return start, self._word_end(start)
        end = min(start + 1, len(text))
        while end < len(text) and text[end] & 0xC0 == 0x80:
            end += 1
        if following == self.vocabulary.engine.unknown:
            return start, end
        stop = re.escape(self.spell(following)) + rb"|\s|\Z" if following is not None else rb"\s|\Z"
        return start, match.start() if (match := re.compile(stop).search(text, end)) else end

    def _word_end(self, start: int) -> int:
        size = 256
        while True:
            window = self.text[start : start + size].decode(errors="ignore")
            word = match[0] if (match := _WORD.match(window)) else ""
            if len(word) < len(window) or start + size >= len(self.text):
                return start + len(word.encode())
            size *= 4

"""Kimi's vocabulary, with its control tokens, and its input cut where Moonshot's tokenizer cuts it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from inspector.vocabulary.ranked import RankedVocabulary
from inspector.vocabulary.vocabulary import Ids

CONTROL_TOKENS = 256
# Moonshot's tokenizer cuts its input at these lengths, and a cut can change the ids.
MAX_CHUNK, MAX_RUN = 400_000, 25_000
_UNIFORM = re.compile(r"\s++|\S++")


class KimiVocabulary(RankedVocabulary):
    def _added_tokens(self, config: dict[str, Any]) -> dict[int, str]:
        if "added_tokens_decoder" not in config:
            raise ValueError("tiktoken.model needs a tokenizer_config.json that names its control tokens")
        names, first = config["added_tokens_decoder"], self.engine.compiled.get_vocab_size()
        return {
            id: names[str(id)]["content"] if str(id) in names else f"<|reserved_token_{id}|>"
            for id in range(first, first + CONTROL_TOKENS)
        }

    def chunks(self, text: str) -> Iterable[str]:
        return _chunks(text)

    def encode_pieces(self, pieces: Sequence[str]) -> Ids:
        if max(map(len, pieces), default=0) > MAX_RUN:
            pieces = [chunk for piece in pieces for chunk in (_chunks(piece) if len(piece) > MAX_RUN else [piece])]
        return super().encode_pieces(pieces)


def _chunks(text: str) -> Iterator[str]:
    for offset in range(0, len(text), MAX_CHUNK):
        chunk, start = text[offset : offset + MAX_CHUNK], 0
        for run in re.finditer(r"\s+|\S+", chunk) if _may_have_long_run(chunk) else ():
            for cut in range(run.start() + MAX_RUN, run.end(), MAX_RUN):
                yield chunk[start:cut]
                start = cut
        yield chunk[start:]


def _may_have_long_run(text: str) -> bool:
    """A run that is too long covers one of these blocks whole."""
    block = MAX_RUN // 2
    return any(_UNIFORM.fullmatch(text, start, start + block) for start in range(0, len(text) - block + 1, block))

"""A `tiktoken` file of ranks as a BPE tokenizer, so that it runs on the same engine as every other vocabulary."""

import base64
import hashlib
from contextlib import suppress
from pathlib import Path

from tokenizers import Regex, Tokenizer, decoders, models, pre_tokenizers

from inspector.core import settings
from inspector.core.storage import write_whole

# Byte-level vocabularies write each byte as a printable character: itself if it is one, else the next from U+0100.
_PRINTABLE = [*range(33, 127), *range(161, 173), *range(174, 256)]
BYTE_CHARACTERS = {byte: byte for byte in _PRINTABLE} | {
    byte: 256 + index for index, byte in enumerate(byte for byte in range(256) if byte not in _PRINTABLE)
}


def converted(path: Path, digest: str, pattern: str) -> Tokenizer:
    """Converting takes seconds, so the result is cached, behind a line with its checksum."""
    cache = settings.cache_folder() / f"{digest}.tokenizer"
    with suppress(OSError, ValueError):
        checksum, _, stored = cache.read_bytes().partition(b"\n")
        if checksum == _checksum(stored):
            return Tokenizer.from_str(stored.decode())
    tokenizer = _convert(path, pattern)
    stored = tokenizer.to_str().encode()
    write_whole(cache, _checksum(stored) + b"\n" + stored)  # A read-only cache costs only time.
    return tokenizer


def _checksum(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest().encode()


def _convert(path: Path, pattern: str) -> Tokenizer:
    ranks = {}
    for line in filter(None, path.read_bytes().splitlines()):
        token, rank = line.split()
        ranks[base64.b64decode(token, validate=True).decode("latin-1").translate(BYTE_CHARACTERS)] = int(rank)
    if sorted(ranks.values()) != [*range(max(256, len(ranks)))]:
        raise ValueError("its ranks are incomplete")
    merges = [pair for token in sorted(ranks, key=ranks.__getitem__) if (pair := _last_merge(token, ranks))]
    tokenizer = Tokenizer(models.BPE(ranks, merges, ignore_merges=True, byte_level=True))
    tokenizer.pre_tokenizer = pre_tokenizers.Split(Regex(pattern))
    tokenizer.decoder = decoders.ByteLevel()
    return tokenizer


def _last_merge(token: str, ranks: dict[str, int]) -> tuple[str, str] | None:
    """tiktoken ranks tokens, not pairs. But a token always forms from one pair: the last when it is encoded alone."""
    parts, never = [*token], len(ranks)
    while len(parts) > 2:
        scores = [ranks.get(parts[index] + parts[index + 1], never) for index in range(len(parts) - 1)]
        if (best := min(scores)) == never:
            return None
        index = scores.index(best)
        parts[index : index + 2] = [parts[index] + parts[index + 1]]
    return (parts[0], parts[1]) if len(parts) == 2 else None

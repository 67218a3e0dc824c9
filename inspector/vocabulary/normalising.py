"""What a tokenizer's normaliser makes of a text, and where each byte of that came from.

`tokenizers` 1.x runs a normaliser only inside an encode, so we encode with a vocabulary of bare bytes.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import regex
from numpy.typing import NDArray
from tokenizers import CompiledTokenizer, Tokenizer, models, normalizers

from inspector.vocabulary.engine import Engine
from inspector.vocabulary.vocabulary import ids_of

Offsets = NDArray[np.int64]

# Each cuts a text into units that can be normalised alone: plain ASCII, which no normaliser resizes, and characters.
# The second keeps a character with whatever may combine with it, for normalisers that compose.
_UNITS = (regex.compile(r"[ -~]+|.", regex.DOTALL), regex.compile(r"[ -~]+(?![^\0-\x7f])|\X"))


# Long texts go in blocks, each cut before a character that combines with nothing before it. Most come out unchanged.
_BLOCK = regex.compile(r".{1,16384}+[^ -~\p{Han}]*+", regex.DOTALL)


class Origins:
    """Where normalised bytes came from. A unit that keeps its shape maps byte to byte. Any other maps as a whole."""

    def __init__(self, units: Offsets) -> None:
        old, new, keeps_shape = np.vstack([units, [0, 1, 0]]).T  # One more stands for the end of the text.
        self._keeps_shape = keeps_shape.astype(np.bool_)
        self._old_cuts, self._new_cuts = np.append(0, np.cumsum(old)), np.append(0, np.cumsum(new))

    def starts(self, offsets: Offsets) -> Offsets:
        """Where the origin of the byte at each offset starts."""
        return self._mapped(offsets, 0)

    def ends(self, offsets: Offsets) -> Offsets:
        """Where the origin of the byte before each offset ends."""
        return self._mapped(offsets, 1)

    def _mapped(self, offsets: Offsets, side: int) -> Offsets:
        unit = np.searchsorted(self._new_cuts, offsets - side, "right") - 1
        exact = offsets + (self._old_cuts - self._new_cuts)[unit]
        return np.where(self._keeps_shape[unit], exact, self._old_cuts[unit + side])


class Normalised(NamedTuple):
    data: bytes
    origins: Origins | None = None  # None when the text is unchanged.


def normalise(engine: Engine, text: str) -> str:
    return _run(_byte_encoder(engine.normalizer), text).decode()


def normalise_in_place(engine: Engine, text: str, data: bytes) -> Normalised:
    """Normalise `text`, whose UTF-8 is `data`, leaving out the steps that only add or remove whitespace."""
    encoder = _local_encoder(engine)
    if encoder is None or (isinstance(engine.normalizer, normalizers.NFC) and _is_composed(encoder, data)):
        return Normalised(data)
    blocks = [_normalise_block(encoder, block[0]) for block in _BLOCK.finditer(text)]
    if (normal := b"".join(form for form, _ in blocks)) == data:
        return Normalised(data)
    return Normalised(normal, Origins(np.vstack([units for _, units in blocks])))


def _is_composed(encoder: CompiledTokenizer, data: bytes) -> bool:
    """NFC changes only what is not ASCII, together with the character before it. So the rest need not be tried."""
    if data.isascii():
        return True
    codes = np.frombuffer(data, np.uint8)
    may_change = codes >= 0x80
    may_change[:-1] |= codes[1:] >= 0x80
    blocks = _BLOCK.findall(codes[may_change].tobytes().decode())
    return all(_run(encoder, block) == block.encode() for block in blocks)


def _normalise_block(encoder: CompiledTokenizer, text: str) -> tuple[bytes, Offsets]:
    """Its normal form, and a row for each unit: the old length, the new one, and whether it keeps its shape."""
    if (whole := _run(encoder, text)) == text.encode():
        return whole, np.array([[len(whole), len(whole), True]], np.int64)
    for pattern in _UNITS:
        units = pattern.findall(text)
        distinct = [*set(units)]
        encodings = encoder.encode_batch(distinct, add_special_tokens=False)
        forms = {unit: bytes(encoding.ids) for unit, encoding in zip(distinct, encodings, strict=True)}
        if (normal := b"".join(map(forms.__getitem__, units))) == whole:
            break
    numbers = {unit: number for number, unit in enumerate(forms)}
    facts = [(len(raw := unit.encode()), len(form), form.lower() == raw.lower()) for unit, form in forms.items()]
    return normal, np.array(facts, np.int64)[np.fromiter(map(numbers.__getitem__, units), np.int64)]


def _run(encoder: CompiledTokenizer, text: str) -> bytes:
    return ids_of(encoder.encode(text, add_special_tokens=False)).astype(np.uint8).tobytes()


def _byte_encoder(normalizer: normalizers.Normalizer | None) -> CompiledTokenizer:
    tokenizer = Tokenizer(models.BPE({f"<0x{byte:02X}>": byte for byte in range(256)}, [], byte_fallback=True))
    tokenizer.normalizer = normalizer
    return tokenizer.compile()


_local_encoders: WeakKeyDictionary[Engine, CompiledTokenizer | None] = WeakKeyDictionary()  # An engine can be evicted.


def _local_encoder(engine: Engine) -> CompiledTokenizer | None:
    if engine not in _local_encoders:
        steps = [step for step in _steps(engine.normalizer) if not _only_moves_spaces(step)]
        _local_encoders[engine] = _byte_encoder(normalizers.Sequence(steps)) if steps else None
    return _local_encoders[engine]


def _steps(normalizer: Any) -> Iterator[normalizers.Normalizer]:
    if isinstance(normalizer, normalizers.Sequence):
        for index in range(len(normalizer)):
            yield from _steps(normalizer[index])
    elif normalizer is not None:
        yield normalizer


def _only_moves_spaces(step: normalizers.Normalizer) -> bool:
    if isinstance(step, normalizers.Replace):
        return step.content in (" ", "▁") and (not isinstance(step.pattern, str) or step.pattern.isspace())
    return isinstance(step, normalizers.Prepend | normalizers.Strip)

"""Numbers as people type them. A number box would drop the comma of `0,5`, and make it 5."""

import re

from inspector.core.errors import InputError

_NUMBER = re.compile(r"\$?\s*(\d{1,7}(?:[.,]\d{0,12})?|[.,]\d{1,12})\s*%?")
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")


def decimal(text: str, most: float) -> float | None:
    """None if nothing was typed."""
    if not text.strip():
        return None
    if not (number := _NUMBER.fullmatch(text.strip())):
        raise InputError("Write a number, such as 0.5.")
    if _THOUSANDS.fullmatch(digits := number[1]):
        raise InputError(f"Write {digits.replace(',', '.')} or {digits.replace(',', '')}.")
    if (value := float(digits.replace(",", "."))) > most:
        raise InputError(f"It can be {most:,.0f} at most.")
    return value

"""The recorded bills, and how a count is scored against one."""

import hashlib
import json

from inspector import InspectorError, count
from tests.places import SHARED

BILLS = SHARED / "vectors" / "billed"


def is_held_out(row):
    """About a quarter of the recordings. No rule was fitted to them, so keep them unread."""
    return hashlib.sha256(row["cassette"].encode()).digest()[0] % 4 == 0


def recorded(name):
    return [json.loads(line) for line in (BILLS / f"{name}.jsonl").read_text("utf-8").split("\n") if line]


def total_of(row):
    try:
        return count(row["body"])
    except InspectorError:
        return None


def is_near(total, billed):
    return total is not None and abs(total - billed) <= max(3, 0.02 * billed)


def rates(totals, rows):
    """The shares of `totals` that are exact, and within 2% or 3 tokens. None stands for a count that failed."""
    pairs = [(total, row["billed"]) for total, row in zip(totals, rows, strict=True)]
    return sum(total == billed for total, billed in pairs) / len(pairs), sum(is_near(*pair) for pair in pairs) / len(
        pairs
    )

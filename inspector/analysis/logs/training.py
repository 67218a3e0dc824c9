"""The lengths of a training set's rows."""

from typing import NamedTuple

import numpy as np
import pandas as pd

PERCENTILES = (50, 90, 95, 99, 100)
_BINS = 30
_LEARNED = ["assistant", "reasoning", "tool_call"]


class Training(NamedTuple):
    rows: int
    percentiles: dict[int, int]  # Each is the length of a real row.
    histogram: list[tuple[int, int, int]]  # The shortest and longest length, and the rows between them.
    assistant_share: float | None  # Its text, reasoning and calls. None for rows of text.
    limit: int | None
    over: pd.DataFrame  # Longest first.
    lossy: pd.DataFrame


def training_of(calls: pd.DataFrame, limit: int | None) -> Training | None:
    """None if no training row was counted."""
    rows = calls[calls["training"] & calls["total"].notna()]
    if rows.empty:
        return None
    lengths = rows["total"].to_numpy(np.int64)
    low, high = int(lengths.min()), int(lengths.max())
    width = (high - low) // _BINS + 1
    bins = np.bincount((lengths - low) // width).tolist()
    in_conversations = int(lengths.sum() - rows["text"].sum())
    return Training(
        len(rows),
        {rank: int(np.percentile(lengths, rank, method="inverted_cdf")) for rank in PERCENTILES},
        [(low + index * width, low + (index + 1) * width - 1, size) for index, size in enumerate(bins)],
        int(rows[_LEARNED].to_numpy(np.int64).sum()) / in_conversations if in_conversations else None,
        limit,
        rows[lengths > (limit or high)].sort_values("total", ascending=False, kind="stable"),
        rows[rows["lost"].notna()],
    )

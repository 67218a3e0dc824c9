"""Inputs that were once read wrongly. They are model-written, and `expected.jsonl` names each right value's source."""

import json
from pathlib import Path

import pytest

from inspector import InspectorError, inspect
from tests.support import assert_adds_up, need

FAULTS = Path(__file__).with_name("faults")
ROWS = [json.loads(line) for line in (FAULTS / "expected.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["file"])
def test_fault(row):
    if isinstance(row["right"], str):
        with pytest.raises(InspectorError, match=row["right"].removeprefix("an error that names ")):
            inspect(FAULTS / row["file"], "Tiny")
        return
    need(row["model"])
    inspection = inspect(FAULTS / row["file"], row["model"])
    assert inspection.total == row["right"]
    assert_adds_up(inspection)

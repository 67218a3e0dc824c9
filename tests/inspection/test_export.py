"""An inspection as CSV."""

import csv
import io

import pytest

from inspector import inspect
from inspector.inspection.export import to_csv
from tests.samples import user


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "\r=1", " \n=1"])
def test_no_csv_cell_runs_as_a_formula(text):
    rows = [*csv.reader(io.StringIO(to_csv(inspect([user(text)], "Tiny")), newline=""))]
    assert rows[2] == ["user", "messages[0].content", str(len(text)), f"'{text}"]

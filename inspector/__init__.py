"""Exact token counts for text and chat requests, with the working shown."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from inspector.core.errors import InspectorError

if TYPE_CHECKING:
    from inspector.analysis.advice import advise
    from inspector.analysis.bills import explain_bill
    from inspector.analysis.comparison import compare
    from inspector.analysis.difference import diff
    from inspector.analysis.logs.result import report
    from inspector.analysis.trimming import trim
    from inspector.counting import count
    from inspector.inspection.result import Inspection, inspect

__version__ = "0.2.0"
__all__ = [
    "Inspection",
    "InspectorError",
    "advise",
    "compare",
    "count",
    "diff",
    "explain_bill",
    "inspect",
    "report",
    "trim",
]

_HOMES = {
    "count": "counting",
    "inspect": "inspection.result",
    "Inspection": "inspection.result",
    "advise": "analysis.advice",
    "trim": "analysis.trimming",
    "diff": "analysis.difference",
    "compare": "analysis.comparison",
    "explain_bill": "analysis.bills",
    "report": "analysis.logs.result",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `--help` and the template worker start fast."""
    if name not in _HOMES:
        raise AttributeError(f"module 'inspector' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"inspector.{_HOMES[name]}"), name)
    return globals()[name]

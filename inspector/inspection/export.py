"""An inspection as JSON or CSV."""

import csv
import io
import json
from dataclasses import asdict
from typing import Any

from inspector.inspection.inside import inside
from inspector.inspection.result import Inspection

_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_IMAGE_FIELDS = ("path", "width", "height", "columns", "rows", "tokens", "rule", "counted", "resized", "cell", "steps")


def to_json(inspection: Inspection, **more: Any) -> str:
    whole: dict[str, Any] = {
        "model": inspection.model,
        "total": inspection.total,
        "rules": inspection.rules,
        "exact": inspection.exact,
        "match_rate": inspection.match_rate,
        "read_as": inspection.read_as,
        "thinking": inspection.thinking,
        "context_window": inspection.context_window,
        "cost": inspection.cost,
        "price": asdict(inspection.price),
        "notes": [
            {name: getattr(note, name) for name in ("kind", "path", "message", "tokens")} for note in inspection.notes
        ],
        "images": [{name: getattr(image, name) for name in _IMAGE_FIELDS} for image in inspection.images],
        "segments": [segment._asdict() for segment in inspection.segments],
        "inside_tools": [piece._asdict() for piece in inside(inspection)],
        "prompt": inspection.prompt,
        "ids": inspection.id_array.tolist(),
    }
    return json.dumps(whole | more, ensure_ascii=False)


def to_csv(inspection: Inspection) -> str:
    out = io.StringIO()
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(["kind", "path", "tokens", "text"])
    writer.writerows([row.kind, row.path or "", row.tokens, inert(row.text)] for row in inspection.segments)
    return out.getvalue()


def inert(cell: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the cell as a formula."""
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_STARTS) or cell.startswith(("\t", "\r")) else cell

"""An inspection packed as bytes for the token view: a JSON header, arrays of numbers, then the prompt."""

import json
import uuid
from typing import Any, Literal, NamedTuple

import numpy as np

from inspector.core.images import CountedImage
from inspector.inspection import groups
from inspector.inspection.result import Inspection
from inspector.models.loading import load

_GROUPINGS = {"kind": groups.by_kind, "message": groups.by_message, "tool": groups.by_tool}


class Look(NamedTuple):
    height: str
    size: Literal["full", "prompt", "line"] = "full"  # With its breakdown, with only its controls, or bare.
    ids: bool = False
    spaces: bool = False


def pack(inspection: Inspection, name: str, look: Look, marks: np.ndarray | None = None, **extra: Any) -> bytes:
    ids, boundaries, vocabulary = inspection.id_array, inspection.boundaries, load(inspection.entry).vocabulary
    texts = [segment.text.encode() for segment in inspection.segments]
    used = np.flatnonzero(np.bincount(ids, minlength=1))
    header = {
        "id": uuid.uuid4().hex,
        "name": name,
        "look": look._asdict(),
        "total": inspection.total,
        "count": len(ids),
        "verbatim": boundaries.verbatim,
        "marked": marks is not None,
        "controls": used[vocabulary.is_control[used]].tolist(),
        "spellings": {} if boundaries.verbatim else {id: vocabulary.spelling(id).hex(" ") for id in used.tolist()},
        "images": {image.path: _caption(image) for image in inspection.images},
        "segments": [
            (segment.kind, segment.path, segment.tokens, segment.first_token, len(text))
            for segment, text in zip(inspection.segments, texts, strict=True)
        ],
        "groups": _groups(inspection) if look.size == "full" and inspection.conversation else None,
        **extra,
    }
    head = json.dumps(header, separators=(",", ":")).encode()
    numbers = [ids, boundaries.ends, *([] if boundaries.verbatim else [boundaries.starts])]
    arrays = [array.astype("<u4").tobytes() for array in numbers] + ([] if marks is None else [marks.tobytes()])
    return b"".join([len(head).to_bytes(4, "little"), head, *arrays, *texts])


def _caption(image: CountedImage) -> str:
    if not image.counted:
        return "not counted"
    if image.width is None:
        return f"a URL: a flat {image.tokens:,}"
    is_product = (image.columns or 0) * (image.rows or 0) == image.tokens
    product = f"{image.columns:,} × {image.rows:,} = " if is_product else ""
    return f"{product}{image.tokens:,}, for {image.width:,} × {image.height:,} px"


def _groups(inspection: Inspection) -> dict[str, list[Any]]:
    return {
        name: [(group.label, group.kind, group.tokens, group.segments) for group in grouped(inspection)]
        for name, grouped in _GROUPINGS.items()
    }

"""JSON as DeepSeek's encoder writes it."""

import json
import re
from typing import Any

from inspector.core.tracing import derived

_dumps = json.JSONEncoder(ensure_ascii=False).encode
_MAY_DIFFER = re.compile(r"e-0|[0-9]{19}")
_STRING_OR_NUMBER = re.compile(r'"(?:[^"\\]++|\\.)*+"|(-?[0-9][0-9.e+-]*)')

_NUMERIC = ("const", "default", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf")
# The keywords that a strict schema keeps for each type, in the order that they are written.
_STRICT_KEYWORDS = {
    "object": ("properties", "additionalProperties", "required", "description", "$def"),
    "array": ("items", "description"),
    "string": ("description", "pattern", "format", "enum", "const"),
    "number": ("description", *_NUMERIC),
    "integer": ("description", *_NUMERIC),
    "boolean": ("description", "const"),
}


def to_json(value: Any) -> str:
    text = _dumps(value)
    return derived(_STRING_OR_NUMBER.sub(_respell, text) if _MAY_DIFFER.search(text) else text, value)


def _respell(match: re.Match[str]) -> str:
    """The encoder is in Rust: integers have 64 bits, and exponents start below 1e-5 and have no leading zero."""
    if not (number := match[1]):
        return match[0]
    if number.lstrip("-").isdigit() and not -(2**63) <= int(number) < 2**64:
        return repr(float(number))
    if number.endswith("e-05"):
        return re.sub(r"(\d)\.?(\d*)e-05", r"0.0000\1\2", number)
    return number.replace("e-0", "e-")


def strict_schema(schema: Any) -> Any:
    """A strict tool's schema: known keywords only, every property required, and no others allowed."""
    if not isinstance(schema, dict):
        return schema
    kind = schema.get("type")
    if kind is not None:
        keywords = ("type", *_STRICT_KEYWORDS.get(str(kind), ("description",)))
    else:
        keywords = ("anyOf", "description") if "anyOf" in schema else ("$ref",)
    fields = dict(schema)
    if kind == "object":
        properties = schema["properties"] if isinstance(schema.get("properties"), dict) else {}
        fields |= {"properties": properties, "additionalProperties": False, "required": [*properties]}
    kept = {keyword: fields[keyword] for keyword in keywords if fields.get(keyword) is not None}
    for keyword, value in kept.items():
        if keyword in ("properties", "$def") and isinstance(value, dict):
            kept[keyword] = {name: strict_schema(item) for name, item in value.items()}
        elif keyword == "anyOf" and isinstance(value, list):
            kept[keyword] = [strict_schema(item) for item in value]
        elif keyword == "items":
            kept[keyword] = strict_schema(value)
    return kept

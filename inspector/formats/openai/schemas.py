"""JSON Schemas as OpenAI's prompts hold them: a tool's as TypeScript, and a response format's as JSON."""

import json
from collections.abc import Iterator
from typing import Any

from inspector.core.conversation import Json, Tool, response_schema
from inspector.core.errors import FormatError
from inspector.core.limits import MAX_NESTING
from inspector.core.tracing import concat, derived, joined

MAX_EXPANSION = 100_000  # Fields reached through `$ref`, which can double with each level of a small schema.
_NAMED_SCHEMAS = ("properties", "$defs", "definitions")
_PLAIN_TYPES = {"string": "string", "number": "number", "integer": "number", "boolean": "boolean", "null": "null"}


def compact(value: Any) -> str:
    return derived(json.dumps(value, ensure_ascii=False, separators=(",", ":")), value)


def comment(text: Any) -> str:
    lines = text.split("\n") if isinstance(text, str) else []
    return concat("// " + line.strip() + "\n" for line in lines if line.strip())


def declaration(tool: Tool) -> str:
    """type get_weather = (_: { city: string }) => any;"""
    function = tool.function
    schema = function.get("parameters") or {}
    writer = _TypeWriter(schema, tool)
    parameter = "_: " + _heading(schema) + writer.type_of(schema) if writer.resolved(schema).get("properties") else ""
    return concat([comment(function.get("description")), "type ", function["name"], " = (", parameter, ") => any;\n\n"])


def response_section(response_format: Json) -> str:
    wrapper = response_format.get("json_schema")
    description = wrapper.get("description") if isinstance(wrapper, dict) else None
    schema = response_schema(response_format)
    text = derived(compact(_without_constraints(schema)), schema)
    return concat(["# Response Formats\n\n## ", response_name(response_format), "\n\n", comment(description), text])


def response_name(response_format: Json) -> str:
    wrapper = response_format.get("json_schema")
    name = wrapper.get("name") if isinstance(wrapper, dict) else None
    return name if isinstance(name, str) else ""


def _without_constraints(schema: Any) -> Any:
    if isinstance(schema, list):
        return [_without_constraints(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    kept = {}
    for key, value in schema.items():
        if key in _NAMED_SCHEMAS and isinstance(value, dict):
            kept[key] = {name: _without_constraints(item) for name, item in value.items()}
        elif key not in ("required", "additionalProperties"):
            kept[key] = _without_constraints(value)
    return kept


def _heading(schema: Json) -> str:
    title, description = comment(schema.get("title")), comment(schema.get("description"))
    return concat([title, "//\n" if title and description else "", description])


class _TypeWriter:
    def __init__(self, root: Json, tool: Tool) -> None:
        self.root, self.tool = root, tool
        self.open: list[Any] = []  # The `$ref` of each schema that is being written, or None.
        self.expanded = 0

    def resolved(self, schema: Any) -> Json:
        """`schema`, with the fields of the one that it refers to. One that holds itself is not entered again."""
        if not isinstance(schema, dict):
            return {}
        reference = schema.get("$ref")
        if not isinstance(reference, str) or reference in self.open:
            return schema
        target: Any = self.root
        for key in reference.split("/")[1:]:
            target = target.get(key) if isinstance(target, dict) else None
        return target | schema if isinstance(target, dict) else schema

    def type_of(self, schema: Any) -> str:
        fields = self.resolved(schema)
        self.expanded += any(self.open)
        if self.expanded > MAX_EXPANSION or len(self.open) > MAX_NESTING:
            raise FormatError(f"{self.tool.path}: its `$ref`s expand to a schema that is too large to lay out")
        self.open.append(fields.get("$ref"))
        text = joined(" | ", self._alternatives(fields))
        self.open.pop()
        return text

    def _alternatives(self, schema: Json) -> list[str]:
        for key in ("anyOf", "oneOf", "allOf"):
            if isinstance(schema.get(key), list) and schema[key]:
                return [self.type_of(option) for option in schema[key]]
        if "const" in schema:
            return [compact(schema["const"])]
        if isinstance(schema.get("enum"), list) and schema["enum"]:
            return [compact(value) for value in schema["enum"]]
        kinds = schema.get("type", "object" if "properties" in schema else None)
        distinct = dict.fromkeys(map(str, kinds if isinstance(kinds, list) else [kinds]))
        return [self._of_kind(kind, schema) for kind in distinct]

    def _of_kind(self, kind: str, schema: Json) -> str:
        if kind == "array":
            return self.type_of(schema.get("items")) + "[]"
        if kind == "object":
            return self._object(schema)
        return derived(_PLAIN_TYPES.get(kind, "any"), kind)

    def _object(self, schema: Json) -> str:
        """On one line, unless a field has a comment."""
        fields = [*self._fields(schema)]
        if not fields:
            return "object"
        if not any(before or after or "\n" in field for before, field, after in fields):
            return "{ " + joined(", ", [field for _, field, _ in fields]) + " }"
        return "{\n" + concat(before + field + "," + after + "\n" for before, field, after in fields) + "}"

    def _fields(self, schema: Json) -> Iterator[tuple[str, str, str]]:
        """Each field, between the comments before and after it."""
        properties, listed = schema.get("properties"), schema.get("required")
        required = set(map(str, listed)) if isinstance(listed, list) else set()
        for name, given in properties.items() if isinstance(properties, dict) else ():
            own = self.resolved(given)
            field = name + (": " if name in required else "?: ") + self.type_of(given)
            yield _heading(own), field, _default(own)


def _default(schema: Json) -> str:
    if "default" not in schema:
        return ""
    return " // default: " + compact(schema["default"])

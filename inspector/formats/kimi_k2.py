"""Kimi K2.6's format: its Jinja template, given the tools as TypeScript declarations."""

import json
from typing import Any

from inspector.core.conversation import Conversation, Json
from inspector.core.tracing import concat, derived, joined
from inspector.formats.jinja.format import JinjaFormat

INDENT = "  "
_BOUNDS = {
    "string": ("maxLength", "minLength", "pattern"),
    "number": ("maximum", "minimum"),
    "integer": ("maximum", "minimum"),
    "array": ("maxItems", "minItems"),
}
_IN_A_UNION = {"integer": "number", "object": "{}", "array": "Array<any>"} | {
    name: name for name in ("string", "number", "boolean", "null")
}
_ENUM_VALUES: dict[str, Any] = {"string": str, "number": (int, float), "integer": int, "boolean": bool}


class KimiK2(JinjaFormat):
    def extra_variables(self, conversation: Conversation) -> Json:
        tools = [_sorted(tool.definition) for tool in conversation.tools]
        defaults = {"thinking": True, "preserve_thinking": False}
        return {**defaults, "tools": tools or None, "tools_ts_str": declarations(tools)}


def declarations(tools: list[Json]) -> str | None:
    """None if a schema has no TypeScript form. The template then writes every tool as JSON, as Moonshot's does."""
    functions = [tool["function"] for tool in tools if tool.get("type") == "function" and tool.get("function")]
    try:
        declared = joined("\n", [_Declaration(function).text() for function in functions])
    except (ValueError, TypeError, LookupError, AttributeError):
        return None
    return concat(["# Tools\n\n## functions\nnamespace functions {\n", declared, "\n}\n"]) if functions else ""


def _sorted(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _sorted(value[key]) for key in sorted(value)}
    return [_sorted(item) for item in value] if isinstance(value, list) else value


class _Declaration:
    """One function, with the interfaces that its schema refers to."""

    def __init__(self, function: Json) -> None:
        self.function = function
        self.definitions: Json = {}
        self.is_recursive = False

    def text(self) -> str:
        parameters = self.function.get("parameters") or {}
        argument = self.object_type(parameters, "")
        lines = []
        if self.is_recursive:
            argument = "parameters"
            lines.append("interface parameters " + _braces([*self.fields(parameters, INDENT).values()], ""))
        for name, schema in [*self.definitions.items()]:
            lines.append(_comment(schema.get("description"), "") + "interface " + name + " " + self.type(schema, ""))
        name, description = self.function.get("name", "function"), self.function.get("description")
        lines.append(_comment(description, "") + "type " + name + " = (_: " + argument + ") => any;")
        return joined("\n", lines)

    def type(self, schema: Any, indent: str) -> str:
        if isinstance(schema, bool) or schema == {}:
            return "null" if schema is False else "any"
        if "$ref" in schema:
            return self.reference(schema["$ref"])
        if "anyOf" in schema:
            return joined(" | ", [self.type(option, indent) for option in schema["anyOf"]])
        if "enum" in schema:
            return _enum(schema)
        kind = schema["type"]
        if isinstance(kind, list):
            return joined(" | ", [derived(_IN_A_UNION[name], name) for name in kind])
        if kind == "object":
            return self.object_type(schema, indent)
        if kind == "array":
            item, inner = schema.get("items") or {}, indent + INDENT
            if notes := _documentation(item, inner):
                return "Array<\n" + notes + inner + self.type(item, inner) + "\n" + indent + ">"
            return "Array<" + self.type(item, indent) + ">"
        return derived("number", kind) if kind == "integer" else str(kind)

    def reference(self, target: str) -> str:
        if target == "#":
            self.is_recursive = True
            return "parameters"
        name = target.split("/")[-1]
        if not target.startswith("#/$defs/") or not isinstance(self.definitions[name], dict):
            raise ValueError(target)
        return name

    def object_type(self, schema: Json, indent: str) -> str:
        self.definitions |= schema.get("$defs") or {}
        inner, others = indent + INDENT, schema.get("additionalProperties")
        rest = [] if others is None else [f"{inner}[k: string]: " + self.other_type(others, inner)]
        fields, required = self.fields(schema, inner), _required(schema)
        ordered = sorted(fields, key=lambda name: (name not in required, name))
        return _braces([fields[name] for name in ordered] + rest, indent)

    def other_type(self, schema: Any, indent: str) -> str:
        return "never" if schema is False else self.type(schema, indent)

    def fields(self, schema: Json, indent: str) -> dict[str, str]:
        fields, required = {}, _required(schema)
        for name, field in schema.get("properties", {}).items():
            text = _documentation(field, indent)
            if isinstance(field, dict) and (default := field.get("default")) is not None:
                spelled = repr(default) if isinstance(default, int | float) else json.dumps(default, ensure_ascii=False)
                text += f"{indent}// Default: " + derived(spelled, default) + "\n"
            fields[name] = text + indent + name + (": " if name in required else "?: ") + self.type(field, indent)
        return fields


def _required(schema: Json) -> set[str]:
    return set(schema.get("required", ())) if "properties" in schema else set()


def _braces(fields: list[str], indent: str) -> str:
    return "{\n" + joined(",\n", fields) + "\n" + indent + "}" if fields else "{}"


def _comment(text: str | None, indent: str) -> str:
    return concat((f"{indent}// " + line if line else "") + "\n" for line in text.split("\n")) if text else ""


def _documentation(schema: Any, indent: str) -> str:
    if isinstance(schema, bool):
        return ""
    text = _comment(schema.get("description"), indent)
    if not schema.keys() & {"$ref", "anyOf", "enum"}:
        keywords = _BOUNDS.get(str(schema.get("type")), ())
        if bounds := [f"{keyword}: " + str(schema[keyword]) for keyword in keywords if keyword in schema]:
            text += f"{indent}// " + joined(", ", bounds) + "\n"
    return text


def _enum(schema: Json) -> str:
    kind = schema.get("type")
    if isinstance(kind, list):
        if not (len(kind) == 1 or (len(kind) == 2 and "null" in kind)):
            raise ValueError(kind)
        kind = next((name for name in kind if name != "null"), "null")
    values = schema["enum"]
    if not all(value is None or isinstance(value, _ENUM_VALUES.get(str(kind), object)) for value in values):
        raise ValueError(values)
    return joined(" | ", ['"' + value + '"' if isinstance(value, str) else str(value) for value in values])

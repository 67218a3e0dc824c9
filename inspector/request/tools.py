"""Tool definitions. Lists of them travel between wire formats, so every spelling is read in one place."""

from collections.abc import Collection, Iterator
from typing import Any

from inspector.core.conversation import Json, Tool
from inspector.core.display import printable
from inspector.core.errors import TooLargeError
from inspector.core.json_values import objects, optional, required
from inspector.core.limits import MAX_QUALIFIED_NAME
from inspector.core.paths import JsonPath
from inspector.request.leftovers import Leftovers

SCHEMA_KEYS = ("input_schema", "inputSchema")
DECLARATION_KEYS = ("functionDeclarations", "function_declarations")
_PARAMETER_KEYS = ("parameters", "parametersJsonSchema", "parameters_json_schema")
_SWITCHES = ("strict", "defer_loading")
_FOR_THE_SERVER = ("type", "output_schema", "allowed_callers", "async")
_FOR_AN_MCP_CLIENT = ("title", "annotations", "icons", "execution", "_meta")
# Open formats have only functions, so a custom tool is one that takes its input as a string.
_ONE_STRING = {"type": "object", "properties": {"input": {"type": "string"}}, "required": ["input"]}


def read_tools(parent: Json, key: str, path: JsonPath, leftovers: Leftovers) -> list[Tool]:
    """The functions of the array at `parent[key]`, in the Chat Completions shape."""
    return [tool for item, place in objects(parent, key, path) for tool in _read(item, place, leftovers)]


def qualified(namespace: str | None, name: str, path: JsonPath) -> str:
    """The name of a function in a namespace, as DeepSeek's encoder writes it."""
    if not namespace:
        return name
    if len(whole := f"{namespace}__{name}") > MAX_QUALIFIED_NAME:
        raise TooLargeError(
            f"{path}: with its namespace, a name is over the limit of {MAX_QUALIFIED_NAME:,} characters"
        )
    return whole


def chosen_names(choice: Any) -> list[str]:
    """The tools that a `tool_choice` names, in any spelling."""
    if isinstance(choice, list):
        return [name for item in choice for name in chosen_names(item)]
    if not isinstance(choice, dict):
        return []
    own = [choice["name"]] if isinstance(choice.get("name"), str) else []
    for key in ("allowedFunctionNames", "allowed_function_names"):
        own += [name for name in choice.get(key) or () if isinstance(name, str)]
    return own + chosen_names([*choice.values()])


def without_tools(choice: Any, gone: Collection[str]) -> Any:
    """A `tool_choice` less the tools that are `gone`, or None if it names no others."""
    names = chosen_names(choice)
    if not any(name in gone for name in names):
        return choice
    return _less(choice, gone) if any(name not in gone for name in names) else None


def _less(choice: Any, gone: Collection[str]) -> Any:
    if isinstance(choice, dict):
        return {key: _less(item, gone) for key, item in choice.items()}
    if not isinstance(choice, list):
        return choice
    return [
        item
        for item in choice
        if not any(name in gone for name in ([item] if isinstance(item, str) else chosen_names(item)))
    ]


def places_in(tool: Json, path: JsonPath) -> tuple[JsonPath, JsonPath | None]:
    """Where a `tool` of any spelling, at `path`, has the fields of its function, and where it has its schema."""
    for key in ("function", "toolSpec", "custom"):
        if isinstance(tool.get(key), dict):
            tool, path = tool[key], path / key
    key = next((key for key in (*SCHEMA_KEYS, *_PARAMETER_KEYS) if isinstance(tool.get(key), dict)), "")
    if not key:
        return path, None
    return path, path / key / "json" if tool[key].keys() == {"json"} else path / key


def _read(tool: Json, path: JsonPath, leftovers: Leftovers) -> Iterator[Tool]:
    kind = tool.get("type")
    if tool.get("function") is not None or (kind == "function" and "name" not in tool):
        function = _checked(required(tool, "function", path, dict), path / "function")
        yield Tool(without_noise(tool) | {"function": function}, path)
    elif any(tool.get(key) is not None for key in SCHEMA_KEYS):
        yield _with_schema(tool, path, leftovers)
    elif tool.get("toolSpec") is not None:
        leftovers.besides(tool, path, "toolSpec")
        yield _with_schema(required(tool, "toolSpec", path, dict), path / "toolSpec", leftovers)._replace(path=path)
    elif tool.keys() & DECLARATION_KEYS:
        yield from _declarations(tool, path, leftovers)
    elif kind == "namespace":
        yield from _namespace(tool, path, leftovers)
    elif kind == "custom":
        yield _custom(tool, path, leftovers)
    elif "name" in tool and (kind == "function" or "parameters" in tool or path.steps[0] == "functions"):
        if tool.get("output_schema"):
            leftovers.skip(path / "output_schema", "a tool's output schema", tool["output_schema"])
        yield _wrapped({key: value for key, value in tool.items() if key not in _FOR_THE_SERVER}, path)
    elif kind is None and "name" in tool:
        leftovers.skip(path, "a tool with no schema", tool)
    elif "cachePoint" not in tool:
        leftovers.skip(path, f"the built-in tool `{printable(kind or next(iter(tool), ''))}`", tool)


def _with_schema(tool: Json, path: JsonPath, leftovers: Leftovers) -> Tool:
    """Anthropic's, MCP's and Bedrock's."""
    key = next((key for key in SCHEMA_KEYS if tool.get(key) is not None), SCHEMA_KEYS[-1])
    schema = required(tool, key, path, dict)
    if schema.keys() == {"json"}:
        schema = schema["json"]
    leftovers.besides(tool, path, "name", "description", key, *_FOR_AN_MCP_CLIENT)
    return _function(tool, schema, path)


def _declarations(tool: Json, path: JsonPath, leftovers: Leftovers) -> Iterator[Tool]:
    """Gemini's."""
    for key, value in tool.items():
        if key not in DECLARATION_KEYS:
            leftovers.skip(path / key, f"the built-in tool `{printable(key)}`", value)
            continue
        for function, place in objects(tool, key, path):
            spelling = next((name for name in _PARAMETER_KEYS if function.get(name) is not None), "parameters")
            leftovers.besides(function, place, "name", "description", spelling, "behavior")
            yield _function(function, json_schema(function.get(spelling)), place)


def json_schema(schema: Any) -> Any:
    """A Gemini schema, with its types spelled as JSON Schema spells them."""
    if isinstance(schema, list):
        return [json_schema(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    kind = {"type": schema["type"].lower()} if isinstance(schema.get("type"), str) else {}
    return {key: json_schema(item) for key, item in schema.items()} | kind


def _namespace(tool: Json, path: JsonPath, leftovers: Leftovers) -> Iterator[Tool]:
    namespace = required(tool, "name", path, str)
    if not tool.get("tools"):
        return leftovers.skip(path, "a namespace with no tools", tool)
    leftovers.besides(tool, path, "name", "tools")
    for member in read_tools(tool, "tools", path, leftovers):
        name = qualified(namespace, member.function["name"], member.path)
        yield _wrapped(member.function | {"name": name}, member.path)


def _custom(tool: Json, path: JsonPath, leftovers: Leftovers) -> Tool:
    fields, place = tool, path
    if tool.get("custom") is not None:
        leftovers.besides(tool, path, "custom")
        fields, place = required(tool, "custom", path, dict), path / "custom"
    leftovers.besides(fields, place, "name", "description")
    return _function(fields, _ONE_STRING, place)._replace(path=path)


def _function(fields: Json, schema: Any, path: JsonPath) -> Tool:
    function = {"name": fields.get("name"), "description": fields.get("description"), "parameters": schema}
    return _wrapped(function | {key: optional(fields, key, path, bool) for key in _SWITCHES}, path)


def _wrapped(function: Json, path: JsonPath) -> Tool:
    return Tool({"type": "function", "function": _checked(function, path)}, path)


def _checked(function: Json, path: JsonPath) -> Json:
    """A function's own keys, in its own order."""
    required(function, "name", path, str)
    optional(function, "description", path, str)
    optional(function, "parameters", path, dict)
    return without_noise(function)


def without_noise(fields: Json) -> Json:
    return {key: value for key, value in fields.items() if value is not None and key != "cache_control"}

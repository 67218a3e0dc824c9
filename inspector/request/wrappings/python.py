"""The literals in Python code. It is parsed, and never run."""

import ast
import textwrap
import warnings
from collections.abc import Iterator
from typing import Any

import regex

from inspector.request.wrappings.found import Expression, Unknown, UnreadableError, Variables, joined, paired

_WORDS = {"true": True, "false": False, "null": None, "NOT_GIVEN": None, "not_given": None, "omit": None}
_KEEP_THEIR_ARGUMENT = ("json.dumps", "json.loads", "list")
_PLAIN_METHODS = ("strip", "lstrip", "rstrip", "encode")
# A debug log prints objects as <…>. Strings are skipped.
_OBJECT_REPR = regex.compile(
    r"""(?:'(?:[^'\\]++|\\.)*+'?|"(?:[^"\\]++|\\.)*+"?)(*SKIP)(*FAIL)|<[\w.<> ]{1,200} at 0x\w+>"""
)


def expressions(source: str) -> list[Expression]:
    if 0 < source.count(" at 0x") < 1000:
        source = _OBJECT_REPR.sub("None", source)
    try:
        with warnings.catch_warnings(action="ignore"):  # Of escapes in the user's strings.
            tree = ast.parse(textwrap.dedent(source))
    except SyntaxError as error:
        raise UnreadableError(error.lineno or 1, error.offset or 1, error.msg) from None
    except (ValueError, RecursionError, MemoryError):
        raise UnreadableError(1, 1, "it cannot be parsed") from None
    return [*_Literals(tree).expressions()]


class _Literals:
    def __init__(self, tree: ast.Module) -> None:
        self.nodes = [*ast.walk(tree)]
        self.variables = Variables(map(_changed_name, self.nodes))

    def expressions(self) -> Iterator[Expression]:
        wanted = [node for node in self.nodes if isinstance(node, ast.Assign | ast.AnnAssign | ast.Expr | ast.Call)]
        for node in sorted(wanted, key=lambda node: (node.lineno, node.col_offset)):
            lines = range(node.lineno, (node.end_lineno or node.lineno) + 1)
            if isinstance(node, ast.Call):
                given = [self.value(argument) for argument in node.args]
                url = next((value for value in given if isinstance(value, str)), "")
                yield Expression(self.keywords(node), lines, callee=_dotted(node.func), url=url)
            elif node.value:
                value, name = self.value(node.value), _assigned_name(node)
                yield self.variables.assign(name, value, lines) if name else Expression(value, lines)

    def value(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value=str() as text):
                return paired(text)
            case ast.Constant(value=bytes() as data):
                return data.decode(errors="surrogateescape")
            case ast.Constant(value=int() | float() | None as constant):
                return constant
            case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float() as number)):
                return -number
            case ast.List(elts=items) | ast.Tuple(elts=items):
                return [self.value(item) for item in items]
            case ast.Dict(keys=keys, values=values):
                return self.fields([key and self.value(key) for key in keys], values)
            case ast.Name(id=name):
                return _WORDS[name] if name in _WORDS else self.variables.value(name, node.lineno)
            case ast.BinOp(op=ast.Add(), left=left, right=right):
                return joined([self.value(left), self.value(right)], node.lineno)
            case ast.JoinedStr(values=pieces):
                return joined(["", *map(self.value, pieces)], node.lineno)
            case ast.FormattedValue(value=inner, conversion=-1, format_spec=None):
                return self.value(inner)
            case ast.Call():
                return self.result(node)
        return Unknown(ast.unparse(node), node.lineno)

    def result(self, call: ast.Call) -> Any:
        name = _dotted(call.func)
        if name in _KEEP_THEIR_ARGUMENT and call.args:
            return self.value(call.args[0])
        if isinstance(call.func, ast.Attribute) and call.func.attr in _PLAIN_METHODS:
            subject = self.value(call.func.value)
            if call.func.attr == "encode":
                return subject
            if isinstance(subject, str) and not call.args:
                return getattr(subject, call.func.attr)()
        is_record = name == "dict" or name.rpartition(".")[2][:1].isupper()  # As an SDK's `Content(role=…)`.
        return self.keywords(call) if is_record and not call.args else Unknown(f"{name}(…)", call.lineno)

    def keywords(self, call: ast.Call) -> dict[Any, Any]:
        return self.fields([word.arg for word in call.keywords], [word.value for word in call.keywords])

    def fields(self, keys: list[Any], values: list[ast.expr]) -> dict[Any, Any]:
        fields: dict[Any, Any] = {}
        for key, value in zip(keys, map(self.value, values), strict=True):
            if key is None:  # **spread
                fields |= value if isinstance(value, dict) else {"**": value}
            elif isinstance(key, str | int):
                fields[str(key)] = value
            else:
                fields["**"] = key
        return fields


def _dotted(node: ast.expr) -> str:
    if isinstance(node, ast.Attribute):
        return f"{_dotted(node.value)}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else ""


def _assigned_name(node: ast.stmt) -> str | None:
    match node:
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return name
    return None


def _changed_name(node: ast.AST) -> str | None:
    """The variable that this node sets, or may change, as `messages.append(…)` does."""
    match node:
        case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
            return name
        case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute():
            if isinstance(node, ast.Attribute) and node.attr in _PLAIN_METHODS:
                return None
            inner = node.value
            while isinstance(inner, ast.Subscript):
                inner = inner.value
            return inner.id if isinstance(inner, ast.Name) else None
    return None

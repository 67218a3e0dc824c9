"""The literals in JavaScript or TypeScript, and so JSON with comments or trailing commas. Nothing is run."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

from inspector.core.limits import MAX_NESTING
from inspector.request.wrappings.found import Expression, Unknown, UnreadableError, Variables, joined, paired

_LANGUAGE = Language(tree_sitter_typescript.language_typescript())
_WORDS = {"true": True, "false": False, "null": None, "undefined": None}
_LETTERS = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}
_ESCAPE = re.compile(
    r"\\(?:u\{(10[0-9a-fA-F]{4}|[0-9a-fA-F]{1,5})\}|u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(.))", re.DOTALL
)
_AROUND_A_VALUE = ("parenthesized_expression", "as_expression", "satisfies_expression", "await_expression")
_MAX_DEPTH = 2 * MAX_NESTING + 20  # Each level of an object is two of the tree.
_LEAVES = ("string", "number", "comment")


def expressions(source: str, is_one_value: bool) -> list[Expression]:
    if is_one_value:  # Alone, an object would be a block.
        source = f"({source.rstrip().removesuffix(';')}\n)"
    root = Parser(_LANGUAGE).parse(source.encode(errors="surrogatepass")).root_node
    if root.has_error:
        while broken := next((child for child in root.children if child.has_error), None):
            root = broken
        raise UnreadableError(_line(root), root.start_point.column + 1, "this is no JavaScript")
    return [*_Literals(root).expressions()]


class _Literals:
    def __init__(self, root: Node) -> None:
        self.nodes = [*_walk(root)]
        self.variables = Variables(map(_changed_name, self.nodes))

    def expressions(self) -> Iterator[Expression]:
        for node in self.nodes:
            if node.type == "call_expression":
                given = [self.value(argument) for argument in _children(_field(node, "arguments"))]
                url = next((value for value in given if isinstance(value, str)), "")
                fields = next((value for value in given if isinstance(value, dict)), {})
                yield Expression(fields, _lines(node), callee=_text(_field(node, "function")), url=url)
            elif node.type in ("variable_declarator", "assignment_expression"):
                target, *rest = _children(node)
                yield self.variables.assign(_text(target), self.value(rest[-1]) if rest else None, _lines(node))
            elif node.type == "expression_statement":
                yield Expression(self.value(_children(node)[0]), _lines(node))

    def value(self, node: Node) -> Any:
        kind = node.type
        if kind == "string":
            return _unescaped(_text(node)[1:-1])
        if kind == "object":
            return {key: value for entry in _children(node) for key, value in self.entries(entry).items()}
        if kind == "array":
            return joined([[], *map(self.items, _children(node))], _line(node))
        if kind in _WORDS:
            return _WORDS[kind]
        if kind in _AROUND_A_VALUE or kind == "template_substitution":
            return self.value(_children(node)[0])
        if kind in ("identifier", "shorthand_property_identifier"):
            return self.variables.value(_text(node), _line(node))
        if kind in ("string_fragment", "escape_sequence"):
            return _unescaped(_text(node))
        if kind == "template_string" or (kind == "binary_expression" and _text(_field(node, "operator")) == "+"):
            whole = joined([self.value(piece) for piece in _children(node)], _line(node))
            return paired(whole) if isinstance(whole, str) else whole
        if kind == "call_expression" and _text(_field(node, "function")) == "JSON.stringify":
            return next(map(self.value, _children(_field(node, "arguments"))), None)
        if kind in ("number", "unary_expression"):
            with suppress(ValueError):
                return json.loads(re.sub(r"^(-?)\.", r"\g<1>0.", _text(node).replace("_", "")))
        return Unknown(_text(node), _line(node))

    def items(self, node: Node) -> Any:
        return self.value(_children(node)[0]) if node.type == "spread_element" else [self.value(node)]

    def entries(self, node: Node) -> dict[str, Any]:
        if node.type == "shorthand_property_identifier":
            return {_text(node): self.value(node)}
        if node.type == "pair" and (key := _field(node, "key")).type != "computed_property_name":
            return {self.value(key) if key.type == "string" else _text(key): self.value(_field(node, "value"))}
        spread = self.items(node) if node.type == "spread_element" else Unknown(_text(node), _line(node))
        return spread if isinstance(spread, dict) else {"**": spread}


def _walk(root: Node) -> Iterator[Node]:
    """In the order of the source."""
    waiting = [(root, 0)]
    while waiting:
        node, depth = waiting.pop()
        if depth > _MAX_DEPTH:
            raise UnreadableError(_line(node), node.start_point.column + 1, "it is nested too deeply")
        if node.type not in _LEAVES:
            yield node
            waiting += [(child, depth + 1) for child in reversed(node.named_children)]


def _changed_name(node: Node) -> str | None:
    """The variable that this node sets, or may change, as `messages.push(…)` does."""
    if node.type not in (
        "variable_declarator",
        "assignment_expression",
        "augmented_assignment_expression",
        "member_expression",
        "required_parameter",
    ):
        return None
    while node.type != "identifier" and node.named_children:
        node = node.named_children[0]
    return _text(node)


def _unescaped(text: str) -> str:
    def character(escape: re.Match[str]) -> str:
        code = escape[1] or escape[2] or escape[3]
        return chr(int(code, 16)) if code else _LETTERS.get(escape[4], escape[4])

    return paired(_ESCAPE.sub(character, text))


def _children(node: Node) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"]


def _field(node: Node, name: str) -> Node:
    return node.child_by_field_name(name) or node


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="surrogatepass")


def _line(node: Node) -> int:
    return node.start_point.row + 1


def _lines(node: Node) -> range:
    return range(_line(node), node.end_point.row + 2)

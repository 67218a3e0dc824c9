"""The sandbox, with every operation that builds a string made to keep its traces."""

from collections.abc import Callable
from functools import partial
from typing import Any

from jinja2 import nodes
from jinja2.compiler import Frame
from jinja2.runtime import Context
from markupsafe import Markup, escape

from inspector.core.tracing import (
    UNTRACED,
    Span,
    Traced,
    concat,
    derived,
    filled,
    joined,
    label_of,
    plain,
    rewritten,
    spans_of,
)
from inspector.core.tracing import with_spans as traced
from inspector.formats.jinja.compiler import Compiler
from inspector.formats.jinja.sandbox import Sandbox, json_writer

_PLAIN = Sandbox()
# Filters that make new text from their subject alone.
_REWRITING = (
    *("capitalize", "center", "forceescape", "lower", "pprint", "striptags", "title", "truncate", "upper"),
    *("urlencode", "urlize", "wordwrap", "xmlattr"),
)


class _TracingCompiler(Compiler):
    def visit_Concat(self, node: nodes.Concat, frame: Frame) -> None:
        self.write("environment.concat(map(environment.finalize, ")
        self.visit(nodes.Tuple(node.nodes, "load"), frame)
        self.write("))")


class TracingSandbox(Sandbox):
    code_generator_class = _TracingCompiler
    concat = staticmethod(concat)
    intercepted_binops = frozenset({"%"})

    def __init__(self) -> None:
        super().__init__()
        self.finalize = printed
        self.binop_table["%"] = lambda left, right: _fill(lambda a, b: a % b, left, right)
        self.filters |= {name: _rewriting(name) for name in _REWRITING}
        self.filters |= {"string": _as_text, "trim": _trimmed}
        self.filters |= {"e": _escaped, "escape": _escaped, "safe": lambda value: _markup(printed(value))}
        self.filters |= {
            "tojson": _traced_json,
            "indent": partial(_indented, _PLAIN.filters["indent"]),
            "replace": lambda text, old, new, count=None: _replace(printed(text), str(old), printed(new), count),
            "format": lambda text, *args, **kwargs: _fill(lambda a, b: a % b, str(text), kwargs or args),
            "join": self._join,
        }

    def callee(self, context: Context, obj: Any) -> Callable[..., Any]:
        # A plain string's own methods would drop the traces of their arguments.
        subject: Any = getattr(obj, "__self__", None)
        if type(subject) in (str, Traced) and obj.__name__ in ("join", "replace"):
            return partial(joined if obj.__name__ == "join" else _replace, subject)
        return super().callee(context, obj)

    def wrap_str_format(self, value: Any) -> Callable[..., str] | None:
        if (safe_format := super().wrap_str_format(value)) is None:
            return None

        def format_traced(*args: Any, **kwargs: Any) -> str:
            text = filled(lambda a, k: safe_format(*a, **k), args, kwargs)
            return derived(text, value.__self__) if spans_of(value.__self__) else text

        return format_traced

    def _join(self, value: Any, d: str = "", attribute: Any = None) -> str:
        if attribute is not None:
            for key in str(attribute).split("."):
                value = [self.getitem(item, int(key) if key.isdigit() else key) for item in value]
        return joined(printed(d), map(printed, value))


def printed(value: Any) -> str:
    """`str(value)`, with traces."""
    if type(value) is str or type(value) is Traced:
        return value
    if isinstance(value, Markup):
        return traced(plain(value), spans_of(value))
    if type(value) in (dict, list):
        return _composed(value, repr, (", ", ": "))
    return derived(str(value), value) if value is None or isinstance(value, bool) else str(value)


def _traced_json(
    value: Any, ensure_ascii: bool = False, indent: Any = None, separators: Any = None, sort_keys: bool = False
) -> str:
    write = json_writer(ensure_ascii, indent, separators and tuple(separators), sort_keys)
    step = " " * indent if isinstance(indent, int) else indent
    return _composed(value, write, separators or (", " if indent is None else ",", ": "), step, sort_keys)


def _composed(
    value: Any, write: Callable[[Any], str], separators: Any, step: str | None = None, sort_keys: bool = False
) -> str:
    """`write(value)`, where `value` may be a container that the template made out of the request's values."""
    if isinstance(value, str):
        return _quoted(value, write)
    if label_of(value):
        return derived(write(value), value)
    return concat(_pieces(value, write, separators, step or "", sort_keys, "" if step is None else "\n"))


def _pieces(
    value: Any, write: Callable[[Any], str], separators: Any, step: str, sort_keys: bool, margin: str
) -> list[str]:
    if isinstance(value, str):
        return [_quoted(value, write)]
    if type(value) not in (dict, list, tuple) or not value:
        return [derived(write(value).replace("\n", margin or "\n"), value)]
    (comma, colon), inner, is_object = separators, margin + step, isinstance(value, dict)
    pieces = ["{" if is_object else "[", inner]
    for item in sorted(value) if is_object and sort_keys else value:
        if is_object:
            pieces += [*_pieces(item, write, separators, step, sort_keys, inner), colon]
        pieces += _pieces(value[item] if is_object else item, write, separators, step, sort_keys, inner)
        pieces.append(comma + inner)
    pieces[-1] = margin + ("}" if is_object else "]")
    return pieces


def _quoted(text: str, write: Callable[[Any], str]) -> str:
    if not spans_of(text):
        return write(text)
    quoted = write(plain(text))
    if label := label_of(text):
        return traced(quoted, [(1, len(quoted) - 1, label)])
    return quoted[0] + rewritten(printed(text), lambda piece: write(piece)[1:-1]) + quoted[-1]


def _fill(operation: Callable[[Any, Any], Any], left: Any, right: Any) -> Any:
    return filled(operation, left, right) if isinstance(left, str) else operation(left, right)


def _replace(text: str, old: str, new: str, count: int | None = None) -> str:
    limit = -1 if count is None else count
    return joined(new, text.split(old, limit)) if old and spans_of(new) else text.replace(old, new, limit)


def _indented(indent: Callable[..., str], text: Any, *args: Any, **kwargs: Any) -> str:
    """Indenting only puts margins before lines, so each line keeps its traces."""
    if not spans_of(text):
        return indent(text, *args, **kwargs)
    lines = zip(indent(plain(text), *args, **kwargs).split("\n"), (printed(text) + "\n").splitlines(), strict=False)
    result = joined("\n", [new[: len(new) - len(old)] + old for new, old in lines])
    return derived(result, text) if label_of(text) else result


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else printed(value)


def _trimmed(value: Any, chars: str | None = None) -> str:
    return _as_text(value).strip(chars)


def _rewriting(name: str) -> Callable[..., str]:
    def rewrite(value: Any, *args: Any, **kwargs: Any) -> str:
        change = partial(_PLAIN.call_filter, name, args=args, kwargs=kwargs)
        if isinstance(value, str):
            return rewritten(value, change)
        return derived(change(value), value if label_of(value) else printed(value))

    return rewrite


class _TracedMarkup(Markup):
    """What `|safe` gives. It escapes whatever is added to it, and some templates depend on that."""

    _own: list[Span] | None = None  # None in a copy that one of Markup's own methods made.

    @property
    def _origin(self) -> list[Span]:
        return [(0, len(self), UNTRACED)] if self._own is None else self._own

    def __add__(self, other: Any) -> Any:
        return _markup(concat([self, _escaped(other)])) if isinstance(other, str) else NotImplemented

    def __radd__(self, other: Any) -> Any:
        return _markup(concat([_escaped(other), self])) if isinstance(other, str) else NotImplemented


def _markup(text: str) -> Markup:
    markup = _TracedMarkup(plain(text))
    markup._own = spans_of(text)
    return markup


def _escaped(value: Any) -> Markup:
    return value if isinstance(value, Markup) else _markup(rewritten(printed(value), lambda text: plain(escape(text))))

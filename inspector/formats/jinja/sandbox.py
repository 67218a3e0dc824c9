"""The Jinja environment that chat templates are written for: the one in `transformers`, made faster."""

import json
from collections.abc import Callable
from functools import lru_cache
from types import BuiltinMethodType, MethodType
from typing import Any, ClassVar, NoReturn

from jinja2 import TemplateError, nodes
from jinja2.ext import Extension, loopcontrols
from jinja2.parser import Parser
from jinja2.runtime import Context, LoopContext, Macro
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.utils import Namespace

from inspector.core.tracing import Traced, TracedDict

_DICT_ATTRIBUTES = frozenset(dir(dict))
_DICT_READERS = frozenset({"get", "items", "keys", "values"})
_STR_READERS = frozenset({"startswith", "endswith", "split", "strip", "lstrip", "rstrip", "replace"})
_LOOP_FIELDS = frozenset({"index", "index0", "first", "last", "previtem", "nextitem"})
_ALWAYS_SAFE = {str: _STR_READERS, Traced: _STR_READERS, LoopContext: _LOOP_FIELDS}


class Sandbox(ImmutableSandboxedEnvironment):
    """Jinja's immutable sandbox, with short cuts for accesses that it always allows. They are most of a render."""

    def __init__(self) -> None:
        super().__init__(trim_blocks=True, lstrip_blocks=True, extensions=[loopcontrols, _Generation])
        self.filters["tojson"] = to_json
        self.globals["raise_exception"] = _raise_exception

    def getattr(self, obj: Any, attribute: str) -> Any:
        kind = type(obj)
        if kind is dict or kind is TracedDict:
            if attribute not in _DICT_ATTRIBUTES:
                return obj[attribute] if attribute in obj else self.undefined(None, obj, attribute)
            if attribute in _DICT_READERS:
                return getattr(obj, attribute)
        elif attribute in _ALWAYS_SAFE.get(kind, ()):
            return getattr(obj, attribute)
        elif kind is Namespace and not attribute.startswith("_"):
            value = getattr(obj, attribute, self)
            if isinstance(value, str | int | list):
                return value
        return super().getattr(obj, attribute)

    def call(__self, __context: Context, __obj: Any, *args: Any, **kwargs: Any) -> Any:
        kind = type(__obj)
        is_plain = kind is BuiltinMethodType or (kind is MethodType and type(__obj.__self__) is Traced)
        if not (is_plain or kind is Macro or __obj is Namespace):
            return super().call(__context, __obj, *args, **kwargs)
        # Compiled templates pass these to every call. Were they renamed, the call below would fail.
        kwargs.pop("_loop_vars", None)
        kwargs.pop("_block_vars", None)
        return __obj(__context.eval_ctx, *args, **kwargs) if kind is Macro else __obj(*args, **kwargs)


class _Generation(Extension):
    """`{% generation %}` marks the assistant's text for training. It renders as its body."""

    tags: ClassVar[set[str]] = {"generation"}  # type: ignore[misc]

    def parse(self, parser: Parser) -> nodes.Node:
        line = next(parser.stream).lineno
        return nodes.Scope(parser.parse_statements(("name:endgeneration",), drop_needle=True), lineno=line)


def to_json(
    value: Any, ensure_ascii: bool = False, indent: Any = None, separators: Any = None, sort_keys: bool = False
) -> str:
    return _encoder(ensure_ascii, indent, separators and tuple(separators), sort_keys)(value)


@lru_cache(maxsize=32)
def _encoder(ensure_ascii: bool, indent: Any, separators: Any, sort_keys: bool) -> Callable[[Any], str]:
    return json.JSONEncoder(ensure_ascii=ensure_ascii, indent=indent, separators=separators, sort_keys=sort_keys).encode


def _raise_exception(message: str) -> NoReturn:
    raise TemplateError(message)

"""The Jinja environment that chat templates are written for: the one in `transformers`, made faster."""

import json
from collections.abc import Callable
from functools import lru_cache, partial
from types import BuiltinMethodType, MethodType
from typing import Any, ClassVar, NoReturn

from jinja2 import TemplateError, nodes
from jinja2.ext import Extension, loopcontrols
from jinja2.parser import Parser
from jinja2.runtime import Context, Macro
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.utils import Namespace

from inspector.core.tracing import Traced
from inspector.formats.jinja.compiler import Compiler


class _Namespace(Namespace):
    """Jinja's own runs Python code for every read."""

    __getattribute__ = object.__getattribute__

    def __init__(self, /, *args: Any, **kwargs: Any) -> None:
        self.__dict__.update(*args, **kwargs)

    def __setitem__(self, name: str, value: Any) -> None:
        self.__dict__[name] = value

    def __repr__(self) -> str:
        return f"<Namespace {self.__dict__!r}>"


class Sandbox(ImmutableSandboxedEnvironment):
    """Jinja's immutable sandbox, with short cuts for accesses that it always allows. They are most of a render."""

    code_generator_class = Compiler

    def __init__(self) -> None:
        # Folding constants would be a fifth of compiling, and chat templates have next to none.
        super().__init__(trim_blocks=True, lstrip_blocks=True, extensions=[loopcontrols, _Generation], optimized=False)
        self.filters["tojson"] = to_json
        self.globals |= {"raise_exception": _raise_exception, "namespace": _Namespace}

    def getattr(self, obj: Any, attribute: str) -> Any:
        if type(obj) is _Namespace and attribute[0] != "_" and attribute in obj.__dict__:
            return obj.__dict__[attribute]
        return super().getattr(obj, attribute)

    def callee(self, context: Context, obj: Any) -> Callable[..., Any]:
        """What calls `obj`."""
        kind = type(obj)
        if kind is BuiltinMethodType or (kind is MethodType and type(obj.__self__) is Traced) or obj is _Namespace:
            return obj  # type: ignore[no-any-return]
        return partial(obj, context.eval_ctx) if kind is Macro else partial(self.call, context, obj)


class _Generation(Extension):
    """`{% generation %}` marks the assistant's text for training. It renders as its body."""

    tags: ClassVar[set[str]] = {"generation"}  # type: ignore[misc]

    def parse(self, parser: Parser) -> nodes.Node:
        line = next(parser.stream).lineno
        return nodes.Scope(parser.parse_statements(("name:endgeneration",), drop_needle=True), lineno=line)


def to_json(
    value: Any, ensure_ascii: bool = False, indent: Any = None, separators: Any = None, sort_keys: bool = False
) -> str:
    return json_writer(ensure_ascii, indent, separators and tuple(separators), sort_keys)(value)


@lru_cache(maxsize=32)
def json_writer(ensure_ascii: bool, indent: Any, separators: Any, sort_keys: bool) -> Callable[[Any], str]:
    options = {"ensure_ascii": ensure_ascii, "indent": indent, "separators": separators, "sort_keys": sort_keys}
    return json.JSONEncoder(check_circular=False, **options).encode


def _raise_exception(message: str) -> NoReturn:
    raise TemplateError(message)

"""Render a template in this process."""

import traceback
from functools import lru_cache
from typing import Any

from jinja2 import Template, TemplateError, TemplateSyntaxError, nodes

from inspector.core.errors import FormatError
from inspector.formats.jinja.sandbox import Sandbox
from inspector.formats.jinja.tracing_sandbox import TracingSandbox

_SANDBOXES = {False: Sandbox(), True: TracingSandbox()}


def render_here(source: str, variables: dict[str, Any], traced: bool) -> str:
    try:
        return _compiled(source, traced).render(variables)
    except TemplateSyntaxError as error:
        raise FormatError(f"The chat template has a syntax error on line {error.lineno}: {error.message}") from None
    except RecursionError:
        raise FormatError("The chat template was stopped: it recurses too deeply") from None
    except Exception as error:  # A template is a program, and can raise anything.
        reason = str(error)[:1000].encode(errors="replace").decode() or type(error).__name__
        if type(error) is TemplateError:
            raise FormatError(f"The model's chat template refused the conversation: {reason}") from None
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == "<template>"]
        place = f" on its line {lines[-1]}" if lines else ""
        raise FormatError(f"The model's chat template failed on this conversation{place}: {reason}") from None


@lru_cache(maxsize=64)
def _compiled(source: str, traced: bool) -> Template:
    template = _SANDBOXES[traced].from_string(_parsed(source))
    template.globals = dict(template.globals)  # Each render copies them, which is slow from a ChainMap.
    return template


@lru_cache(maxsize=4)
def _parsed(source: str) -> nodes.Template:
    """Both sandboxes have the same syntax."""
    return _SANDBOXES[False].parse(source)

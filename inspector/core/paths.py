"""A place in a request, such as `messages[2].content[0]`."""

from collections.abc import Iterator
from functools import lru_cache, reduce
from typing import Any

from inspector.core.display import printable

Step = str | int

_SHORT = 40


class JsonPath(str):
    """Reads as text, and keeps the steps that it was made of, so that nothing has to parse it.

    >>> path = ROOT / "messages" / 2 / "content"
    >>> path, path.steps
    ('messages[2].content', ('messages', 2, 'content'))
    """

    __slots__ = ("steps",)
    steps: tuple[Step, ...]

    def __truediv__(self, step: Step) -> "JsonPath":
        is_short = len(self) < _SHORT and (isinstance(step, int) or len(step) < _SHORT)
        return (_remembered_child if is_short else _child)(self, self.steps, step)

    def outwards(self) -> Iterator["JsonPath"]:
        """This path, then each one that holds it."""
        return (path_of(*self.steps[:length]) for length in range(len(self.steps), 0, -1))

    def __reduce__(self) -> tuple[Any, tuple[Step, ...]]:
        return path_of, self.steps


def _child(text: str, steps: tuple[Step, ...], step: Step) -> JsonPath:
    if isinstance(step, int):
        path = JsonPath(f"{text!s}[{step}]")
    else:
        key = step if step.isidentifier() else printable(step)
        path = JsonPath(f"{text!s}.{key}" if text else key)
    path.steps = (*steps, step)
    return path


_remembered_child = lru_cache(maxsize=8192)(_child)  # Every request has much the same paths.

ROOT = JsonPath()
ROOT.steps = ()


def path_of(*steps: Step) -> JsonPath:
    return reduce(JsonPath.__truediv__, steps, ROOT)

"""A place in a request, such as `messages[2].content[0]`."""

from collections.abc import Iterator
from functools import reduce
from typing import Any

from inspector.core.display import printable

Step = str | int


class JsonPath(str):
    """Reads as text, and keeps the steps that it was made of, so that nothing has to parse it.

    >>> path = ROOT / "messages" / 2 / "content"
    >>> path, path.steps
    ('messages[2].content', ('messages', 2, 'content'))
    """

    __slots__ = ("steps",)
    steps: tuple[Step, ...]

    def __truediv__(self, step: Step) -> "JsonPath":
        if isinstance(step, int):
            path = JsonPath(f"{self!s}[{step}]")
        else:
            key = step if step.isidentifier() else printable(step)
            path = JsonPath(f"{self!s}.{key}" if self else key)
        path.steps = (*self.steps, step)
        return path

    def outwards(self) -> Iterator["JsonPath"]:
        """This path, then each one that holds it."""
        return (path_of(*self.steps[:length]) for length in range(len(self.steps), 0, -1))

    def __reduce__(self) -> tuple[Any, tuple[Step, ...]]:
        return path_of, self.steps


ROOT = JsonPath()
ROOT.steps = ()


def path_of(*steps: Step) -> JsonPath:
    return reduce(JsonPath.__truediv__, steps, ROOT)

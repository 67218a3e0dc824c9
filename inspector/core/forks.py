"""A forked child has none of its parent's threads, so it cannot use their locks or wait for their work."""

import os
from collections.abc import Callable


def after_fork(start_afresh: Callable[[], None]) -> Callable[[], None]:
    """A decorator: call `start_afresh` in each forked child."""
    if hasattr(os, "register_at_fork"):  # Windows does not fork.
        os.register_at_fork(after_in_child=start_afresh)
    return start_afresh

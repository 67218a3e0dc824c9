"""The library leaves its host's process as it found it."""

import gc
import os

import pytest

from inspector import inspect
from tests.samples import user
from tests.support import python


def test_the_collector_is_never_turned_off(monkeypatch):
    monkeypatch.delattr(gc, "disable")
    assert inspect([user("Hi")], "Tiny").total == 10


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_parent_and_forked_children_all_count():
    code = """
        import multiprocessing
        from inspector import count, inspect

        def work(model):
            return inspect([{"role": "user", "content": "Hi"}], model), count("ab " * 500_000, model)

        before = work("Tiny")
        with multiprocessing.get_context("fork").Pool(2) as pool:
            results = pool.map(work, ["Tiny", "Tiny", "Lossy"])
        print([(result.total, long) for result, long in (before, *results, work("Tiny"))])
    """
    tiny = (10, 1_500_000)
    assert python(code) == str([tiny, tiny, tiny, (2, 1_500_000), tiny])

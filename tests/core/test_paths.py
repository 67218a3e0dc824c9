import pickle

from inspector import inspect
from inspector.core.paths import ROOT
from tests.samples import parts, user


def test_a_path_is_a_str_that_keeps_its_steps():
    path = inspect([user(parts("a"))], "Tiny").segments[1].path
    assert isinstance(path, str) and path == "messages[0].content[0]"
    assert pickle.loads(pickle.dumps(path)).steps == ("messages", 0, "content", 0)
    assert [*path.outwards()] == ["messages[0].content[0]", "messages[0].content", "messages[0]", "messages"]


def test_a_key_that_looks_like_steps_is_one_step():
    path = ROOT / "a[0].b\n"
    assert (path, path.steps) == ("a[0].b\\n", ("a[0].b\n",))

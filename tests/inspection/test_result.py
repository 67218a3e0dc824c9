"""An inspection is a plain value."""

import copy
import pickle
from dataclasses import FrozenInstanceError

import pytest

from inspector import inspect
from inspector.inspection.result import explain
from inspector.request.recognise import read
from tests.samples import AGENT
from tests.support import need


def test_it_can_be_pickled_without_its_model():
    inspection = inspect(AGENT, "Lossy")
    pickled = pickle.dumps(inspection)
    again = pickle.loads(pickled)
    assert again == inspection != inspect(AGENT, "Tiny")
    assert (again.ids, again.cost, again.notes[1].path) == ([*b"So?"], 3 * 0.01 / 1e6, "tools[0]")
    assert b"Tokenizer" not in pickled


def test_it_is_frozen():
    with pytest.raises(FrozenInstanceError):
        inspect("a", "Tiny").total = 0


def test_encoding_does_not_change_its_input():
    conversation = read(AGENT | {"chat_template_kwargs": {"tools": []}})
    before = copy.deepcopy(conversation)
    for _ in range(2):
        assert [note.path for note in explain(conversation, need("Tiny")).notes] == ["chat_template_kwargs.tools"]
    assert conversation == before

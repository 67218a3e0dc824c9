import pytest

from inspector.core.errors import InputError
from inspector.ui.visitor.drafts import Draft
from inspector.ui.visitor.typed import decimal


@pytest.mark.parametrize(
    ("text", "value"), [("0,5", 0.5), ("0,125", 0.125), ("87.5 %", 87.5), ("$.5", 0.5), (" ", None)]
)
def test_a_number_as_people_type_it(text, value):
    assert decimal(text, 100) == value


@pytest.mark.parametrize("text", ["1,000", "-1", "inf", "1.2.3", "101"])
def test_anything_doubtful_is_refused(text):
    with pytest.raises(InputError):
        decimal(text, 100)


def test_an_edit_cannot_keep_more_than_there_is():
    with pytest.raises(ValueError, match="overlap"):
        Draft("input", "abc").edit(b"", 3, 3)


def test_an_edit_that_was_on_its_way_does_not_lose_the_next_example():
    draft = Draft("input")
    draft.offer("first")
    first = draft.offered["id"]
    draft.offer("second")
    draft.edit(b"first", 0, 0)
    draft.taken(first)
    assert draft.offered["text"] == "second"
    draft.taken(draft.offered["id"])
    assert draft.offered is None

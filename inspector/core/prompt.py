"""The interface of a chat format."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import ClassVar, NamedTuple

from inspector.core.conversation import Conversation, Json, Message
from inspector.core.notes import Note


class Control(str):
    """A piece that is one control token."""


class Prompt(NamedTuple):
    text: str
    notes: Sequence[Note] = ()
    # For a format that is encoded piece by piece. Only a `Control` piece is then a control token.
    pieces: Sequence[str] | None = None
    # Tokens whose text and ids are not known: how many stand before each character. None is inside a source.
    unpublished: Mapping[int, int] = MappingProxyType({})


class ChatFormat(ABC):
    controls: ClassVar[tuple[str, ...]] = ()  # The control tokens that its vocabulary must have.
    unbilled_opener: ClassVar[int] = 0  # Tokens at the opener's end that its maker is known to leave out of a bill.
    match_rate: ClassVar[float | None] = None  # Only for a layout that was worked out from bills.
    is_reviewed = True  # We know that its time is in step with its input.

    @abstractmethod
    def render(self, conversation: Conversation, arguments: Json) -> Prompt:
        """Lay the conversation out, ending with the opener of the reply if it `opens_reply`.

        Join text with `inspector.core.tracing.concat` or `+`, and a traced conversation gives a traced prompt.
        """

    def differs_from_published(self, repo: str) -> bool:
        """Whether it is known not to be the format that `repo` publishes."""
        return False

    def reads_references(self, conversation: Conversation) -> bool:
        """Whether a tool's result can load a deferred tool."""
        return False

    def shows_images(self, conversation: Conversation, role: str, placeholder: str) -> bool:
        """Whether it writes `placeholder` for an image in a message of that role."""
        return False


def joined_system_note(message: Message) -> Note:
    return Note("moved", message.path, "the format has no later system messages, so this one is joined to the start")

"""What a format writes for the smallest conversation, which shows its thinking mode and its opener."""

import pickle
from contextlib import suppress
from functools import lru_cache

from msgspec.structs import replace

from inspector.core.conversation import GREETING, Json
from inspector.core.errors import FormatError
from inspector.core.prompt import ChatFormat

_FEW_BYTES = 1000


def greeting(chat_format: ChatFormat, arguments: Json, opens_reply: bool = True) -> str | None:
    """None if the format refuses it."""
    packed = pickle.dumps(arguments)
    return (_remembered if len(packed) < _FEW_BYTES else _rendered)(chat_format, packed, opens_reply)


def _rendered(chat_format: ChatFormat, arguments: bytes, opens_reply: bool) -> str | None:
    with suppress(FormatError):
        return chat_format.render(replace(GREETING, opens_reply=opens_reply), pickle.loads(arguments)).text
    return None


_remembered = lru_cache(maxsize=256)(_rendered)  # Each inspection asks for several, and mostly for the same ones.

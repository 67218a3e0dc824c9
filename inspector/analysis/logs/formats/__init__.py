"""The log formats. Of those that claim a record, the first reads it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Protocol

from inspector.analysis.logs.formats import batch, exchange, har, langfuse, litellm, otel, training, vcr
from inspector.analysis.logs.formats.claude_code import ClaudeCode
from inspector.analysis.logs.formats.codex import Codex
from inspector.analysis.logs.formats.pi import Pi
from inspector.analysis.logs.formats.transcript import Transcript
from inspector.analysis.logs.records import Record
from inspector.core.conversation import Json
from inspector.core.errors import InputError
from inspector.core.limits import MAX_NESTING


class RecordFormat(Protocol):
    """A module whose records each stand alone. `read` gives None for one that is no call to a model."""

    def claims(self, value: Json) -> bool: ...

    def read(self, value: Json) -> Record | None: ...


FORMATS: list[RecordFormat] = [har, vcr, otel, langfuse, litellm, batch, training, exchange]
TRANSCRIPTS: list[type[Transcript]] = [ClaudeCode, Codex, Pi]


def read_record(value: Any) -> Record | None:
    if isinstance(value, list):
        return exchange.record_of(value)
    if not isinstance(value, dict):
        raise InputError("No request was found in this record")
    return next(known for known in FORMATS if known.claims(value)).read(value)


@contextmanager
def any_shape() -> Iterator[None]:
    """A log is other programs' output, and any of its fields may hold anything."""
    try:
        yield
    except InputError:
        raise
    except RecursionError:
        raise InputError(f"Nesting deeper than {MAX_NESTING} levels") from None
    except (AttributeError, LookupError, TypeError, ValueError, OverflowError):
        raise InputError("A field of this record is missing, or is not what its format has there") from None

"""A log's files, as batches of work that need nothing but themselves."""

import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import IO, Any, NamedTuple

from inspector.analysis.logs import cassettes, splitting
from inspector.analysis.logs.files import LogFile, opened
from inspector.analysis.logs.formats import TRANSCRIPTS, any_shape, read_record
from inspector.analysis.logs.formats.exchange import record_of
from inspector.analysis.logs.formats.transcript import HistoryError, Transcript
from inspector.analysis.logs.records import Bill, Record, parsed, spelled
from inspector.core.errors import InputError, PlacedError, TooLargeError
from inspector.core.limits import MAX_BAD_RECORDS
from inspector.request.paste import read_paste

BATCH_CHARACTERS = 32 * 2**20
BATCH_ITEMS = 5000
_LEAST_WEIGHT = BATCH_CHARACTERS // 128  # Of a call that is parsed already.
_SNIFFED_ITEMS = 20


class Item(NamedTuple):
    line: int
    content: Any  # Its text, its value, its Record, or the InputError that says why there is none.


class Batch(NamedTuple):
    file: int
    first: int  # The number of its first item in the file.
    items: list[Item]
    done: int  # The bytes of the log that have been read, once this is.


def batches_of(files: list[LogFile]) -> Iterator[Batch]:
    before = 0
    for number, file in enumerate(files):
        first, items, size = 0, list[Item](), 0
        for item, position in items_of(file):
            items.append(item)
            size += _weight(item.content)
            if size >= BATCH_CHARACTERS or len(items) >= BATCH_ITEMS:
                yield Batch(number, first, items, before + position)
                first, items, size = first + len(items), [], 0
        before += file.size
        yield Batch(number, first, items, before)


def _weight(content: Any) -> int:
    """A transcript's calls share their messages in memory, but each may need tokens of its own."""
    if isinstance(content, str):
        return len(content)
    with suppress(RecursionError):
        if isinstance(content, Record):
            return max(_LEAST_WEIGHT, len(spelled(content.body)) // 4)
    return 0 if isinstance(content, InputError) else _LEAST_WEIGHT


def items_of(file: LogFile) -> Iterator[tuple[Item, int]]:
    """Each with the bytes read so far."""
    position = 0

    def split() -> Iterator[Item]:
        nonlocal position
        with opened(file) as (text, raw):
            for item in _split(text):
                position = raw.tell()
                yield item

    items, head = _until_failure(split()), list[Item]()
    kind = None
    for item in islice(items, _SNIFFED_ITEMS):
        head.append(item)
        if not isinstance(item.content, str) or (kind := _transcript_of(item.content)) or position > BATCH_CHARACTERS:
            break
    whole = chain(head, items)
    for item in _until_failure(_calls_in(kind(file.name), whole)) if kind else whole:
        yield item, position


def _split(text: IO[str]) -> Iterator[Item]:
    start = text.read(65536)
    text.seek(0)
    if cassettes.START.search(start):
        return map(Item._make, cassettes.interactions(text))
    if start.strip() and "{" not in start and "".join(start.split()) != "[]":
        raise PlacedError("This is no log that we read: it holds no JSON, and is no VCR cassette")
    return map(Item._make, splitting.split(text))


def _until_failure(items: Iterator[Item]) -> Iterator[Item]:
    """Whatever stops the reading is the last item."""
    line = 0
    try:
        for item in items:
            line = item.line
            yield item
    except InputError as error:
        yield Item(getattr(error, "line", line + 1), InputError(str(error)))
    except (OSError, EOFError, zlib.error, UnicodeError) as error:
        reason = getattr(error, "strerror", None) or error
        yield Item(line + 1, InputError(f"The file cannot be read any further: {reason}"))


def _transcript_of(source: str) -> type[Transcript] | None:
    with suppress(InputError):
        if isinstance(entry := parsed(source), dict):
            return next((kind for kind in TRANSCRIPTS if kind.claims(entry)), None)
    return None


def _calls_in(transcript: Transcript, items: Iterable[Item]) -> Iterator[Item]:
    for line, source in items:
        try:
            if isinstance(source, InputError):
                raise source
            if not (isinstance(entry := parsed(source), dict) and "type" in entry):  # Logs were joined end to end.
                yield Item(line, source)
                continue
            with any_shape():
                record = transcript.add(entry, line)
            if record:
                yield Item(line, record)
        except HistoryError:
            raise
        except InputError as error:
            yield Item(line, InputError(_explained(error)))
    yield from map(Item._make, transcript.remaining())


def records_of(content: Any) -> list[Record | InputError]:
    """The calls of one item. A line can hold a whole export."""
    if isinstance(content, Record | InputError):
        return [content]
    try:
        value = parsed(content) if isinstance(content, str) else content
    except TooLargeError as error:
        return [error]
    except InputError as error:
        return [_in_wrapping(content) or InputError(_explained(error))]
    found: list[Record | InputError] = []
    errors = 0
    for inner in splitting.records_in(value):
        try:
            with any_shape():
                record = read_record(inner)
            found += [record] if record else []
        except InputError as error:
            found.append(InputError(str(error)))  # Without its traceback, which is far larger.
            if (errors := errors + 1) > MAX_BAD_RECORDS:
                break
    return found


def _in_wrapping(line: str) -> Record | None:
    """A request after a level and a time, or as Python prints it."""
    with suppress(InputError), any_shape():
        line.encode()
        if not isinstance((paste := read_paste(line)).value, str):
            record = record_of(paste.value)
            record.bill = paste.billed and Bill(paste.billed.input, paste.billed.cached, output=paste.billed.output)
            return record
    return None


def _explained(error: InputError) -> str:
    """A record is parsed alone, so its own first line would mislead."""
    return str(error).replace(" at line 1, column", " at column").replace(" at line 2, column 1:", " at its end:")


def requests_at(file: LogFile, places: Iterable[tuple[int, int]]) -> dict[tuple[int, int], Record]:
    """Read some calls again, by their item and their place in it."""
    wanted = set(places)
    numbers, found = {number for number, _ in wanted}, {}
    for number, (item, _) in enumerate(islice(items_of(file), max(numbers, default=-1) + 1)):
        for nth, record in enumerate(records_of(item.content) if number in numbers else ()):
            if (number, nth) in wanted and isinstance(record, Record):
                found[number, nth] = record
    return found

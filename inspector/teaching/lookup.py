"""Search a vocabulary, and turn ids back into text."""

import re
from functools import lru_cache

from inspector.core.display import printable, visible
from inspector.core.errors import InputError
from inspector.vocabulary.vocabulary import Vocabulary


def readable(vocabulary: Vocabulary, id: int) -> str:
    """A token's text, with \\xNN for bytes that are only part of a character."""
    return vocabulary.spelling(id).decode(errors="backslashreplace")


def written(vocabulary: Vocabulary, id: int) -> str:
    """A token as the lessons write it: · for a space, \\n for a newline, and ## before the rest of a word."""
    mark = vocabulary.engine.continuation
    continues = mark and id not in vocabulary.added and (vocabulary.token(id) or "").startswith(mark)
    text = visible(readable(vocabulary, id)).replace(" ", "·")
    return mark + text if continues and not text.startswith(mark) else text


def search(vocabulary: Vocabulary, query: str) -> list[int]:
    """The id that `query` names, then the tokens that contain it in any case: exact ones first, then the shortest.

    A space may be typed as itself, · or ▁. Line ends around the query are only the Enter key.
    """
    query = query.strip("\r\n")
    texts, exact = _texts(vocabulary), visible(query).replace(" ", "·").replace("▁", "·")
    wanted = exact.lower()
    found = [id for id, text in enumerate(texts) if wanted in text.lower()]
    found.sort(key=lambda id: (texts[id] != exact, len(texts[id])))
    named = [int(query)] if re.fullmatch(r"\s*[0-9]{1,9}\s*", query) and vocabulary.token(int(query)) else []
    return [*dict.fromkeys(named + found)]


def parse_ids(vocabulary: Vocabulary, text: str) -> list[int]:
    ids = []
    for place, word in enumerate(re.findall(r"[^\s,;\[\]()]+", text), 1):
        if not re.fullmatch("[0-9]{1,9}", word) or vocabulary.token(int(word)) is None:
            raise InputError(f"Item {place}, `{printable(word)}`, is not an id from 0 to {vocabulary.size - 1:,}")
        ids.append(int(word))
    return ids


def decode(vocabulary: Vocabulary, ids: list[int]) -> str:
    if vocabulary.engine.byte_level:
        return b"".join(map(vocabulary.spelling, ids)).decode(errors="backslashreplace")
    return vocabulary.engine.compiled.decode(ids, skip_special_tokens=False)


@lru_cache(maxsize=1)
def _texts(vocabulary: Vocabulary) -> list[str]:
    return [written(vocabulary, id).replace("▁", "·") for id in range(vocabulary.size)]

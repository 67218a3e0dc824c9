"""Vocabularies: text to ids, and where each token lies in the text."""

from typing import NamedTuple

from inspector.vocabulary import patterns


class VocabularyKind(NamedTuple):
    file: str
    home: str  # Its class, which takes an engine and the tokenizer's config. It is imported after compiling.
    pattern: str | None = None  # For a file of ranks,
    sha256: str | None = None  # which the pattern is known to suit only if it has this hash.
    needs_config: bool = False


# By the name that a catalog entry gives.
VOCABULARIES = {
    "tokenizers": VocabularyKind("tokenizer.json", "inspector.vocabulary.vocabulary:Vocabulary"),
    "kimi": VocabularyKind(
        "tiktoken.model",
        "inspector.vocabulary.kimi:KimiVocabulary",
        patterns.KIMI,
        "b6c497a7469b33ced9c38afb1ad6e47f03f5e5dc05f15930799210ec050c5103",
        needs_config=True,
    ),
}

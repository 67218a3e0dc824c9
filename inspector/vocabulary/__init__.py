"""Vocabularies: text to ids, and where each token lies in the text."""

from typing import NamedTuple

from inspector.vocabulary import patterns


class VocabularyKind(NamedTuple):
    file: str
    home: str  # Its class, which takes an engine and the tokenizer's config. It is imported after compiling.
    pattern: str | None = None  # For a file of ranks,
    sha256: str | None = None  # which the pattern is known to suit only if it has this hash.
    needs_config: bool = False
    is_openai: bool = False  # It comes from OpenAI's own address, and not from a Hub repo.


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
    "o200k_base": VocabularyKind(
        "o200k_base.tiktoken",
        "inspector.vocabulary.openai:O200k",
        patterns.O200K,
        "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d",
        is_openai=True,
    ),
    "cl100k_base": VocabularyKind(
        "cl100k_base.tiktoken",
        "inspector.vocabulary.openai:Cl100k",
        patterns.CL100K,
        "223921b76ee99bde995b7ff738513eef100fb51d18c93597a113bcffe865b2a7",
        is_openai=True,
    ),
}

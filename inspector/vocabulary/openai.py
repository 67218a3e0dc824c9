"""OpenAI's encodings, with the control tokens that `tiktoken` gives them."""

from typing import Any

from inspector.vocabulary.ranked import RankedVocabulary


class O200k(RankedVocabulary):
    def _added_tokens(self, config: dict[str, Any]) -> dict[int, str]:
        return {199_999: "<|endoftext|>", 200_018: "<|endofprompt|>"}


class Cl100k(RankedVocabulary):
    def _added_tokens(self, config: dict[str, Any]) -> dict[int, str]:
        names = ("<|endoftext|>", "<|fim_prefix|>", "<|fim_middle|>", "<|fim_suffix|>")
        return dict(enumerate(names, 100_257)) | {100_276: "<|endofprompt|>"}

"""Models whose tokenizer is not published. They are recognised only to be explained and priced, never counted."""

import re
from typing import NamedTuple

from inspector.core.display import printable


class Closed(NamedTuple):
    provider: str  # As `genai-prices` names it.
    pattern: str  # A whole name. Its group is the maker's own name for the model.
    reason: str


# A prefix is spelled out, since anyone's Hub repo may have one of these words in its name.
_FAMILIES = (
    Closed(
        "anthropic",
        r"(?:(?:openrouter/)?anthropic/|bedrock/|vertex_ai/)?(?:(?:\w+\.)?anthropic\.)?(claude\b.*)",
        "Anthropic does not publish Claude's tokenizer",
    ),
    Closed(
        "google",
        r"(?:(?:openrouter/)?google/|gemini/|models/|vertex_ai/)?(gemini\b.*)",
        "Google does not publish Gemini's tokenizer",
    ),
    Closed(
        "openai",
        r"(?:(?:openrouter/)?openai/|azure/)?((?:gpt-(?!oss|2\b)|chatgpt-|o\d+\b).*)",
        "we know of no encoding that OpenAI has published for it",
    ),
)


def closed_model(name: str) -> tuple[Closed, str] | None:
    """The family of a name that is not in the catalog, and the name without its prefix."""
    for family in _FAMILIES:
        if match := re.fullmatch(family.pattern, name.strip().lower()):
            return family, match[1]
    return None


def explanation(name: str, family: Closed) -> str:
    return (
        f"{printable(name)} cannot be counted: {family.reason}. "
        "You can count on another model, whose total will differ from this one's bill."
    )

"""What the catalog says of one model."""

import re
from dataclasses import dataclass, field
from typing import Any

from inspector.core.conversation import Json, Rules
from inspector.vocabulary import VOCABULARIES, VocabularyKind

REPO = re.compile(r"(?!.*(?:--|\.\.|\.git$))\w[\w.-]{0,95}\b/\w[\w.-]{0,95}\b", re.ASCII)  # The Hub's own rules.


@dataclass(frozen=True)
class Entry:
    id: str
    name: str = field(default="", compare=False)
    group: str = "Your catalog"
    like: str | None = None  # The entry that gave it the fields that it does not set.
    names: tuple[str, ...] = ()  # Other spellings of the id.
    prefixes: tuple[str, ...] = ()  # Each may stand before any spelling, with a slash.
    repo: str | None = None
    revision: str = "main"
    folder: str | None = None
    vocabulary: str | None = None  # With none named, the model's files decide.
    format: str = "jinja"
    layout: Json = field(default_factory=dict, hash=False)  # Options of the format.
    images: str = "hosted"
    context: int | None = None
    served: bool = True
    listed: bool = True
    compared: bool = False
    rules: Rules = "hosted"
    price: dict[str, Any] = field(default_factory=dict, hash=False)
    thinking: dict[str, Json] = field(default_factory=dict, hash=False)
    defaults: Json = field(default_factory=dict, hash=False)  # Template arguments that a request starts from.
    tested: str = ""
    caveat: str | None = None

    @property
    def title(self) -> str:
        return self.name or self.id

    @property
    def encoding(self) -> VocabularyKind | None:
        """OpenAI's encoding, where that is the model's only file."""
        kind = VOCABULARIES.get(self.vocabulary or "")
        return kind if kind and kind.is_openai and not (self.folder or self.repo) else None

    @property
    def spellings(self) -> list[str]:
        bare = [self.id, *self.names]
        return bare + [f"{prefix}/{name}" for prefix in self.prefixes for name in bare]

"""A model, built from a folder of its files."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from inspector.core.conversation import GREETING
from inspector.core.errors import FormatError, InputError
from inspector.core.notes import Note
from inspector.core.prompt import ChatFormat
from inspector.formats import CHAT_FORMATS
from inspector.formats.image_rules import ImageRule, rule_named
from inspector.formats.thinking import Thinking
from inspector.models import files
from inspector.models.catalog import Entry
from inspector.vocabulary import VOCABULARIES
from inspector.vocabulary.adjustments import named_tokens
from inspector.vocabulary.engine import Engine
from inspector.vocabulary.vocabulary import Vocabulary


@dataclass(frozen=True, eq=False)
class Model:
    entry: Entry
    vocabulary: Vocabulary
    format: ChatFormat | None
    context: int | None = None
    notes: list[Note] = field(default_factory=list)

    @property
    def chat_format(self) -> ChatFormat:
        if self.format is None:
            raise InputError(f"{self.entry.id} has no chat format, so it counts text only, not conversations")
        return self.format

    @cached_property
    def thinking(self) -> Thinking:
        return Thinking(self.chat_format, self.entry.thinking, self.entry.defaults)

    @property
    def image_rule(self) -> ImageRule:
        return rule_named(self.entry.images)


def build(entry: Entry, parts: files.Parts, folder: Path, config: dict[str, Any], compiling: Future[Engine]) -> Model:
    chat_format = _chat_format(parts.format, entry.layout, folder, config)
    if chat_format and chat_format.is_reviewed and not compiling.done():
        _warm_up(chat_format)
    engine = compiling.result()
    vocabulary = resolve_name(VOCABULARIES[parts.vocabulary].home)(engine, config)
    if chat_format and (missing := set(chat_format.controls) - set(vocabulary.added.values())):
        raise ValueError(f"the vocabulary lacks {min(missing)}, which the {parts.format} format needs")
    notes = [Note("model", None, entry.caveat)] if entry.caveat else []
    if engine.doubtful_setting and not entry.vocabulary:
        doubt = f"We follow tokenizer.json. `AutoTokenizer` may rebuild it because of `{engine.doubtful_setting}`"
        notes.append(Note("model", None, f"{doubt}, and then count some text differently."))
    return Model(entry, vocabulary, chat_format, entry.context or config.get("context"), notes)


def _warm_up(chat_format: ChatFormat) -> None:
    """A template is compiled on its first render, and again on its first traced one."""
    with suppress(FormatError):
        for conversation in (GREETING, GREETING.traced()):
            chat_format.render(conversation, {})


def _chat_format(name: str, layout: dict[str, Any], folder: Path, config: dict[str, Any]) -> ChatFormat | None:
    if (kind := CHAT_FORMATS[name]) is None:
        return None
    make: Callable[..., ChatFormat] = resolve_name(kind.home)
    if not kind.needs_template:
        return make(**layout)
    templates = files.read_templates(folder, config)
    if empty := [name for name, source in templates.items() if not source.strip()]:
        raise ValueError(f"the {empty[0]} chat template is empty")
    return make(templates, named_tokens(config)) if templates else None

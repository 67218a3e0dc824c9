"""A model, built from a folder of its files."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from inspector.core.errors import InputError
from inspector.core.notes import Note
from inspector.core.prompt import ChatFormat
from inspector.formats.deepseek import DeepSeekV4
from inspector.formats.jinja.format import JinjaFormat
from inspector.formats.kimi_k2 import KimiK2
from inspector.formats.kimi_k3 import CLOSE, END, OPEN, SEP, KimiK3
from inspector.formats.thinking import Thinking
from inspector.models import files
from inspector.models.catalog import Entry
from inspector.vocabulary.engine import Engine
from inspector.vocabulary.kimi import TiktokenVocabulary
from inspector.vocabulary.vocabulary import Vocabulary


@dataclass(frozen=True, eq=False)
class Model:
    entry: Entry
    vocabulary: Vocabulary
    format: ChatFormat | None
    notes: list[Note] = field(default_factory=list)

    @property
    def chat_format(self) -> ChatFormat:
        if self.format is None:
            raise InputError(f"{self.entry.id} has no chat format, so it counts text only, not conversations")
        return self.format

    @cached_property
    def thinking(self) -> Thinking:
        return Thinking(self.chat_format, self.entry.thinking)


def build(entry: Entry, folder: Path, engine: Engine) -> Model:
    config = files.read_config(folder)
    if (folder / "tokenizer.json").is_file():
        vocabulary = Vocabulary(engine)
    elif "added_tokens_decoder" in config:
        vocabulary = TiktokenVocabulary(engine, config)
    else:
        raise ValueError("tiktoken.model needs a tokenizer_config.json that names its control tokens")
    notes = [Note("model", None, entry.caveat)] if entry.caveat else []
    return Model(entry, vocabulary, _format(entry, folder, config, vocabulary), notes)


def _format(entry: Entry, folder: Path, config: dict[str, Any], vocabulary: Vocabulary) -> ChatFormat | None:
    is_kimi = isinstance(vocabulary, TiktokenVocabulary)
    # A model from outside the catalog names no format, and these vocabularies show that theirs is not plain Jinja.
    if is_kimi and {OPEN, CLOSE, SEP, END} <= set(vocabulary.added.values()) and entry.format != "text":
        return KimiK3()
    if entry.format == "kimi-k3":
        raise ValueError("the vocabulary lacks the control tokens of Kimi K3")
    if entry.format == "deepseek-v4":
        return DeepSeekV4()
    templates = files.read_templates(folder, config) if entry.format != "text" else {}
    if not templates:
        return None
    wants_typescript = entry.format == "kimi-k2" or (is_kimi and "tools_ts_str" in templates.get("default", ""))
    return (KimiK2 if wants_typescript else JinjaFormat)(templates, files.special_tokens(config))

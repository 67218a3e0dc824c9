"""A model's tokenizer and template files: which they are, and what they say."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from inspector.core import settings
from inspector.formats import CHAT_FORMATS
from inspector.models.catalog import Entry
from inspector.vocabulary import VOCABULARIES

TEMPLATES = {"default": "chat_template.jinja", "tool_use": "additional_chat_templates/tool_use.jinja"}
MODEL_CONFIG, TOKENIZER_CONFIG, PROCESSOR_TEMPLATE = "config.json", "tokenizer_config.json", "chat_template.json"
TOKEN_MAP, ADDED_TOKENS = "special_tokens_map.json", "added_tokens.json"
COMPANIONS = (MODEL_CONFIG, TOKENIZER_CONFIG, TOKEN_MAP, ADDED_TOKENS, *TEMPLATES.values(), PROCESSOR_TEMPLATE)
_WINDOW_KEYS = ("max_position_embeddings", "n_positions", "max_seq_len", "seq_length", "max_sequence_length")


def local_folder(entry: Entry) -> Path | None:
    """The model's own folder, or its place under TOKEN_INSPECTOR_MODELS."""
    if entry.folder:
        return Path(entry.folder)
    root = settings.models_folder()
    folder = Path(root).expanduser() / entry.repo if root and entry.repo else None
    return folder if folder and folder.is_dir() else None


def vocabulary_files(entry: Entry) -> list[str]:
    """The file that the entry names, or else each that it could have."""
    if entry.vocabulary:
        return [VOCABULARIES[entry.vocabulary].file]
    return [kind.file for kind in VOCABULARIES.values() if not kind.is_openai]


def vocabulary_file(entry: Entry, folder: Path) -> Path | None:
    return next((folder / name for name in vocabulary_files(entry) if (folder / name).is_file()), None)


class Parts(NamedTuple):
    """Names in the registries."""

    vocabulary: str
    format: str


def parts_of(entry: Entry, folder: Path) -> Parts:
    """As the entry names them. Only a model that the catalog does not describe is judged by its files."""
    if (path := vocabulary_file(entry, folder)) is None:
        raise ValueError(f"there is no {' or '.join(vocabulary_files(entry))}")
    if entry.vocabulary:
        return Parts(entry.vocabulary, entry.format)
    vocabulary = next(name for name, kind in VOCABULARIES.items() if kind.file == path.name)
    is_open = vocabulary == "kimi" and entry.format == "jinja"
    return Parts(vocabulary, _kimi_format(folder) if is_open else entry.format)


def _kimi_format(folder: Path) -> str:
    config = read_config(folder)
    if any(token["content"] == "<|end_of_msg|>" for token in config.get("added_tokens_decoder", {}).values()):
        return "kimi-k3"
    return "kimi-k2" if "tools_ts_str" in read_templates(folder, config).get("default", "") else "jinja"


def has_companions(entry: Entry, folder: Path) -> bool:
    """Whether the files that the model needs beside its vocabulary are there."""
    if entry.vocabulary and VOCABULARIES[entry.vocabulary].needs_config and not (folder / TOKENIZER_CONFIG).is_file():
        return False
    if not entry.vocabulary and not (folder / MODEL_CONFIG).is_file():
        return False
    kind = CHAT_FORMATS[entry.format]
    return not (kind and kind.needs_template) or bool(read_templates(folder, read_config(folder)))


def stamp(entry: Entry) -> tuple[object, ...]:
    """It changes when a local file of a model that the catalog does not describe is edited."""
    if entry.vocabulary or (folder := local_folder(entry)) is None:
        return ()
    found = []
    for name in (*COMPANIONS, *vocabulary_files(entry)):
        with suppress(OSError):
            status = os.stat(f"{folder}/{name}")
            found.append((name, status.st_mtime_ns, status.st_size))
    return tuple(found)


def read_config(folder: Path) -> dict[str, Any]:
    """The tokenizer's settings, merged as `AutoTokenizer` merges them, with the model's type and context window."""
    config = _read_json(folder / PROCESSOR_TEMPLATE) | _read_json(folder / TOKENIZER_CONFIG)
    if "added_tokens_decoder" not in config:  # Only then are the two older files read.
        config |= _read_json(folder / TOKEN_MAP)
        config["older_added_tokens"] = _read_json(folder / ADDED_TOKENS)
    model = _read_json(folder / MODEL_CONFIG)
    text_model = model | (model.get("text_config") or {})
    window = next((text_model[key] for key in _WINDOW_KEYS if type(text_model.get(key)) is int), None)
    return config | {"model_type": model.get("model_type"), "context": window}


def _read_json(path: Path) -> dict[str, Any]:
    try:
        return {**json.loads(path.read_bytes())} if path.is_file() else {}
    except (ValueError, TypeError) as error:
        raise ValueError(f"{path.name}: {error}") from None


def read_templates(folder: Path, config: dict[str, Any]) -> dict[str, str]:
    """Templates by name. Files of their own win over the config."""
    files = {name: folder / file for name, file in TEMPLATES.items() if (folder / file).is_file()}
    if files:
        return {name: file.read_text("utf-8-sig") for name, file in files.items()}
    listed = config.get("chat_template") or {}
    if isinstance(listed, list):
        return {item["name"]: item["template"] for item in listed}
    return {"default": listed} if isinstance(listed, str) else dict(listed)

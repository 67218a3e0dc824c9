"""A model's tokenizer and template files: which they are, and what they say."""

import json
from pathlib import Path
from typing import Any, NamedTuple

from inspector.core import settings
from inspector.formats import CHAT_FORMATS
from inspector.models.catalog import Entry
from inspector.vocabulary import VOCABULARIES

CONFIGS = ("special_tokens_map.json", "tokenizer_config.json")
TEMPLATES = {"default": "chat_template.jinja", "tool_use": "additional_chat_templates/tool_use.jinja"}
PROCESSOR_TEMPLATE = "chat_template.json"
COMPANIONS = (*CONFIGS, *TEMPLATES.values(), PROCESSOR_TEMPLATE)


def local_folder(entry: Entry) -> Path | None:
    """The model's own folder, or its place under TOKEN_INSPECTOR_MODELS."""
    if entry.folder:
        return Path(entry.folder)
    root = settings.models_folder()
    folder = Path(root).expanduser() / entry.repo if root and entry.repo else None
    return folder if folder and folder.is_dir() else None


def vocabulary_files(entry: Entry) -> list[str]:
    """The file that the entry names, or else each that it could have."""
    return [VOCABULARIES[entry.vocabulary].file] if entry.vocabulary else [kind.file for kind in VOCABULARIES.values()]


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
    if entry.vocabulary and VOCABULARIES[entry.vocabulary].needs_config and not read_config(folder):
        return False
    kind = CHAT_FORMATS[entry.format]
    return not (kind and kind.needs_template) or bool(read_templates(folder, read_config(folder)))


def read_config(folder: Path) -> dict[str, Any]:
    config: dict[str, Any] = {}
    for name in (PROCESSOR_TEMPLATE, *CONFIGS):
        if (folder / name).is_file():
            try:
                config |= json.loads((folder / name).read_bytes())
            except (ValueError, TypeError) as error:
                raise ValueError(f"{name}: {error}") from None
    return config


def read_templates(folder: Path, config: dict[str, Any]) -> dict[str, str]:
    """Templates by name. Files of their own win over the config."""
    files = {name: folder / file for name, file in TEMPLATES.items() if (folder / file).is_file()}
    if files:
        return {name: file.read_text("utf-8-sig") for name, file in files.items()}
    listed = config.get("chat_template") or {}
    if isinstance(listed, list):
        return {item["name"]: item["template"] for item in listed}
    return {"default": listed} if isinstance(listed, str) else dict(listed)


def special_tokens(config: dict[str, Any]) -> dict[str, str]:
    """The named tokens, such as `bos_token`, that a template gets as variables."""
    named = {key: token for key, token in config.items() if key.endswith("_token")}
    if isinstance(extra := config.get("extra_special_tokens"), dict):
        named |= extra
    texts = {key: token.get("content") if isinstance(token, dict) else token for key, token in named.items()}
    return {key: text for key, text in texts.items() if isinstance(text, str)}

"""A model's tokenizer and template files: which they are, and what they say."""

import json
import os
from pathlib import Path
from typing import Any

from inspector.models.catalog import Entry

VOCABULARIES = ("tokenizer.json", "tiktoken.model")
CONFIGS = ("special_tokens_map.json", "tokenizer_config.json")
TEMPLATES = {"default": "chat_template.jinja", "tool_use": "additional_chat_templates/tool_use.jinja"}
PROCESSOR_TEMPLATE = "chat_template.json"
COMPANIONS = (*CONFIGS, *TEMPLATES.values(), PROCESSOR_TEMPLATE)


def local_folder(entry: Entry) -> Path | None:
    """The model's own folder, or its place under TOKEN_INSPECTOR_MODELS."""
    if entry.folder:
        return Path(entry.folder)
    root = os.environ.get("TOKEN_INSPECTOR_MODELS")
    folder = Path(root).expanduser() / entry.repo if root and entry.repo else None
    return folder if folder and folder.is_dir() else None


def vocabulary_file(folder: Path) -> Path | None:
    return next((folder / name for name in VOCABULARIES if (folder / name).is_file()), None)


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

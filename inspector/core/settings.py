"""Every setting. Each is an environment variable, read when it is needed and never written."""

import os
from pathlib import Path

import platformdirs


def _text(name: str) -> str:
    return os.environ.get(f"TOKEN_INSPECTOR_{name}", "").strip()


def _list(name: str) -> list[str]:
    return [item.strip() for item in _text(name).split(",") if item.strip()]


def models_folder() -> str:
    return _text("MODELS")


def catalog_file() -> str:
    return _text("CATALOG")


def cache_folder() -> Path:
    return Path(_text("CACHE") or platformdirs.user_cache_dir("token-inspector")).expanduser()


def api_keys() -> list[str]:
    return _list("API_KEYS")


def preloaded_models() -> list[str]:
    return _list("PRELOAD")


def trusts_visitors() -> bool:
    return _text("TRUST_VISITORS").lower() in ("1", "true", "yes")

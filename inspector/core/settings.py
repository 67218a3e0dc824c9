"""Every setting. Each is an environment variable, read when it is needed and never written."""

import os
import tempfile
from pathlib import Path

import platformdirs

from inspector.core.errors import InspectorError

ENCODINGS_URL = "https://openaipublic.blob.core.windows.net/encodings"
MODEL_MEGABYTES = 1100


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


def tiktoken_cache_folder() -> Path | None:
    """By `tiktoken`'s own variables. An empty one turns its cache off."""
    default = os.path.join(tempfile.gettempdir(), "data-gym-cache")
    folder = os.environ.get("TIKTOKEN_CACHE_DIR", os.environ.get("DATA_GYM_CACHE_DIR", default))
    return Path(folder) if folder else None


def encodings_url() -> str:
    return _text("ENCODINGS_URL").rstrip("/") or ENCODINGS_URL


def model_megabytes() -> int:
    """How much memory the loaded vocabularies may hold."""
    text = _text("MODEL_MB") or str(MODEL_MEGABYTES)
    if not text.isdecimal():
        raise InspectorError(f"TOKEN_INSPECTOR_MODEL_MB must be a whole number of megabytes, not {text!r}")
    return int(text)


def api_keys() -> list[str]:
    return _list("API_KEYS")


def allowed_hosts() -> list[str]:
    return [host.lower() for host in _list("ALLOWED_HOSTS")]


def preloaded_models() -> list[str]:
    return _list("PRELOAD")


def trusts_visitors() -> bool:
    return _text("TRUST_VISITORS").lower() in ("1", "true", "yes")

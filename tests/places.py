"""Where test input that is not in the repository lives. Standard library only."""

import hashlib
import os
import shutil
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
MODELS = Path(os.environ.get("TOKEN_INSPECTOR_MODELS") or SHARED / "models")
REFERENCES = ROOT / ".references"
CORPUS = REFERENCES / "corpus.json"
EXPECTED = ROOT / "tests" / "reference" / "expected.json"
# Of these two we have a copy of the template, and no vocabulary.
TEMPLATES_ONLY = {"Hy3": "tencent/Hy3", "Laguna-S-2.1": "poolside/Laguna-S-2.1"}
ENCODINGS = SHARED / "encodings"


def tiktoken_name(file):
    """`tiktoken` caches an encoding under the hash of its address."""
    return hashlib.sha1(f"https://openaipublic.blob.core.windows.net/encodings/{file}".encode()).hexdigest()


def fill_tiktoken_cache(folder):
    for path in ENCODINGS.glob("*.tiktoken"):
        shutil.copyfile(path, Path(folder, tiktoken_name(path.name)))

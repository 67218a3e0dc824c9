"""Writing a cache file that other processes may be reading."""

import tempfile
from pathlib import Path


def write_whole(path: Path, data: bytes) -> bool:
    """The file appears complete or not at all. Returns whether it could be written."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            draft = Path(scratch, path.name)
            draft.write_bytes(data)
            draft.replace(path)
    except OSError:
        return False
    return True

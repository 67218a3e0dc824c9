import io
import json
from pathlib import Path

import pytest

from inspector.cli import main


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """A command in an empty folder, and in this process, which is far quicker. It first writes the given files."""
    monkeypatch.chdir(tmp_path)

    def run(command, files=None, input=None):
        if input is not None:
            monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(input)))
        for name, content in (files or {}).items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            text = json.dumps(content) if isinstance(content, dict | list) else content
            Path(name).write_bytes(text.encode() if isinstance(text, str) else text)
        return main(command.split()), *capsys.readouterr()

    return run

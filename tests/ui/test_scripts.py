"""The unit tests of the page's JavaScript."""

import shutil
import subprocess
from pathlib import Path

import pytest


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js 20 or later")
@pytest.mark.parametrize("file", sorted(Path(__file__).with_name("web").glob("*.test.js")), ids=lambda file: file.name)
def test_pure_functions(file):
    done = subprocess.run(["node", file], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr

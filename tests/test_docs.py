"""The docs' examples run, and print what they show."""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.places import ROOT
from tests.support import GLM, KIMI_K3, need_files
from tools import model_table

DOCS = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]


def examples(language):
    blocks = {doc: re.findall(rf"(?s)```{language}\n(.*?)```", doc.read_text("utf-8")) for doc in DOCS}
    return [pytest.param("".join(found), id=doc.name) for doc, found in blocks.items() if found]


@pytest.mark.parametrize("text", examples("console"))
def test_shell_examples(text, site, tmp_path):
    need_files(GLM, KIMI_K3)
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for command, shown in re.findall(r"(?m)^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", text):
        command = command.replace("http://localhost:8501", site.url)
        done = subprocess.run(command, shell=True, cwd=tmp_path, env=env, capture_output=True, encoding="utf-8")
        printed = (done.stdout + done.stderr).strip()
        assert doctest.OutputChecker().check_output(shown.strip(), printed, doctest.ELLIPSIS), (command, printed)


@pytest.mark.parametrize("text", examples("pycon"))
def test_python_examples(text, site):
    need_files(GLM, KIMI_K3)
    test = doctest.DocTestParser().get_doctest(text.replace("http://localhost:8501", site.url), {}, "docs", None, 0)
    failed, tried = doctest.DocTestRunner().run(test)
    assert tried and not failed


def test_the_model_table_is_the_catalogs():
    assert model_table.DOC.read_text("utf-8") == model_table.updated_doc()


@pytest.mark.parametrize("doc", DOCS, ids=lambda doc: doc.name)
def test_links(doc):
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", doc.read_text("utf-8")):
        assert (doc.parent / target).exists()

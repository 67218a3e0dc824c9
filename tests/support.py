"""Helpers that the tests share."""

import base64
import io
import json
import os
import struct
import subprocess
import sys
import textwrap
import zlib
from dataclasses import replace
from functools import cache

import PIL.Image
import pytest
from tokenizers import Tokenizer, decoders, models

from inspector.analysis.subject import Subject
from inspector.analysis.units import units
from inspector.core.errors import ModelUnavailableError
from inspector.formats.jinja.format import JinjaFormat
from inspector.inspection.result import explain
from inspector.models import hub
from inspector.models.catalog import resolve
from inspector.models.files import local_folder
from inspector.models.loading import is_on_this_machine, load
from inspector.request.recognise import read
from inspector.vocabulary.from_ranks import BYTE_CHARACTERS
from tests.places import EXPECTED, ROOT, SHARED
from tests.samples import SPECIAL_TOKENS

GLM, NEMOTRON, MINIMAX = "GLM-5.2-3BIT-REAP", "Nemotron3Ultra-3BIT-REAP", "MiniMax-M3-3BIT-REAP"
INKLING, MIMO = "inkling-W4A16-AUTOROUND-REAP", "MiMo-V2.5-W8A16"
KIMI_K3, KIMI_K2 = "Kimi-K3-3BIT-REAP", "Kimi-K2.6-W4A16-AUTOROUND-REAP"
DEEPSEEK_PRO, DEEPSEEK = "DeepSeek-V4-Pro-0813-3BIT-REAP", "DeepSeek-V4-Flash-0731-W4A16-AUTOROUND-REAP"
HOSTED = [GLM, NEMOTRON, MINIMAX, INKLING, MIMO, KIMI_K3, KIMI_K2, DEEPSEEK]

# With the tiny vocabulary, every byte is one token, and so are <s> and </s>.
TINY_TEMPLATE = (
    "{% for tool in tools or [] %}{{ tool | tojson }}{% endfor %}"
    "{% for m in messages %}<s>{{ m.role }}:{{ m.content }}"
    "{% for c in m.tool_calls %}{{ c.function.name }}{{ c.function.arguments | tojson }}{% endfor %}</s>{% endfor %}"
    "{% if add_generation_prompt %}<s>{% endif %}"
)


def write_model(folder, template=TINY_TEMPLATE, merges=()):
    vocab = {chr(character): byte for byte, character in BYTE_CHARACTERS.items()}
    vocab |= {left + right: 256 + rank for rank, (left, right) in enumerate(merges)}
    tokenizer = Tokenizer(models.BPE(vocab, [*merges], byte_level=True))
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.add_special_tokens(["<s>", "</s>"])
    folder.mkdir(parents=True, exist_ok=True)
    tokenizer.save(folder / "tokenizer.json")
    (folder / "tokenizer_config.json").write_text(json.dumps(SPECIAL_TOKENS))
    if template is not None:
        (folder / "chat_template.jinja").write_text(template, "utf-8")
    return folder


def need(name):
    """The loaded model. Skips if it is neither on this machine nor to be had from the Hub."""
    entry = resolve(name)
    if not _can_load(entry):
        pytest.skip(f"needs the files of {entry.id}, from the Hub, in TOKEN_INSPECTOR_MODELS or in ../shared")
    return load(entry)


def need_files(*names):
    """As `need`, where another process is to load them."""
    for name in names:
        if not is_on_this_machine(resolve(name)):
            need(name)


@cache
def _can_load(entry):
    try:
        return bool(load(entry))
    except ModelUnavailableError:
        if local_folder(entry):
            raise
        return False


def folder_of(entry):
    """Where the model's files are."""
    load(entry)
    return local_folder(entry) or (hub.cached(entry, entry.revision) or hub.cached(entry, "main")).folder


def shared(path):
    if not (SHARED / path).exists():
        pytest.skip(f"needs ../shared/{path}")
    return (SHARED / path).read_text("utf-8")


def shared_rows(path):
    return [json.loads(line) for line in shared(path).split("\n") if line]


def expected(section):
    """Rows of name, case and value, from `python3 tools/run.py expected`."""
    return [row[1:] for row in json.loads(EXPECTED.read_text()) if row[0] == section]


@cache
def _with_template(source, model):
    return replace(need(model), format=JinjaFormat({"default": source}, SPECIAL_TOKENS))


def through(template, body, model="Tiny", wire=None):
    """Inspect a body with any template, on that model's vocabulary."""
    return explain(read(body, wire), _with_template(template, model))


def without(body, *kinds):
    """The request less its units of those kinds."""
    subject = Subject.of(body, "Tiny", None, None, None)
    edits = [edit for unit in units(subject.conversation) if unit.kind in kinds for edit in unit.edits]
    return subject.edited(edits).value


def texts(inspection):
    """The text under each path."""
    found = {}
    for segment in inspection.segments:
        if segment.path:
            found[segment.path] = found.get(segment.path, "") + segment.text
    return found


def noted(inspection, kind):
    return [note.path for note in inspection.notes if note.kind == kind]


def assert_adds_up(inspection):
    assert "".join(segment.text for segment in inspection.segments) == inspection.prompt
    assert sum(segment.tokens for segment in inspection.segments) == inspection.total
    assert all(segment.tokens >= 0 for segment in inspection.segments)


def picture(width, height, kind="PNG"):
    PIL.Image.new("RGB", (width, height), "teal").save(file := io.BytesIO(), kind)
    return file.getvalue()


def png_header(width, height):
    chunk = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n\0\0\0\x0d" + chunk + struct.pack(">I", zlib.crc32(chunk)) + b"\0\0\0\0IDAT"


def image_url(data):
    url = data if isinstance(data, str) else "data:image/png;base64," + base64.b64encode(data).decode()
    return {"type": "image_url", "image_url": {"url": url}}


def image_block(data):
    source = {"type": "base64", "media_type": "image/png", "data": base64.b64encode(data).decode()}
    return {"type": "image", "source": source}


def cli(*words, input=b"", python=(), **env):
    command = [sys.executable, *python, "-m", "inspector", *map(str, words)]
    done = subprocess.run(command, input=input, capture_output=True, cwd=ROOT, env=os.environ | env, timeout=120)
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def python(code, **env):
    """What `code` prints in a new process."""
    command = [sys.executable, "-c", textwrap.dedent(code)]
    return subprocess.check_output(command, cwd=ROOT, env=os.environ | env, text=True, timeout=120).strip()

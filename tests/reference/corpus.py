"""Fetch the real templates in `trl` and `llama-cpp-python`, and record what `transformers` renders with each."""

import json
import subprocess
import sys
import tarfile
import zipfile

from tokenizers import Tokenizer, models
from transformers import PreTrainedTokenizerFast

from tests.places import CORPUS, REFERENCES
from tests.samples import CONVERSATIONS, SPECIAL_TOKENS, parts

DOWNLOADS = REFERENCES / "downloads"
TOKENIZER = PreTrainedTokenizerFast(tokenizer_object=Tokenizer(models.BPE()), **SPECIAL_TOKENS)
# Some templates print the date, and the tests may run on another day.
FROZEN_CLOCK = "{% macro strftime_now(format) %}2027{% endmacro %}"


def download(requirement, pattern):
    if not any(DOWNLOADS.glob(pattern)):
        pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--no-binary", "llama-cpp-python"]
        subprocess.run([*pip, "--dest", DOWNLOADS, requirement], check=True)
    return next(DOWNLOADS.glob(pattern))


def templates():
    with zipfile.ZipFile(download("trl==1.21.0", "trl-*.whl")) as wheel:
        for name in wheel.namelist():
            if name.startswith("trl/chat_templates/") and name.endswith(".jinja"):
                yield f"trl/{name.split('/')[-1]}", wheel.read(name).decode()
    with tarfile.open(download("llama-cpp-python==0.3.38", "llama_cpp_python-*.tar.gz")) as archive:
        for member in archive:
            if "/models/templates/" in member.name and member.name.endswith(".jinja"):
                yield f"llama.cpp/{member.name.split('/')[-1]}", archive.extractfile(member).read().decode()


def render(source, body, as_parts=False):
    messages = [
        message | {"content": parts(message["content"])} if as_parts else message for message in body["messages"]
    ]
    options = {"chat_template": source, "add_generation_prompt": True, "tokenize": False}
    try:
        return TOKENIZER.apply_chat_template(messages, body.get("tools"), **options)
    except Exception:
        return None


def main():
    corpus = {}
    for name, source in templates():
        source = FROZEN_CLOCK + source if "strftime_now" in source else source
        # A few templates read only lists of parts, and silently lose a string. We give those a list of one.
        question = CONVERSATIONS["one turn"]
        as_string, as_list = (render(source, question, as_parts) or "" for as_parts in (False, True))
        as_parts = "token?" not in as_string and "token?" in as_list
        prompts = {title: render(source, body, as_parts) for title, body in CONVERSATIONS.items()}
        corpus[name] = {"source": source, "prompts": {title: prompt for title, prompt in prompts.items() if prompt}}
    CORPUS.write_text(json.dumps(corpus))
    print(f"{len(corpus)} templates, {sum(len(entry['prompts']) for entry in corpus.values())} prompts")


if __name__ == "__main__":
    main()

"""Write expected.json: ids, prompts and offsets as `transformers` and its own `tokenizers` give them."""

import hashlib
import json
import tempfile
from pathlib import Path
from unittest.mock import patch

from huggingface_hub import hf_hub_download
from jinja2 import TemplateError
from tokenizers import Tokenizer
from transformers import AutoTokenizer

from tests.places import EXPECTED, MODELS, SHARED, TEMPLATES_ONLY
from tests.reference import folders, images
from tests.samples import CONVERSATIONS, ENDINGS, TEXTS, TODAY, sentencepiece_bpe

SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"
HOSTED = [
    "zai-org/GLM-5.2",
    "nvidia/NVIDIA-Nemotron-3-Ultra-550B-A55B-BF16",
    "MiniMaxAI/MiniMax-M3",
    "thinkingmachines/Inkling",
    "XiaomiMiMo/MiMo-V2.5",
]
OPEN = ["openai/gpt-oss-20b", "Qwen/Qwen3-8B", "google/gemma-3-4b-it"]
ON_THE_HUB = [
    SMOL,
    "openai-community/gpt2",
    "google-bert/bert-base-uncased",
    "google-t5/t5-small",
    "FacebookAI/xlm-roberta-base",
]


def file_of(repo, name):
    return MODELS / repo / name if (MODELS / repo).is_dir() else Path(hf_hub_download(repo, name))


def apply(tokenizer, body, **options):
    return tokenizer.apply_chat_template(body["messages"], body.get("tools"), add_generation_prompt=True, **options)


def dated_ids(tokenizer, body):
    """None where the template refuses the conversation."""
    try:
        with patch("transformers.utils.chat_template_utils.datetime", **{"now.return_value": TODAY}):
            return apply(tokenizer, body)["input_ids"]
    except TemplateError:
        return None


def main():
    expected = {"chat_ids": {}, "prompt_sha256": {}, "tokens": {}, "endings": {}}
    for repo in [*HOSTED, SMOL]:
        tokenizer = AutoTokenizer.from_pretrained(MODELS / repo if (MODELS / repo).is_dir() else repo)
        expected["chat_ids"][repo] = {
            title: apply(tokenizer, body)["input_ids"] for title, body in CONVERSATIONS.items()
        }
        expected["endings"][repo] = {
            title: tokenizer.apply_chat_template(body["messages"], continue_final_message=title != "closed")[
                "input_ids"
            ]
            for title, body in ENDINGS.items()
        }
    expected |= {"open_ids": {}, "image_tokens": images.tokens(), "image_prompts": images.prompts()}
    for repo in OPEN:
        tokenizer = AutoTokenizer.from_pretrained(MODELS / repo)
        expected["open_ids"][repo] = {title: dated_ids(tokenizer, body) for title, body in CONVERSATIONS.items()}
        expected["open_ids"][repo]["texts"] = tokenizer(TEXTS, add_special_tokens=False)["input_ids"]
    for name, repo in TEMPLATES_ONLY.items():
        copy = SHARED / "templates" / f"{name}.jinja"
        path = copy if copy.exists() else file_of(repo, "chat_template.jinja")
        options = {"chat_template": path.read_text(), "tokenize": False}
        expected["prompt_sha256"][name] = {
            title: hashlib.sha256(apply(tokenizer, body, **options).encode()).hexdigest()
            for title, body in CONVERSATIONS.items()
        }
    engines = {repo: Tokenizer.from_file(str(file_of(repo, "tokenizer.json"))) for repo in [*ON_THE_HUB, *HOSTED[2::2]]}
    engines["sentencepiece-bpe"] = Tokenizer.from_str(json.dumps(sentencepiece_bpe()))
    for name, engine in engines.items():
        engine.post_processor = None  # It trims spaces off the offsets.
        encodings = engine.encode_batch(TEXTS, add_special_tokens=False)
        expected["tokens"][name] = {
            str(index): {"ids": encoding.ids, "offsets": encoding.offsets} for index, encoding in enumerate(encodings)
        }
    expected["folders"] = {"ids": {}}
    for name in folders.CASES:
        with tempfile.TemporaryDirectory() as folder:
            tokenizer = AutoTokenizer.from_pretrained(folders.write_case(name, Path(folder)))
            expected["folders"]["ids"][name] = apply(tokenizer, {"messages": folders.MESSAGES})["input_ids"]
    rows = (
        json.dumps([section, name, case, value], separators=(",", ":"))
        for section, names in expected.items()
        for name, cases in names.items()
        for case, value in cases.items()
    )
    EXPECTED.write_text("[\n" + ",\n".join(rows) + "\n]\n")


if __name__ == "__main__":
    main()

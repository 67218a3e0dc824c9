"""Small models whose files say more than their `tokenizer.json` does. Standard library only."""

import json

from tests.samples import sentencepiece_bpe

TEMPLATE = "{{ bos_token }}{% for m in messages %}<|turn|>{{ m.content }}{{ eos_token }} and{% endfor %}"
MESSAGES = [{"role": "user", "content": "Hello <|extra|> a</s>Hello"}]
_PLAIN, _LLAMA = {"tokenizer_class": "PreTrainedTokenizerFast"}, {"tokenizer_class": "LlamaTokenizerFast"}
_DECODER = {"added_tokens_decoder": {"296": {"content": "<|turn|>", "special": True, "normalized": False}}}
_MAP = {"special_tokens_map.json": {"eos_token": "</s>"}}

# The `tokenizer_config.json` of each, and its other files.
CASES = {
    "added_tokens_decoder": (_PLAIN | _DECODER, {}),
    "added_tokens.json": (_PLAIN, {"added_tokens.json": {"<|extra|>": 297, "<|turn|>": 296}}),
    "additional_special_tokens": (_PLAIN | {"additional_special_tokens": ["<|turn|>", "<|extra|>"]}, {}),
    "the map wins": (_PLAIN | {"eos_token": "<unk>"}, _MAP),
    "the map loses to a decoder": (_PLAIN | _DECODER | {"eos_token": "<unk>"}, _MAP),
    "split_special_tokens": (_PLAIN | _DECODER | {"split_special_tokens": True}, {}),
    "default BOS and EOS": (_LLAMA, {}),
    "legacy": (_LLAMA | {"legacy": True}, {}),
    "add_prefix_space": (_LLAMA | {"add_prefix_space": False, "bos_token": None}, {}),
}


def write_case(name, folder):
    config, others = CASES[name]
    files = {"tokenizer.json": sentencepiece_bpe(), "tokenizer_config.json": config | {"chat_template": TEMPLATE}}
    for file, value in (files | others).items():
        (folder / file).write_text(json.dumps(value))
    return folder

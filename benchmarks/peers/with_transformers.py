"""Counting the usual way. As a script: `with_transformers.py FOLDER FILE`."""

import json
import sys
from pathlib import Path

from transformers import AutoTokenizer


def load(folder):
    return AutoTokenizer.from_pretrained(folder)


def encode(tokenizer, value):
    if isinstance(value, str):
        return tokenizer.encode(value, add_special_tokens=False)
    for message in value["messages"]:
        for call in message.get("tool_calls", ()):
            call["function"]["arguments"] = json.loads(call["function"]["arguments"])
    return tokenizer.apply_chat_template(value["messages"], value.get("tools"), add_generation_prompt=True)["input_ids"]


if __name__ == "__main__":
    path = Path(sys.argv[2])
    text = path.read_bytes().decode()
    print(len(encode(load(sys.argv[1]), json.loads(text) if path.suffix == ".json" else text)))

"""A log's totals, the usual way: `batched_transformers.py FOLDER FILE` prints the seconds and the totals."""

import json
import sys
import time

from benchmarks.peers.with_transformers import load


def totals(tokenizer, path):
    with open(path) as file:
        bodies = [json.loads(line) for line in file]
    conversations = [body["messages"] for body in bodies]
    for call in (call for messages in conversations for message in messages for call in message.get("tool_calls", ())):
        call["function"]["arguments"] = json.loads(call["function"]["arguments"])
    batch = tokenizer.apply_chat_template(conversations, bodies[0].get("tools"), add_generation_prompt=True)
    return [len(ids) for ids in batch["input_ids"]]


if __name__ == "__main__":
    tokenizer = load(sys.argv[1])
    tokenizer.apply_chat_template([{"role": "user", "content": "Compile the template first."}])
    start = time.perf_counter()
    found = totals(tokenizer, sys.argv[2])
    print(json.dumps([time.perf_counter() - start, found]))

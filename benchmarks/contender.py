"""One contender, in a process and an environment of its own: `python -m benchmarks.contender NAME FOLDER MODEL`.

Each line of input names an input. Each line of output is the seconds that it took, and a hash of its ids.
"""

import base64
import hashlib
import json
import sys
import time
from pathlib import Path

from benchmarks import inputs


def ours(folder, model):
    from inspector import count, inspect

    return (lambda value: count(value, model)), (lambda value, _: inspect(value, model).ids)


def ours_inspecting(folder, model):
    from inspector import inspect

    return (lambda value: inspect(value, model)), (lambda _, result: result.ids)


def tokenizers(folder, model):
    from tokenizers import Tokenizer

    encoder = Tokenizer.from_file(folder / "tokenizer.json").compile()
    return (lambda text: encoder.encode(text, add_special_tokens=False)), (lambda _, result: result.ids)


def transformers(folder, model):
    from benchmarks.peers.with_transformers import encode, load

    tokenizer = load(folder)
    return (lambda value: encode(tokenizer, value)), (lambda _, ids: ids)


def renderers(folder, model):
    import renderers

    from benchmarks.peers.with_transformers import load

    configs = {
        "nvidia": renderers.Nemotron3UltraRendererConfig,
        "thinkingmachines": renderers.InklingRendererConfig,
        "deepseek-ai": renderers.DeepSeekV4RendererConfig,
    }
    renderer = renderers.create_renderer(load(folder), configs[folder.parent.name]())

    def render(body):
        return renderer.render(body["messages"], tools=body["tools"], add_generation_prompt=True)

    return render, (lambda _, result: result.token_ids)


def gigatoken(folder, model):
    import gigatoken

    return gigatoken.Tokenizer(folder / "tokenizer.json").encode, (lambda _, ids: ids.tolist())


def fastokens(folder, model):
    import fastokens

    return fastokens.Tokenizer.from_file(str(folder / "tokenizer.json")).encode, (lambda _, result: result.ids)


def tiktoken(folder, model):
    """Moonshot's tokenizer is `tiktoken` on chunks of 400,000 characters. Its pattern comes in place of the model."""
    import tiktoken

    lines = map(bytes.split, (folder / "tiktoken.model").read_bytes().splitlines())
    ranks = {base64.b64decode(token): int(rank) for token, rank in lines}
    encoder = tiktoken.Encoding("kimi", pat_str=model, mergeable_ranks=ranks, special_tokens={})

    def encode(text):
        return [encoder.encode_ordinary(text[start : start + 400_000]) for start in range(0, len(text), 400_000)]

    return encode, (lambda _, chunks: [id for chunk in chunks for id in chunk])


def main(name, folder, model):
    work, ids_of = globals()[name](Path(folder), model)
    for line in sys.stdin:
        maker, *arguments = json.loads(line)
        value = getattr(inputs, maker)(*arguments)
        start = time.perf_counter()
        result = work(value)
        seconds = time.perf_counter() - start
        print(json.dumps([seconds, hashlib.sha256(str(ids_of(value, result)).encode()).hexdigest()]), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])

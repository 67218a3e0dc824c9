"""A plain Starlette route around `transformers`."""

import os

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.responses import JSONResponse
from starlette.routing import Route

from benchmarks.peers.with_transformers import encode, load

TOKENIZER = load(os.environ["MODEL_FOLDER"])


async def tokenize(request):
    body = await request.json()
    return JSONResponse({"tokens": len(await run_in_threadpool(encode, TOKENIZER, body.get("text", body)))})


app = Starlette(routes=[Route("/v1/tokenize", tokenize, methods=["POST"])])

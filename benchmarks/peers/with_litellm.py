"""`litellm`'s count of each Chat Completions body on standard input. It needs the encodings in TIKTOKEN_CACHE_DIR."""

import json
import os
import socket
import sys


def refuse(*_, **__):
    raise OSError("This peer stays offline")


def total(body):
    tools = body.get("tools") or [{"type": "function", "function": each} for each in body.get("functions", [])]
    try:
        return litellm.token_counter(
            body["model"], messages=body["messages"], tools=tools or None, tool_choice=body.get("tool_choice")
        )
    except Exception:  # A body that it cannot count is a miss.
        return None


socket.socket.connect = socket.getaddrinfo = refuse
os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"
os.environ["CUSTOM_TIKTOKEN_CACHE_DIR"] = os.environ["TIKTOKEN_CACHE_DIR"]
import litellm  # noqa: E402  It would fetch its prices on import.

print(json.dumps([total(body) for body in json.load(sys.stdin)]))

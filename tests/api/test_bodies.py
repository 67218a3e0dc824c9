"""Large bodies take turns, and short ones take no thread."""

import asyncio
import json
from unittest.mock import AsyncMock

import httpx
import pytest

from inspector.api import app, bodies, endpoints
from inspector.models.catalog import known
from inspector.models.loading import load
from tests.samples import user

BODY = json.dumps({"model": "Tiny", "text": "abc"}).encode()


@pytest.fixture
def post(monkeypatch):
    monkeypatch.setenv("TOKEN_INSPECTOR_API_KEYS", "key")
    monkeypatch.setattr(bodies, "_turns", asyncio.Semaphore(bodies.LARGE_AT_ONCE))  # Each test has its own loop.
    client = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://localhost")
    fixed = {"Content-Type": "application/json", "x-api-key": "key"}
    return lambda content, headers: client.post("/v1/tokenize", content=content, headers=fixed | headers)


async def paused_body(begun, resume):
    yield BODY + b" " * bodies.LARGE_BYTES
    begun.append(True)
    await resume.wait()
    yield b" "


@pytest.mark.parametrize("headers", [{}, {"Content-Length": str(len(BODY) + bodies.LARGE_BYTES + 1)}])
def test_large_bodies_take_turns_and_small_ones_do_not_wait(post, headers):
    async def run():
        begun, resume = [], asyncio.Event()
        large = [asyncio.create_task(post(paused_body(begun, resume), headers)) for _ in range(5)]
        for _ in range(100):
            await asyncio.sleep(0)
        assert (await post(BODY, {})).json()["tokens"] == 3
        assert len(begun) == bodies.LARGE_AT_ONCE
        resume.set()
        assert [reply.json()["tokens"] for reply in await asyncio.gather(*large)] == [3] * 5

    asyncio.run(run())


def test_a_sender_who_stalls_loses_the_turn(post, monkeypatch):
    monkeypatch.setattr(bodies, "SECONDS_PER_STEP", 0.01)

    async def run():
        return await asyncio.gather(*(post(paused_body([], asyncio.Event()), {}) for _ in range(3)))

    assert [reply.status_code for reply in asyncio.run(run())] == [408] * 3


@pytest.mark.parametrize("is_reviewed", [True, False])
def test_a_short_body_takes_a_thread_only_for_an_unreviewed_template(post, monkeypatch, is_reviewed):
    if is_reviewed:
        monkeypatch.setattr(load(known("Tiny")).chat_format, "is_reviewed", True)
    monkeypatch.setattr(endpoints, "run_in_threadpool", spy := AsyncMock(wraps=endpoints.run_in_threadpool))
    assert asyncio.run(post(json.dumps({"model": "Tiny", "messages": [user("Hi")]}), {})).is_success
    assert spy.call_count == (0 if is_reviewed else 1)

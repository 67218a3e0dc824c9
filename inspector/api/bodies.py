"""Reading bodies. Large ones take turns, which bounds their memory and leaves threads for everyone else."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.requests import Request

from inspector.core.limits import MAX_BODY_BYTES

LARGE_BYTES = 1024 * 1024
LARGE_AT_ONCE = 2
SECONDS_PER_STEP = 20.0  # For each LARGE_BYTES to arrive, so that a sender who stalls cannot keep a turn.

_turns = asyncio.Semaphore(LARGE_AT_ONCE)


class StalledError(Exception):
    pass


def declared_size(request: Request) -> int:
    return int(request.headers.get("content-length", 0))


@asynccontextmanager
async def body_in_turn(request: Request, kept_size: int = 0) -> AsyncIterator[bytes]:
    """The body, or just enough of it to show that it is over the limit. A turn lasts until the block ends.

    `kept_size` is that of what the server already has, and will work on together with the body.
    """
    chunks, body = request.stream(), bytearray()
    if kept_size + declared_size(request) <= LARGE_BYTES and await _read(chunks, body, LARGE_BYTES - kept_size):
        yield bytes(body)
        return
    async with _turns:
        while len(body) <= MAX_BODY_BYTES:
            try:
                async with asyncio.timeout(SECONDS_PER_STEP):
                    if await _read(chunks, body, min(len(body) + LARGE_BYTES, MAX_BODY_BYTES)):
                        break
            except TimeoutError:
                raise StalledError(f"the request body is arriving at under 1 MiB in {SECONDS_PER_STEP:g} s") from None
        whole = bytes(body)
        body.clear()
        yield whole


async def _read(chunks: AsyncIterator[bytes], body: bytearray, size: int) -> bool:
    """Add to `body` until it is over `size`. True if it has ended first."""
    async for chunk in chunks:
        body += chunk
        if len(body) > size:
            return False
    return True

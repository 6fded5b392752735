"""Waiting for locks, threads and events without holding up the other agents."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from mimir.core.base.errors import MimirError
from mimir.local.locks import try_lock

T = TypeVar("T")

_GOODBYE_SECONDS = 5


@asynccontextmanager
async def locked(path: Path) -> AsyncIterator[None]:
    with path.open("a") as file:
        while not try_lock(file):
            await asyncio.sleep(0.1)
        yield


async def run_shielded(function: Callable[..., T], *arguments: Any) -> T:
    """Run a function in a thread. A cancellation waits for it, so that git is never left half-way."""
    running = asyncio.ensure_future(asyncio.to_thread(function, *arguments))
    try:
        return await asyncio.shield(running)
    except asyncio.CancelledError:
        await asyncio.gather(running, return_exceptions=True)
        raise


async def until(event: asyncio.Event, seconds: float) -> bool:
    """Wait for an event, but no longer than this, and say whether it came."""
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
    return event.is_set()


@asynccontextmanager
async def best_effort() -> AsyncIterator[None]:
    """For last requests, which are given up if the server is away or refuses."""
    with suppress(MimirError, TimeoutError):
        async with asyncio.timeout(_GOODBYE_SECONDS):
            yield

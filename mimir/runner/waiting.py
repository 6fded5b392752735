"""Waiting for locks, threads and news without holding up the other agents."""

import asyncio
import fcntl
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import IO, Any, TypeVar

from mimir.core.base.errors import MimirError

T = TypeVar("T")

_GOODBYE_SECONDS = 5


def try_lock(file: IO[Any]) -> bool:
    """The lock lasts until the file is closed, which the kernel does however this process ends."""
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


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

"""Keeps a lease alive for as long as its holder is at work."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import NoReturn

from mimir.core.base.errors import MimirError, Refused

log = logging.getLogger(__name__)


async def keep_renewing(
    renew: Callable[[], Awaitable[object]], seconds: float, sooner: asyncio.Event | None = None
) -> NoReturn:
    """Call `renew` three times in a lease of so many `seconds`, and whenever `sooner` is set, until it is refused."""
    sooner = sooner or asyncio.Event()
    while True:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds / 3):
                await sooner.wait()
        sooner.clear()
        try:
            await renew()
        except Refused:
            raise
        except MimirError as error:  # two more are due before the lease runs out
            log.warning("A lease was not renewed: %s", error)

"""Holds each key to a number of requests a second. Each server process counts for itself."""

import time
from collections.abc import Callable

from cachetools import TTLCache

from mimir.core.base import limits
from mimir.core.base.errors import Busy

_MOST_KEYS = 100_000


class RateLimited(Busy):
    """A second later, the key may send again."""


class RateLimit:
    """A token bucket for each key. One that has been left long enough to fill up is forgotten."""

    def __init__(self, per_second: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._rate, self._clock = per_second, clock
        self._buckets: TTLCache[str, tuple[float, float]] = TTLCache(_MOST_KEYS, limits.BURST_SECONDS, clock)

    def count(self, key: str) -> None:
        if not self._rate:
            return
        now, full = self._clock(), self._rate * limits.BURST_SECONDS
        left, then = self._buckets.get(key, (full, now))
        left = min(full, left + (now - then) * self._rate)
        if left < 1:
            raise RateLimited(
                f"This key sends over {self._rate:,} requests a second, the server's MIMIR_RATE_LIMIT."
            )
        self._buckets[key] = (left - 1, now)

"""When this server process was last used, for one that stops by itself."""

import time

_last: float | None = None


def note() -> None:
    global _last
    _last = time.monotonic()


def idle_seconds() -> float:
    """0 until it has begun to serve, however long its migrations take."""
    return 0 if _last is None else time.monotonic() - _last

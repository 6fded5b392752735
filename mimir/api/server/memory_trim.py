"""Keeps the server small after a large import."""

import asyncio
import ctypes
import gc
import sys


def shrink_soon() -> None:
    """Give freed memory back to the system, once the request that calls this has let go of its own."""
    asyncio.get_running_loop().call_later(1, _shrink)


def _shrink() -> None:
    gc.collect()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)  # glibc keeps what threads have freed: some 150 MB after a large import

"""File locks. One lasts until its file is closed, which the kernel does however the process ends."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import portalocker

from mimir.core.base.errors import MimirError


def lock(file: IO[Any]) -> None:
    """Wait until no other process holds a lock on the file, and take it."""
    portalocker.lock(file, portalocker.LOCK_EX)


def try_lock(file: IO[Any], *, shared: bool = False) -> bool:
    try:
        portalocker.lock(file, (portalocker.LOCK_SH if shared else portalocker.LOCK_EX) | portalocker.LOCK_NB)
    except portalocker.AlreadyLocked:
        return False
    return True


@contextmanager
def exclusive(folder: Path, name: str) -> Iterator[None]:
    """Make `folder`, and work in it while other processes wait their turn."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with (folder / f"{name}.lock").open("a") as file:
            lock(file)
            yield
    except OSError as error:
        raise MimirError(f"Cannot use {error.filename or folder}: {error.strerror or error}.") from None

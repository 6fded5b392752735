"""Deletes a project's logs after 30 days, or after one day and oldest first while they take more than 1 GB."""

import time
from contextlib import suppress
from pathlib import Path

from mimir.core.base import limits

_DAY = 24 * 3600
_MOST_DAYS = 30
_MOST_BYTES = 1024 * limits.MB


def prune_logs(folder: Path) -> None:
    """A file's age counts from when it was last written. One that cannot be deleted stays."""
    files = []
    for path in folder.glob("*/*"):
        with suppress(OSError):
            status = path.lstat()
            files.append((status.st_mtime, status.st_size, path))
    total, now = sum(size for _, size, _ in files), time.time()
    for written, size, path in sorted(files):
        if now - written > _DAY * (1 if total > _MOST_BYTES else _MOST_DAYS):
            with suppress(OSError):
                path.unlink()
                total -= size
                path.parent.rmdir()  # only if that was its last file

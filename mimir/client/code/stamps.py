"""Remembers what each file held when it last had this size and time, so that a rescan need not read it."""

import json
import os
import time
from contextlib import suppress
from pathlib import Path

import mimir
from mimir.core.base.errors import MimirError
from mimir.core.code.index import digest
from mimir.local.files import write_private

# A file written within one tick of its file system's clock could change again with the same stamp.
_SETTLED_NANOSECONDS = 2_000_000_000


class Stamps:
    """The digests for one folder of one project. That they exist shows that this user had it indexed."""

    def __init__(self, home: Path, project: str, folder: Path) -> None:
        self._file = home / "index" / f"{digest(json.dumps([project, str(folder)]))[:32]}.json"
        self._old: dict[str, str] = {}
        self._new: dict[str, str] = {}
        self._started = time.time_ns()

    def exist(self) -> bool:
        return self._file.exists()

    def begin(self) -> None:
        """Before the first scan, so that a bare rescan can finish one that was cut short."""
        if not self.exist():
            self.save()

    def load(self) -> None:
        with suppress(OSError, ValueError, KeyError, TypeError):
            self._old = dict(json.loads(self._file.read_bytes())[mimir.__version__])

    def get(self, path: str, status: os.stat_result) -> str | None:
        if known := self._old.get(_key(path, status)):
            self._new[_key(path, status)] = known
        return known

    def put(self, path: str, status: os.stat_result, value: str) -> None:
        if max(status.st_mtime_ns, status.st_ctime_ns) < self._started - _SETTLED_NANOSECONDS:
            self._new[_key(path, status)] = value

    def save(self) -> None:
        """They only save time, so a home that cannot be written is no error."""
        with suppress(OSError, MimirError):
            if self._new != self._old or not self.exist():
                self._file.parent.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                self._file.parent.mkdir(exist_ok=True)
                write_private(self._file, json.dumps({mimir.__version__: self._new}))


def _key(path: str, status: os.stat_result) -> str:
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {path}"

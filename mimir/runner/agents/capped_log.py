"""A log that keeps its start and its end: past 8 MB it is cut to its first megabyte and its last three."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from mimir.core.base import limits
from mimir.local.files import CannotWrite, private, replacing

MOST_BYTES = 8 * limits.MB
START_BYTES = limits.MB
END_BYTES = 3 * limits.MB

_GAP = re.compile(rb"\n\[([\d,]+) bytes are left out here\.\]\n")
_LONGEST_GAP = 64


@dataclass(frozen=True)
class CappedLog:
    """One process writes it. It is cut by replacing the file, so that a reader sees it before or after."""

    path: Path

    def begin(self) -> None:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        open(self.path, "wb", opener=private).close()

    def write(self, data: bytes) -> None:
        with suppress(OSError, CannotWrite):  # a full disk should cost the log, not the work
            with open(self.path, "ab", opener=private) as file:
                file.write(data)
                size = file.tell()
            if size > MOST_BYTES:
                self._cut()

    def read_from(self, position: int) -> tuple[bytes, int]:
        """What is kept of all that was written after so many bytes, and the position to go on from."""
        with self.path.open("rb") as file:
            left_out, end_at = _gap(file)
            file.seek(position)
            if not left_out:
                return (data := file.read()), position + len(data)
            start = file.read(max(START_BYTES - position, 0))
            position += len(start)
            past_gap = position - START_BYTES - left_out
            file.seek(end_at + max(past_gap, 0))
            end = file.read()
        missed = max(-past_gap, 0)
        return start + (_mark(missed) if missed else b"") + end, position + missed + len(end)

    @property
    def is_cut(self) -> bool:
        with suppress(OSError), self.path.open("rb") as file:
            return _gap(file)[0] > 0
        return False

    @property
    def is_long(self) -> bool:
        """Whether it has been cut, or soon may be."""
        with suppress(OSError):
            return self.path.stat().st_size > START_BYTES
        return False

    def _cut(self) -> None:
        with self.path.open("rb") as old, replacing(self.path) as new:
            left_out, end_at = _gap(old)
            size = old.seek(-END_BYTES, os.SEEK_END) + END_BYTES
            end = old.read()
            end = end.partition(b"\n")[2] or end
            old.seek(0)
            new.write(old.read(START_BYTES) + _mark(left_out + size - end_at - len(end)) + end)


def _gap(file: IO[bytes]) -> tuple[int, int]:
    """How many bytes are left out, and where in the file the rest goes on."""
    file.seek(START_BYTES)
    found = _GAP.match(file.read(_LONGEST_GAP))
    return (int(found[1].replace(b",", b"")), START_BYTES + found.end()) if found else (0, START_BYTES)


def _mark(left_out: int) -> bytes:
    return f"\n[{left_out:,} bytes are left out here.]\n".encode()

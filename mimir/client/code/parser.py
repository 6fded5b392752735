"""Parses in a child process, so that a grammar that stalls or crashes costs one file its outline, no more."""

import gc
import json
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Any, Self

from mimir.core.base import limits
from mimir.core.code.index import SkipReason
from mimir.core.code.languages import language_of
from mimir.core.code.outline import TooComplex
from mimir.core.code.parsing import parse

_MOST_OUTLINE_BYTES = limits.BODY_BYTES // 2  # one request must hold it with the file's text


class Parser:
    """One child process, started when it is first needed. For one thread at a time."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._child: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if child := self._child:
            self._child = None
            child.kill()
            with suppress(OSError), child:
                pass

    def parse(self, path: str, text: str) -> dict[str, Any] | SkipReason | None:
        """The `ParsedFile` as JSON data, or why there can be none, or None if the parser gave no answer in time."""
        if language_of(path, text) is None:
            return _read(_answer(path, text))
        # -P keeps the current folder, which may be the repository being read, off the import path.
        command = [sys.executable, "-P", "-m", __name__]
        self._child = child = self._child or subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        assert child.stdin and child.stdout
        deadline = threading.Timer(self._seconds, child.kill)
        deadline.start()
        try:
            child.stdin.write(json.dumps([path, text]).encode() + b"\n")
            child.stdin.flush()
            return _read(child.stdout.readline())
        except (OSError, ValueError):
            self.__exit__()
            return None
        finally:
            deadline.cancel()


def _answer(path: str, text: str) -> bytes:
    """The outline as JSON, which is null if it is too complex."""
    with suppress(TooComplex):
        if len(outline := parse(path, text).model_dump_json().encode()) <= _MOST_OUTLINE_BYTES:
            return outline
    return b"null"


def _read(answer: bytes) -> dict[str, Any] | SkipReason:
    return json.loads(answer) or SkipReason.TOO_COMPLEX


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(50_000)  # parsing makes many objects, and few of them are in cycles
    for request in sys.stdin.buffer:
        sys.stdout.buffer.write(_answer(*json.loads(request)) + b"\n")
        sys.stdout.buffer.flush()

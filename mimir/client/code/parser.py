"""Parses in a child process, so that a grammar that stalls or crashes costs one file its outline, no more."""

import gc
import json
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Any, Self

from mimir.core.code.languages import language_of
from mimir.core.code.parsing import parse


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

    def parse(self, path: str, text: str) -> dict[str, Any] | None:
        """The `ParsedFile` as JSON data, or None if the parser gave no answer in time."""
        if language_of(path, text) is None:
            return parse(path, text).dump()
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
            return dict(json.loads(child.stdout.readline()))
        except (OSError, ValueError):
            self.__exit__()
            return None
        finally:
            deadline.cancel()


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(50_000)  # parsing makes many objects, and few of them are in cycles
    for request in sys.stdin.buffer:
        sys.stdout.buffer.write(parse(*json.loads(request)).model_dump_json().encode() + b"\n")
        sys.stdout.buffer.flush()

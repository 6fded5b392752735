"""Runs a user's command in a process group of its own, which never outlives it or the runner."""

import asyncio
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self, cast

import psutil

from mimir.core.base import limits
from mimir.core.base.errors import Refused
from mimir.core.base.record import compact
from mimir.core.text.decoding import normalized
from mimir.core.text.formatting import uncoloured
from mimir.core.text.redaction import redact
from mimir.runner.agents.capped_log import CappedLog
from mimir.runner.waiting import until

_GRACE_SECONDS = 5
_KEPT_BYTES = limits.MB
_QUOTED_CHARACTERS = 4_000
_TELLING = 6  # a shorter line is an echo only where it stands alone
_LINE_BYTES = 16 * limits.MB

# Takes each line that a command prints, and whether that was on standard error. It returns true to stop the command.
LineReader = Callable[[str, bool], bool]


@dataclass(frozen=True)
class Command:
    """A program with its arguments, and the folder of the user's checkout that it was written for."""

    arguments: Sequence[str]
    folder: Path
    agent: str | None = None  # a coding agent that Mimir knows, and adds its own arguments for
    model: str | None = None

    @classmethod
    def of(cls, line: str | Sequence[str], folder: Path) -> Self:
        if any("\0" in part for part in line):
            raise Refused("A command cannot hold a NUL character.")
        if isinstance(line, str):
            return cls(["/bin/sh", "-c", line], folder)
        if not shutil.which(folder / line[0] if "/" in line[0] else line[0]):
            raise Refused(f"Cannot run {line[0]!r}: there is no such program, or it is not executable.")
        return cls(line, folder)

    def __str__(self) -> str:
        return self.arguments[2] if self.arguments[:2] == ["/bin/sh", "-c"] else shlex.join(self.arguments)


@dataclass(frozen=True)
class Exit:
    """How a command ended. It has no status if it ran out of time."""

    status: int | None
    seconds: float
    output: str
    last_words: str
    is_locked_out: bool | None = None  # for a quota or a login; only a known agent's events can tell

    @property
    def ok(self) -> bool:
        return self.status == 0

    def after_echo(self, prompt: str) -> "Exit":
        """Without the prompt, which some programs print first."""
        last_line = prompt.rstrip().rpartition("\n")[2]
        return replace(self, last_words=self.last_words.rpartition(last_line)[2].strip("\n"))

    def without(self, private: str) -> "Exit":
        """For a worker to read: without the lines of its prompt that the command echoed, plain or inside JSON."""
        lines = {line for written in private.splitlines() if (line := written.strip())}
        long = {
            form
            for it in lines
            if len(it) >= _TELLING
            for form in (it, json.dumps(it)[1:-1], compact(it)[1:-1])
        }
        kept = (
            line
            for line in self.last_words.splitlines()[len(self.last_words) >= _QUOTED_CHARACTERS :]
            if line.strip() not in lines and not any(form in line for form in long)
        )
        return replace(self, last_words="\n".join(filter(str.strip, kept)))

    def describe(self, subject: str) -> str:
        if self.status is None:
            how = f"was stopped at the time limit, after {self.seconds:.0f} s"
        elif self.status < 0:
            how = f"was killed by signal {-self.status}"
        else:
            how = f"exited with status {self.status}"
        return f"{subject} {how}.\n{self.last_words}".strip()


class _Listener(asyncio.SubprocessProtocol):
    """Passes both streams to the log or the reader as they come, and keeps the end of each."""

    def __init__(self, log: CappedLog | None, reader: LineReader | None) -> None:
        self.log, self.reader = log, reader
        self.unfinished = {1: bytearray(), 2: bytearray()}
        self.over = asyncio.Event()  # it has exited, or the reader has seen enough
        self.output, self.both = bytearray(), bytearray()
        self.dropped = 0
        self.exited, self.drained = asyncio.Event(), asyncio.Event()

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        self.both += data
        del self.both[: -4 * _QUOTED_CHARACTERS]
        if fd == 1:
            self.output += data
            self.dropped += max(0, len(self.output) - _KEPT_BYTES)
            del self.output[:-_KEPT_BYTES]
        if self.log:
            self.log.write(data)
        if self.reader:
            self._read_lines(self.reader, fd, data)

    def _read_lines(self, reader: LineReader, fd: int, data: bytes) -> None:
        line = self.unfinished[fd]
        for piece in re.findall(rb"[^\n]*\n|[^\n]+", data):
            line += piece[: max(_LINE_BYTES - len(line), 0)]
            if piece.endswith(b"\n"):
                if reader(_text(line), fd == 2):
                    self.over.set()
                line.clear()

    def pipe_connection_lost(self, fd: int, exc: Exception | None) -> None:
        if self.reader and self.unfinished.get(fd):
            self._read_lines(self.reader, fd, b"\n")

    def process_exited(self) -> None:
        self.exited.set()
        self.over.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self.drained.set()

    def exit(self, status: int | None, seconds: float) -> Exit:
        cut = f"[The first {self.dropped:,} bytes are only in the log.]\n" if self.dropped else ""
        return Exit(status, seconds, cut + _text(self.output), quoted(_text(self.both)))


def quoted(text: str) -> str:
    """As much of a text's end as goes into feedback, with credentials masked."""
    return redact(text[-4 * _QUOTED_CHARACTERS :])[-_QUOTED_CHARACTERS:]


async def run(
    command: Command,
    text: str,
    environment: Mapping[str, str],
    log: CappedLog | None,
    limit: int,
    reader: LineReader | None = None,
) -> Exit:
    """Run a command with `text` on its standard input, for at most `limit` seconds."""
    started = time.monotonic()
    with _guard() as watch:
        try:
            process, listener = await asyncio.get_running_loop().subprocess_exec(
                lambda: _Listener(log, reader),
                *command.arguments,
                cwd=command.folder,
                env={**environment, "PWD": str(command.folder)},
                start_new_session=True,
            )
        except OSError as error:
            return Exit(126, 0, "", f"Cannot run {command.arguments[0]}: {error.strerror}.")
        watch(process.get_pid())
        try:
            stdin = cast(asyncio.WriteTransport, process.get_pipe_transport(0))
            stdin.write(text.encode())
            stdin.close()
            in_time = await until(listener.over, limit)
            seconds = time.monotonic() - started
        finally:
            await _end(process.get_pid(), listener)
            process.close()
    return listener.exit(process.get_returncode() if in_time else None, seconds)


@contextmanager
def _guard() -> Iterator[Callable[[int], object]]:
    """Kill a process group if the runner dies: a shell reads a pipe from us, which even a SIGKILL closes.

    The shell starts first and is then told the group, so that the command is hardly ever unguarded.
    """
    guard = ["/bin/sh", "-c", 'read group || exit; read _; kill -s KILL -- "-$group" 2>/dev/null']
    with subprocess.Popen(guard, stdin=subprocess.PIPE, bufsize=0, env={}, start_new_session=True) as shell:
        yield lambda group: shell.stdin and shell.stdin.write(b"%d\n" % group)


async def _end(pid: int, listener: _Listener) -> None:
    """Send SIGTERM to the command and all that it started, and SIGKILL to whatever is left."""
    groups = {pid}
    if not listener.exited.is_set():
        with suppress(psutil.Error):
            for child in psutil.Process(pid).children(recursive=True):
                with suppress(ProcessLookupError):
                    groups.add(os.getpgid(child.pid))  # agents give their tools groups of their own
    for request, done in ((signal.SIGTERM, listener.exited), (signal.SIGKILL, listener.drained)):
        for group in groups:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(group, request)
        await until(done, _GRACE_SECONDS)


def _text(data: bytearray) -> str:
    """Output is read as UTF-8, not detected: its start may be cut off in the middle of a character."""
    return normalized(uncoloured(data.decode(errors="replace"))).lstrip("\n").rstrip()

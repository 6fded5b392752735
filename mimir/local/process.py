"""Background processes, and the ports that they listen on."""

import os
import signal
import socket
import subprocess
import sys
import threading
import time
import weakref
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from mimir.core.base.errors import MimirError
from mimir.local.files import private
from mimir.local.locks import lock, try_lock

if sys.platform == "win32":
    raise MimirError("The local server needs Linux or macOS: use WSL, or set MIMIR_URL to a running server.")

LOOPBACK = "127.0.0.1"


class PidFile:
    """A pid that counts only while its process holds a lock on the file.

    The kernel drops the lock however the process ends, so a stale or reused pid is never believed.
    """

    def __init__(self, path: Path) -> None:
        self.path = path

    @property
    def pid(self) -> int | None:
        with suppress(OSError, ValueError), self.path.open() as file:
            if not try_lock(file, shared=True):
                return int(file.read())
        return None

    def spawn(self, command: Sequence[str], log: Path, environment: Mapping[str, str]) -> None:
        """Start a process that outlives this one, and hand it the lock. The previous log is kept."""
        with suppress(FileNotFoundError):
            log.replace(log.with_suffix(".previous.log"))
        with self._locked() as file, open(log, "wb", opener=private) as output:
            child = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                cwd=self.path.anchor,
                env=environment,
                pass_fds=[file.fileno()],
                start_new_session=True,
            )
            file.write(str(child.pid))
        threading.Thread(
            target=child.wait, daemon=True
        ).start()  # leaves no zombie behind a long-lived caller

    @contextmanager
    def held(self) -> Iterator[None]:
        """Stand for the current process."""
        with self._locked() as file:
            print(os.getpid(), file=file, flush=True)
            yield

    def stop(self, patience: float) -> bool:
        """Ask the process to end, and kill it after `patience` seconds. False if none was running."""
        if (pid := self.pid) is None:
            return False
        for request in (signal.SIGTERM, signal.SIGKILL):
            with suppress(ProcessLookupError):
                os.kill(pid, request)
            if wait_until(lambda: self.pid != pid, patience):
                break
        return True

    @contextmanager
    def _locked(self) -> Iterator[IO[str]]:
        with self.path.open("w") as file:
            lock(file)
            yield file


class Presence:
    """A mark that any number of processes can leave on a file, and that none of them outlives."""

    def __init__(self, path: Path) -> None:
        file = open(path, "a", opener=private)  # noqa: SIM115 (it is closed when this object goes)
        weakref.finalize(self, file.close)
        wait_until(lambda: try_lock(file, shared=True), 60)

    @staticmethod
    def at(path: Path) -> bool:
        with suppress(OSError), path.open() as file:
            return not try_lock(file)
        return False


def wait_until(condition: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.05)
    return True


def free_ports(*preferred: int | None, host: str = LOOPBACK) -> list[int]:
    """A free port for each argument: that very port, if nothing listens there."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    held = []
    for port in preferred:
        try:
            held.append(socket.create_server((host, port or 0), family=family))
        except OSError:
            held.append(socket.create_server((host, 0), family=family))
    ports = [listener.getsockname()[1] for listener in held]
    for listener in held:
        listener.close()
    return ports


def reply(port: int, request: bytes, host: str = LOOPBACK) -> bytes:
    """The start of what a port answers, or nothing."""
    with suppress(OSError), socket.create_connection((host, port), timeout=2) as connection:
        connection.sendall(request)
        return connection.recv(1024)
    return b""

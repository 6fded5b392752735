"""A real `mimir serve` process, which a test can also kill and start again."""

import os
import secrets
import subprocess
import sys
import time
from pathlib import Path
from typing import Self

import httpx

from mimir.core.base.connection import Connection
from mimir.core.base.errors import MimirError
from mimir.local.process import LOOPBACK, free_ports

ADMIN_KEY = f"mimir_{secrets.token_hex(24)}"  # one for all of a session's servers, as they share a database


class Server:
    process: subprocess.Popen[bytes]

    def __init__(self, connection: Connection, home: Path, *arguments: str) -> None:
        [self.port] = free_ports(None)
        self.url = f"http://{LOOPBACK}:{self.port}"
        self.admin_key = ADMIN_KEY
        self.log = Path(home) / f"serve-{self.port}.log"
        self._command = [sys.executable, "-m", "mimir", "serve", "--port", str(self.port), *arguments]
        inherited = {
            name: value for name, value in os.environ.items() if name not in ("MIMIR_URL", "MIMIR_HOST")
        }
        own = {"MIMIR_HOME": str(Path(home) / str(self.port)), "MIMIR_ADMIN_KEY": self.admin_key}
        self._environment = inherited | own | connection.variables()

    def launch(self) -> Self:
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(self._command, env=self._environment, stdout=log, stderr=log)
        return self

    def wait(self) -> Self:
        """Return once it answers."""
        while self.process.poll() is None:
            try:
                httpx.get(f"{self.url}/health/live", timeout=120, trust_env=False, verify=False)
                return self
            except httpx.TransportError:
                time.sleep(0.1)
        raise MimirError(f"The server ended:\n{self.log.read_text()}")

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def __enter__(self) -> Self:
        return (self if hasattr(self, "process") else self.launch()).wait()

    def __exit__(self, *_: object) -> None:
        self.process.terminate()
        self.process.wait(30)

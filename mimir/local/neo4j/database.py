"""The Neo4j that Mimir runs under its home."""

import json
import os
import re
import secrets
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple

from mimir.core.base.connection import Connection
from mimir.core.base.errors import MimirError, Unavailable
from mimir.local.files import write_private
from mimir.local.locks import exclusive
from mimir.local.process import LOOPBACK, PidFile, free_ports, reply, wait_until

if TYPE_CHECKING:
    from mimir.local.neo4j.release import Release

START_SECONDS = 300  # recovery after a crash can take minutes
STOP_SECONDS = 60

_BOLT_HELLO = bytes.fromhex("6060b017 00080805 00000000 00000000 00000000")  # offers versions 5.0 to 5.8


class Ports(NamedTuple):
    bolt: int
    http: int

    @property
    def uri(self) -> str:
        return f"bolt://{LOOPBACK}:{self.bolt}"


class AdminFailed(MimirError):
    """A command of `neo4j-admin` failed."""


class LocalDatabase:
    def __init__(self, home: Path, configuration: Mapping[str, str] | None = None) -> None:
        self._configuration = dict(configuration or {})
        self.home = home.absolute()
        self.folder = self.home / "neo4j"
        self.log = self.folder / "console.log"
        self.debug_log = self.folder / "logs" / "debug.log"
        self.password_file = self.folder / "password"
        self._process = PidFile(self.folder / "pid")

    @property
    def pid(self) -> int | None:
        return self._process.pid

    @property
    def exists(self) -> bool:
        return (self.folder / "data" / "databases" / "neo4j").is_dir()

    @property
    def ports(self) -> Ports | None:
        """The ports that Neo4j listens on, or used when it last ran."""
        with suppress(OSError, ValueError, TypeError):
            return Ports(**json.loads((self.folder / "ports.json").read_text()))
        return None

    def start(self) -> Connection:
        """Install and start Neo4j as far as is needed, and return once it answers."""
        with exclusive(self.home, "neo4j"):
            if connection := self._connection():
                return connection
            for _ in range(3):  # another program may take a port between our choosing it and Neo4j's binding
                self._launch()
                if connection := self._connection():
                    self._warm_up(connection)
                    return connection
                output = self.log.read_text(errors="replace")
                if "already in use" not in output:
                    break
            raise MimirError(f"Neo4j did not start ({_cause(output)}): see {self.log}.")

    def stop(self) -> bool:
        """Shut Neo4j down cleanly. False if it was not running."""
        if self.pid is None:
            return False
        with exclusive(self.home, "neo4j"):
            return self._process.stop(STOP_SECONDS)

    def admin(self, *arguments: str, output: IO[bytes] | None = None) -> None:
        """Run a command of `neo4j-admin`. Its `output` is copied here, since Java ignores a full disk."""
        for name in ("", "conf"):
            (self.folder / name).mkdir(mode=0o700, exist_ok=True)
        (self.folder / "conf" / "neo4j.conf").touch()
        command = self._java("admin", "-XX:TieredStopAtLevel=1", "org.neo4j.cli.AdminTool", *arguments)
        with tempfile.TemporaryFile() as said:
            try:
                with subprocess.Popen(
                    command,
                    stdout=subprocess.PIPE if output else said,
                    stderr=said,
                    env=self._environment(),
                    cwd=self.folder,
                ) as process:
                    if output and process.stdout:
                        shutil.copyfileobj(process.stdout, output)
            finally:
                (self.folder / "admin.args").unlink()
            if process.returncode:
                said.seek(0)
                cause = _cause(said.read().decode(errors="replace"))
                raise AdminFailed(f"Neo4j's `{' '.join(arguments[:2])}` failed: {cause}.")

    @cached_property
    def _release(self) -> "Release":
        # Imported here, since every command asks this module whether Neo4j is alive.
        from mimir.local.neo4j.release import Release
        from mimir.local.neo4j.settings import LocalSettings

        return Release(LocalSettings.load())

    def _connection(self) -> Connection | None:
        """Wait for a running Neo4j to answer. None if it is not running, or exits meanwhile."""
        if not wait_until(lambda: self.pid is None or self._answers(), START_SECONDS):
            raise Unavailable(f"Neo4j has not answered for {START_SECONDS} s: see {self.log}.")
        ports = self.ports
        return Connection(ports.uri, "neo4j", self._password()) if self.pid and ports else None

    def _warm_up(self, connection: Connection) -> None:
        """Run a first query. It loads Neo4j's planner, which on a busy machine takes longer than the server waits."""
        from neo4j import GraphDatabase
        from neo4j.exceptions import DriverError, Neo4jError

        try:
            auth = connection.user, connection.password
            with GraphDatabase.driver(connection.uri, auth=auth) as driver, driver.session() as session:
                session.run("CALL db.info() YIELD name RETURN name").consume()
        except (DriverError, Neo4jError):
            self._process.stop(STOP_SECONDS)
            raise MimirError(
                f"Neo4j cannot open its database, which is damaged or from a newer release: see {self.debug_log}."
            ) from None

    def _launch(self) -> None:
        self._configure()
        if not self.password_file.exists():
            self._set_password()
        folders = f"--home-dir={self.folder}", f"--config-dir={self.folder / 'conf'}"
        command = self._java("server", self._release.server_class, *folders, "--console-mode")
        self._process.spawn(command, self.log, self._environment())

    def _configure(self) -> None:
        for name in ("", "conf", "web"):
            (self.folder / name).mkdir(mode=0o700, exist_ok=True)
        ports = Ports(*free_ports(*self.ports or (None, None)))
        write_private(self.folder / "ports.json", json.dumps(ports._asdict()))
        values = (
            self._release.configuration | self._configuration | {"server.default_listen_address": LOOPBACK}
        )
        for connector, port in ports._asdict().items():
            for address in ("listen_address", "advertised_address"):
                values[f"server.{connector}.{address}"] = f"{LOOPBACK}:{port}"
        lines = "".join(f"{name}={value}\n" for name, value in values.items())
        write_private(self.folder / "conf" / "neo4j.conf", f"# Mimir rewrites this at every start.\n{lines}")

    def _password(self) -> str:
        try:
            return self.password_file.read_text().strip()
        except FileNotFoundError:
            raise MimirError(f"{self.password_file} is gone: run `mimir down` to get a new one.") from None

    def _set_password(self) -> None:
        # The system database holds only the account: without it, a lost password is set like the first.
        for accounts in ("dbms", "databases/system", "transactions/system"):
            shutil.rmtree(self.folder / "data" / accounts, ignore_errors=True)
        password = secrets.token_hex(16)
        self.admin("dbms", "set-initial-password", "--", password)
        write_private(self.password_file, password)

    def _java(self, name: str, *arguments: str) -> list[str]:
        """A command with its arguments in a file, which keeps a password and 200 jars out of `ps`."""
        java, file = self._release.java.path, self.folder / f"{name}.args"
        quoted = (
            json.dumps(argument, ensure_ascii=False) for argument in (*self._release.options, *arguments)
        )
        write_private(file, "\n".join(quoted))
        return [str(java), f"@{file}"]

    def _environment(self) -> dict[str, str]:
        inherited = {
            name: value for name, value in os.environ.items() if not name.startswith(("MIMIR_", "NEO4J_"))
        }
        return inherited | {"NEO4J_HOME": str(self.folder), "NEO4J_CONF": str(self.folder / "conf")}

    def _answers(self) -> bool:
        # The web server is the last part to start.
        ports = self.ports
        return bool(ports and reply(ports.http, b"GET / HTTP/1.0\r\n\r\n") and reply(ports.bolt, _BOLT_HELLO))


def _cause(output: str) -> str:
    """The innermost exception's message in Java's output, else the last complaint or line."""
    for pattern in (r"^Caused by: \S+: (.+)", r"^Failed to .+?: (.+)", r"^(?!Run with)\S.*"):
        if lines := re.findall(pattern, output, re.MULTILINE):
            return str(lines[-1]).strip().rstrip(".")
    return "it printed nothing"

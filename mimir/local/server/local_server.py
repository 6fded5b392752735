"""The server of a home: finds it, starts it on demand, and stops it.

Every command passes through `ensure`, so finding a running server reads three small files and imports little.
"""

import logging
import os
import secrets
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import mimir
from mimir.core.base.connection import Connection
from mimir.core.base.errors import MimirError, Unavailable
from mimir.core.base.settings import Settings
from mimir.local.files import write_private
from mimir.local.locks import exclusive
from mimir.local.neo4j import backup, revocations
from mimir.local.neo4j.database import LocalDatabase
from mimir.local.process import LOOPBACK, PidFile, free_ports, reply, wait_until
from mimir.local.server.record import LOCAL_DATABASE, ServerRecord, is_outdated, wanted_database

START_SECONDS = 300  # migrations run first
STOP_SECONDS = 30

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Address:
    url: str
    admin_key: str = field(repr=False)


def ensure(settings: Settings) -> Address:
    """The running local server, started or mended first if need be."""
    record = LocalServer(settings).ensure()
    return Address(record.url, record.admin_key)


class LocalServer:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.home = settings.home
        self.database = LocalDatabase(self.home)
        self.log = self.home / "server.log"
        self.key_file = self.home / "admin.key"
        self._record_file = self.home / "server.json"
        self._process = PidFile(self.home / "server.pid")

    @property
    def pid(self) -> int | None:
        return self._process.pid

    def running(self) -> ServerRecord | None:
        return ServerRecord.read(self._record_file) if self.pid else None

    def ensure(self) -> ServerRecord:
        record = self._wanted()
        if record and record.ready and not is_outdated(record.version) and not self._lost_database(record):
            return record
        with exclusive(self.home, "server"):
            return self._mended() or self._start(on_demand=record is None or record.on_demand)

    def keep_up(self) -> None:
        """Have the server running, and not stopping by itself."""
        while self.ensure().on_demand:
            with exclusive(self.home, "server"):
                if record := self.running():
                    record.on_demand = False
                    record.write(self._record_file)

    def stop_if(self, is_idle: Callable[[], bool]) -> None:
        """For the server's own process, which this ends. A command that comes meanwhile waits, and starts another."""
        with exclusive(self.home, "server"):
            if (record := self.running()) and record.on_demand and is_idle():
                self._mark(record, ready=False)
                self.database.stop()
                os._exit(0)

    def stop(self) -> list[str]:
        """Stop the server and the local Neo4j, and name those that were running."""
        if not (self.pid or self.database.pid):
            return []
        with exclusive(self.home, "server"):
            had_database = self.database.pid is not None  # a foreground server takes it along
            stopped = {"the server": self._process.stop(STOP_SECONDS), "Neo4j": had_database}
            self.database.stop()
        return [name for name, was_running in stopped.items() if was_running]

    def back_up(self, target: Path) -> None:
        """Dump the database. Other commands wait meanwhile, and a running server is left running."""
        with exclusive(self.home, "server"):
            was_running = self.database.pid is not None
            if record := self.running():
                self._mark(record, ready=False)
            try:
                backup.dump(self.database, target)
            finally:
                if was_running:
                    self.database.start()

    def restore(self, source: Path) -> Path | None:
        """Leaves the server stopped, so that its next start migrates what was restored."""
        with exclusive(self.home, "server"):
            if (record := self.running()) and record.foreground:
                raise MimirError("`mimir serve` is using the database: stop it first.")
            backup.unpack(self.database, source)
            self._process.stop(STOP_SECONDS)
            if not revocations.remember(self.database):
                log.warning(
                    "The replaced database cannot say which keys were revoked, so all are: make new ones."
                )
            return backup.swap_in(self.database)

    @contextmanager
    def foreground(self) -> Iterator[tuple[Connection, ServerRecord]]:
        """Start Neo4j for `mimir serve`. Commands will use this server, unless another one keeps running here."""
        with ExitStack() as cleanup:
            with exclusive(self.home, "server"):
                other = self.running()
                if other and not other.foreground and self.settings.port in (None, other.port):
                    log.warning("Taking over from the background server at %s.", other.url)
                    self._process.stop(STOP_SECONDS)
                if not self.settings.neo4j_uri and self.database.pid is None:
                    cleanup.callback(self.database.stop)
                connection, record = self._prepare(self.settings.host)
                if other := self.running():
                    log.warning("Commands without MIMIR_URL will keep using the server at %s.", other.url)
                else:
                    record.foreground = True
                    record.write(self._record_file)
                    cleanup.enter_context(self._process.held())
            yield connection, record

    def _wanted(self) -> ServerRecord | None:
        record = self.running()
        if record and (conflict := record.conflict(self.settings)):
            raise MimirError(
                f"The server running at {record.url} {conflict}: "
                "stop it with `mimir down`, or set MIMIR_URL and MIMIR_KEY to use it as it is."
            )
        return record

    def _lost_database(self, record: ServerRecord) -> bool:
        return record.database == LOCAL_DATABASE and self.database.pid is None

    def _mended(self) -> ServerRecord | None:
        """The running server once it can answer, or None if a new one must take its place."""
        if (record := self._wanted()) is None:
            return None
        if is_outdated(record.version):
            if not record.foreground:
                log.warning("Replacing the local server %s with %s.", record.version, mimir.__version__)
                return None
            log.warning("`mimir serve` runs %s: restart it to get %s.", record.version, mimir.__version__)
        if self._lost_database(record):
            log.warning("The local Neo4j has stopped: starting it again.")
            self._mark(record, ready=False)
        if record.database == LOCAL_DATABASE and self.database.start().uri != record.bolt:
            if record.foreground:
                raise MimirError("Neo4j had to move to another port: restart `mimir serve`.")
            return None
        return record if self._becomes_ready(record) else None

    def _start(self, *, on_demand: bool) -> ServerRecord:
        self._process.stop(STOP_SECONDS)
        log.warning("Starting the local server, with its data in %s (`mimir down` stops it).", self.home)
        for _ in range(3):  # another program may take the port before the server binds it
            connection, record = self._prepare(LOOPBACK)
            record.on_demand = on_demand
            record.write(self._record_file)
            command = [sys.executable, "-m", "mimir.local.server.background"]
            self._process.spawn(command, self.log, self._environment(connection, record))
            if self._becomes_ready(record):
                return record
            output = self.log.read_text(errors="replace").strip()
            if "already in use" not in output:
                break
        last = output.rpartition("\n")[2]
        if last.startswith("Error: "):
            raise MimirError(last.removeprefix("Error: "))
        raise MimirError(f"The server did not start ({last or 'it printed nothing'}): see {self.log}.")

    def _environment(self, connection: Connection, record: ServerRecord) -> dict[str, str]:
        """One server serves every project and key, whichever command happened to start it."""
        callers = {Settings.variable(name) for name in Settings.model_fields}
        return {name: value for name, value in os.environ.items() if name not in callers} | {
            "MIMIR_HOME": str(self.home),
            "MIMIR_PORT": str(record.port),
            "MIMIR_ADMIN_KEY": record.admin_key,
            "MIMIR_RATE_LIMIT": str(self.settings.rate_limit),
            **connection.variables(),
        }

    def _prepare(self, host: str) -> tuple[Connection, ServerRecord]:
        self._port(host)  # a taken port is refused before the wait for Neo4j
        if not (connection := configured_connection(self.settings)):
            backup.before_migrating(self.database)
            connection = self.database.start()
            revocations.apply(self.home, connection)
        database = wanted_database(self.settings)
        return connection, ServerRecord(host, self._port(host), database, connection.uri, self._admin_key())

    def _port(self, host: str) -> int:
        """The port asked for, else the last one if it is free, which keeps bookmarks working."""
        asked, last = self.settings.port, ServerRecord.read(self._record_file)
        try:
            [port] = free_ports(asked or (last.port if last else None), host=host)
        except OSError:
            raise MimirError(f"Cannot listen on {host}, which is not an address of this machine.") from None
        if asked not in (None, port):
            raise MimirError(f"Port {asked} is in use or not permitted: choose another, or unset MIMIR_PORT.")
        return port

    def _admin_key(self) -> str:
        if self.settings.admin_key:
            return self.settings.admin_key.get_secret_value()
        if not (self.key_file.exists() and self.key_file.read_text().strip()):
            write_private(self.key_file, f"mimir_{secrets.token_urlsafe(32)}\n")
        return self.key_file.read_text().strip()

    def _becomes_ready(self, record: ServerRecord) -> bool:
        """Wait until the server answers. False if it ends instead."""

        def answers() -> bool:
            request = b"GET /health/live HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n"
            return b"x-mimir-version" in reply(record.port, request, record.reachable_host).lower()

        if not wait_until(lambda: self.pid is None or answers(), START_SECONDS):
            raise Unavailable(f"The server has not answered for {START_SECONDS} s: see {self.log}.")
        self._mark(record, ready=self.pid is not None)
        return record.ready

    def _mark(self, record: ServerRecord, *, ready: bool) -> None:
        if record.ready != ready:
            record.ready = ready
            record.write(self._record_file)


def configured_connection(settings: Settings) -> Connection | None:
    """The user's own Neo4j, if the settings name one."""
    if not settings.neo4j_uri:
        return None
    password = settings.neo4j_password.get_secret_value() if settings.neo4j_password else ""
    return Connection(settings.neo4j_uri, settings.neo4j_user, password, settings.neo4j_database)

"""Looks at the server that commands would use, and starts nothing."""

import httpx

from mimir.core.base.record import Record
from mimir.core.base.settings import Settings
from mimir.local.server.local_server import LocalServer
from mimir.local.server.record import wanted_database, without_credentials


class Status(Record):
    running: bool
    healthy: bool = False  # the server answers, and so does its Neo4j
    url: str | None = None
    version: str | None = None
    pid: int | None = None
    home: str | None = None
    database: str | None = None
    database_pid: int | None = None
    database_uri: str | None = None
    conflict: str | None = None  # how the running server differs from the settings


def status(settings: Settings) -> Status:
    if settings.url:
        return _probe(settings.url)
    server = LocalServer(settings)
    record = server.running()
    found = _probe(record.url) if record else Status(running=False)
    ports = server.database.ports if server.database.pid else None
    local = {
        "running": record is not None,
        "pid": server.pid,
        "home": str(settings.home),
        "database": record.database if record else wanted_database(settings),
        "database_pid": server.database.pid,
        "database_uri": ports and ports.uri,
        "conflict": record and record.conflict(settings),
    }
    return found.model_copy(update=local)


def _probe(url: str) -> Status:
    shown = without_credentials(url)
    try:
        direct = httpx.URL(url).host in ("127.0.0.1", "::1", "localhost")
        response = httpx.get(f"{url.rstrip('/')}/health", timeout=10, trust_env=not direct)
    except (httpx.HTTPError, httpx.InvalidURL):
        return Status(running=False, url=shown)
    version = response.headers.get("X-Mimir-Version")
    return Status(
        running=bool(version), healthy=bool(version) and response.is_success, url=shown, version=version
    )

"""Runs the server until it is told to stop."""

import asyncio
import dataclasses
import json
import logging.config
import os
import tempfile
from contextlib import ExitStack

import uvicorn

from mimir.core.base.connection import Connection
from mimir.graph.db.connection import Database
from mimir.graph.db.migrations import migrate

_HANDOVER = "MIMIR_SERVER_HANDOVER"  # worker processes are started afresh, and inherit only the environment
_GRACE_SECONDS = 10
_LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "mimir.api.server.telemetry.JsonLines"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "mimir": {"level": "INFO"},
        "uvicorn.error": {"level": "INFO"},
        "neo4j": {"level": "CRITICAL"},
    },
}


def serve(
    connection: Connection,
    admin_key: str,
    *,
    host: str,
    port: int,
    workers: int = 1,
    app: str = "mimir.site:create",
) -> None:
    """Migrate, then serve. `app` names a function that builds the application from `handed_over()`."""
    logging.config.dictConfig(_LOGGING)
    asyncio.run(_migrate(connection))
    os.environ[_HANDOVER] = json.dumps([dataclasses.asdict(connection), admin_key])
    with ExitStack() as stack:
        if workers > 1:
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = stack.enter_context(
                tempfile.TemporaryDirectory(prefix="mimir-")
            )
        uvicorn.run(
            app,
            factory=True,
            host=host,
            port=port,
            workers=workers,
            log_config=_LOGGING,
            access_log=False,
            server_header=False,
            timeout_keep_alive=75,
            timeout_graceful_shutdown=_GRACE_SECONDS,
            timeout_worker_healthcheck=60,
        )


def handed_over() -> tuple[Connection, str]:
    """The database and the admin key that `serve` was given."""
    connection, admin_key = json.loads(os.environ[_HANDOVER])
    return Connection(**connection), admin_key


async def _migrate(connection: Connection) -> None:
    async with Database(connection) as database:
        await migrate(database)

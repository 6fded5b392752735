"""Commands that start, stop and look at the server."""

import os
import signal
import sys
from typing import Annotated

import typer

from mimir.cli.support import session
from mimir.cli.support.output import AsJson, report, say
from mimir.local.server import status as probing
from mimir.local.server.local_server import LocalServer


def up(as_json: AsJson = False) -> None:
    """Start the local server and its Neo4j in the background, to run until `mimir down`.

    Other commands start it when they need it, but it then stops after an hour without use (MIMIR_LOCAL_IDLE).

    Example: `MIMIR_PORT=8400 mimir up`
    """
    settings = session.settings()
    LocalServer(settings).keep_up()
    if settings.url:
        say("Other commands will not use this server while MIMIR_URL is set.")
    found = probing.status(settings.model_copy(update={"url": None}))
    report(found, _describe(found), as_json)


def down(as_json: AsJson = False) -> None:
    """Stop the local server and its Neo4j. The data stays.

    Example: `mimir down`
    """
    stopped = LocalServer(session.settings()).stop()
    text = f"Stopped {' and '.join(stopped)}." if stopped else "Nothing was running."
    report({"stopped": bool(stopped)}, text, as_json)


def status(as_json: AsJson = False) -> None:
    """Say whether the server and its Neo4j answer, and where. Starts nothing.

    Example: `mimir status --json`
    """
    found = probing.status(session.settings())
    report(found, _describe(found), as_json)


def serve(
    host: Annotated[str | None, typer.Option(help="The address to listen on; else loopback.")] = None,
    port: Annotated[int | None, typer.Option(help="The port; else a free one.")] = None,
    workers: Annotated[int, typer.Option(min=1, help="How many processes answer requests.")] = 1,
) -> None:
    """Run the server in the foreground, until Ctrl-C or SIGTERM.

    Example: `mimir serve --host 0.0.0.0 --port 8400 --workers 4`
    """
    from mimir.api.server.serve import serve

    server = LocalServer(session.settings(host=host, port=port))
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # unwinds, so that Neo4j is stopped too
    with server.foreground() as (connection, record):
        key = "MIMIR_ADMIN_KEY" if server.settings.admin_key else server.key_file
        say(f"Serving at {record.url}, on {record.database}. The admin key is in {key}.")
        os.chdir(server.home.anchor)  # away from any mimir.toml
        serve(connection, record.admin_key, host=record.host, port=record.port, workers=workers)


def _describe(found: probing.Status) -> str:
    if not found.running:
        server = f"no Mimir answers at {found.url}" if found.url else "not running (`mimir up` starts it)"
    elif found.version is None:
        server = f"started at {found.url}, but not answering"
    else:
        server = f"running at {found.url}, version {found.version}"
    database = ["answering" if found.healthy else "not answering"] if found.version else []
    if found.database_pid:
        database.append(f"{found.database_uri}, pid {found.database_pid}")
    rows = {
        "Server": server + (f", pid {found.pid}" if found.pid else ""),
        "Database": ", ".join(filter(None, [found.database, *database])),
        "Home": found.home,
        "Note": found.conflict and f"the server {found.conflict}; `mimir down` stops it",
    }
    return "\n".join(f"{name:<10}{text}" for name, text in rows.items() if text)

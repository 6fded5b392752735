"""`mimir backup` and `mimir restore`."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from mimir.cli.support import session
from mimir.cli.support.output import AsJson, report
from mimir.core.base.errors import Refused
from mimir.local.repository.git import Git
from mimir.local.server.local_server import LocalServer


def backup(
    file: Annotated[Path | None, typer.Argument(help="Where to write; else a dated file here.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace the file if it exists.")] = False,
    as_json: AsJson = False,
) -> None:
    """Write every project and key of the local database to one file. Neo4j pauses meanwhile.

    Example: `mimir backup ~/mimir.dump`
    """
    server = _local_server()
    file = (file or Path()).absolute()
    if file.is_dir():
        file /= f"mimir-{datetime.now():%Y%m%d-%H%M%S}.dump"
    if (file.exists() or file.is_symlink()) and not force:
        raise Refused(f"{file} exists: name another file, or add --force to replace it.")
    if not file.parent.is_dir():
        raise Refused(f"Cannot write {file}: there is no folder {file.parent}.")
    Git(file.parent).exclude(file.name)
    server.back_up(file)
    size = file.stat().st_size
    report({"file": file, "bytes": size}, f"Backed up to {file} ({size:,} bytes).", as_json)


def restore(
    file: Annotated[Path, typer.Argument(help="A file that `mimir backup` wrote.")],
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Replace a database without asking.")] = False,
    as_json: AsJson = False,
) -> None:
    """Replace the local database with a backup. The replaced one is itself backed up first.

    Example: `mimir restore ~/mimir.dump`
    """
    server = _local_server()
    if not file.is_file():
        raise Refused(f"There is no file {file}.")
    if server.database.exists and not yes:
        typer.confirm(f"Replace every project in {server.home} with those in {file}?", abort=True, err=True)
    kept = server.restore(file)
    text = f"Restored {file}." + (f" The database that it replaced is in {kept}." if kept else "")
    report({"file": file.absolute(), "replaced": kept}, text, as_json)


def _local_server() -> LocalServer:
    settings = session.settings()
    if settings.url or settings.neo4j_uri:
        variable = "MIMIR_URL" if settings.url else "MIMIR_NEO4J_URI"
        raise Refused(
            f"With {variable} set, the database is not one that Mimir runs here: "
            "use `mimir export` and `mimir import`, or Neo4j's own backups."
        )
    return LocalServer(settings)

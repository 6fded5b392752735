"""`mimir uninstall`."""

import json
import os
from datetime import datetime
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

import typer

from mimir.cli.support import session
from mimir.cli.support.output import AsJson, report, say
from mimir.client.clients import Client
from mimir.core.base.errors import MimirError
from mimir.core.base.settings import Settings
from mimir.core.plans.serialization import as_data
from mimir.local.files import write_private
from mimir.local.neo4j.settings import LocalSettings
from mimir.local.repository import editors
from mimir.local.repository.git import Git
from mimir.local.server import uninstall as local
from mimir.local.server.local_server import LocalServer
from mimir.runner.git.worktrees import save_abandoned


def uninstall(
    export_to: Annotated[
        Path | None, typer.Option(help="The folder for exports; else a dated one here.")
    ] = None,
    export: Annotated[bool, typer.Option(help="Export each project first.")] = True,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Ask nothing.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only list what would be removed.")] = False,
    as_json: AsJson = False,
) -> None:
    """List what Mimir made on this machine and, once you confirm, export the projects and remove it.

    It takes Mimir out of the editors' files that `mimir init` wrote to. The rest of your repositories, your own
    Neo4j and a remote server are left alone.

    Example: `mimir uninstall --export-to ~/plans`
    """
    elsewhere = dict.fromkeys(["url", "key", "admin_key", "port", "neo4j_uri", "project"])
    settings, cache = session.settings().model_copy(update=elsewhere), LocalSettings.load().cache
    server, made = LocalServer(settings), local.made(settings.home, cache)
    edits = {
        path: text for root in editors.connected(settings.home) for path, text in editors.without_mimir(root)
    }
    listing = "\n".join([*map(_describe, made), *(f"{'':13}{path}: its entries for Mimir" for path in edits)])
    found = {"made": made, "disconnected": list(edits)}
    if dry_run or not made:
        result = found | {"exported": [], "kept": [], "removed": False}
        return report(result, listing or "There is nothing to remove.", as_json)

    folder = (export_to or Path(f"mimir-export-{datetime.now():%Y%m%d-%H%M%S}")).resolve()
    export = export and server.database.exists
    if (export or local.only_copies(settings.home)) and any(
        folder.is_relative_to(path) for each in made for path in each.paths
    ):
        raise MimirError(f"{folder} would be removed too: choose another with --export-to.")
    say(listing)
    if not yes:
        question = (
            f"Export every project to {folder}, then remove these?" if export else "Remove these for good?"
        )
        typer.confirm(question, abort=True, err=True)
    save_abandoned(settings.home, say)
    exported = _export(server, folder) if export else []
    kept = local.rescue(settings.home, _private(folder, "kept")) if local.only_copies(settings.home) else []
    for path, text in edits.items():
        editors.disconnect(path, text)
    server.stop()
    local.remove(settings.home, cache)
    lines = [
        *(f"Exported {path}" for path in exported),
        *(f"Kept {path}" for path in kept),
        "Removed. `pip uninstall mimir-graph` removes the command.",
    ]
    return report(found | {"exported": exported, "kept": kept, "removed": True}, "\n".join(lines), as_json)


def _describe(made: local.Made) -> str:
    return f"{made.bytes / 1e6:8.1f} MB  {os.path.commonpath(made.paths)}: {made.what}"


def _export(server: LocalServer, folder: Path) -> list[Path]:
    if (record := server.running()) and record.conflict(server.settings):
        server.stop()  # it serves the user's own Neo4j, not the one that is about to go
    try:
        with Client(settings=server.settings) as client:
            projects = [project.id for project in client.each(client.projects)]
        return [_export_one(server.settings, project, folder) for project in projects]
    except (MimirError, OSError) as error:
        raise MimirError(
            f"Nothing was removed, since the export failed (--no-export skips it): {error}"
        ) from None


def _export_one(settings: Settings, project: str, folder: Path) -> Path:
    with Client(settings=settings.model_copy(update={"project": project})) as client:
        plan = client.plan_export()
    name = quote(project, safe="")
    path = folder / f"{name}.json"
    while path.exists():  # an earlier export, or a project whose name differs only in case
        path = path.with_stem(f"{path.stem}_")
    write_private(_private(folder, path.name), json.dumps(as_data(plan), ensure_ascii=False, indent=2) + "\n")
    return path


def _private(folder: Path, name: str) -> Path:
    """A place in the export's folder, which git passes over. A folder that is made here is the user's alone."""
    if not folder.exists():
        folder.mkdir(mode=0o700, parents=True)
        write_private(folder / ".gitignore", "*\n")
    Git(folder).exclude(name)
    return folder / name

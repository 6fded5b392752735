"""`mimir sync`."""

from pathlib import Path
from typing import Annotated

import typer

from mimir.cli.support import session
from mimir.cli.support.outdated import tell_outdated
from mimir.cli.support.output import AsJson, report
from mimir.cli.support.plan_diff import conflict_line, summary
from mimir.client.access.repositories import check_repository
from mimir.client.plans import sync_file
from mimir.core.base.errors import Refused
from mimir.core.plans.plan import Side
from mimir.core.plans.serialization import SYNCED_FILE
from mimir.local.repository.discovery import find_root


def sync(
    file: Annotated[Path | None, typer.Option(help=f"Else {SYNCED_FILE}, beside mimir.toml.")] = None,
    prefer: Annotated[Side | None, typer.Option(help="The side that wins each conflict.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Report it, and write nothing.")] = False,
    restore: Annotated[
        bool,
        typer.Option("--restore", help="First bring back what the last sync removed. Repeat to go further."),
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Keep the plan in a file for git: each side gets the other's changes. Exits with 1 on a conflict.

    Example: `git pull && mimir sync`
    """
    if restore and dry_run:
        raise Refused("Give --restore or --dry-run, not both.")
    client, path = session.client(uses_repository=True), file or find_root() / SYNCED_FILE
    result = sync_file.sync(
        client, path, client.settings.home, prefer=prefer, dry_run=dry_run, restore=restore
    )
    if not dry_run:
        check_repository(client, also_unnamed=True)  # a project that this sync has made is this repository's
    report(result, describe_sync(result, dry_run), as_json)
    tell_outdated()
    if result.conflicts:
        raise typer.Exit(1)


def describe_sync(result: sync_file.SyncReport, dry_run: bool = False) -> str:
    name, verb = Path(result.path).name, "Would change" if dry_run else "Changed"
    lines = []
    if result.git_conflict_resolved and not dry_run:
        lines.append(f"Merged both branches' changes to {name}: mark it resolved with `git add`.")
    for place, changes in (("the graph", result.to_graph), (name, result.to_file)):
        if changes:
            lines += [f"{verb} in {place}:", *summary(changes)]
    for kept in result.kept:
        lines.append(
            "`mimir sync --restore` brings back what that removed or replaced in the graph."
            if kept.suffix == ".json"
            else f"The file as it was is kept in {kept}."
        )
    lines += map(conflict_line, result.conflicts)
    if result.conflicts:
        lines.append(
            "Each side keeps its own. Make them agree, or sync with --prefer file or --prefer graph."
        )
    return "\n".join(lines) or f"The graph and {name} agree."

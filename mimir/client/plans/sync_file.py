"""Keeps a project and a plan file in a repository in step."""

import hashlib
import os
from pathlib import Path

from pydantic import Field

from mimir.client.clients import Client
from mimir.client.plans.apply_snapshot import exported
from mimir.client.plans.trash import Trash
from mimir.core.base.errors import Code, Refused
from mimir.core.base.record import Record
from mimir.core.plans.formats import NATIVE, parse_plan
from mimir.core.plans.plan import Conflict, Side
from mimir.core.plans.snapshots import (
    SETTINGS,
    Change,
    Snapshot,
    changes,
    document,
    faults,
    redacted,
    snapshot,
)
from mimir.core.plans.synced_file import plan_text
from mimir.core.plans.three_way_merge import merge
from mimir.core.text.decoding import decode, read_text
from mimir.local.files import link_target, replace_text, write_private
from mimir.local.locks import exclusive
from mimir.local.repository.git import Git

_NOTHING: Snapshot = {SETTINGS: {}}


class SyncReport(Record):
    """What a sync did, or in a dry run would do."""

    path: str
    to_graph: list[Change]
    to_file: list[Change]
    conflicts: list[Conflict] = Field(description="Left as they are on both sides.")
    git_conflict_resolved: bool
    kept: list[Path] = Field([], description="The files that hold what was removed or replaced.")


def sync(
    client: Client,
    path: Path,
    home: Path,
    *,
    prefer: Side | None = None,
    dry_run: bool = False,
    restore: bool = False,
) -> SyncReport:
    """Bring the changes that each side has had since their last sync, remembered in `home`, to the other."""
    with exclusive(home / "sync", "sync"):
        link_target(path)
        trash, kept = Trash(client, home), list[Path | None]()
        restored = trash.restore() if restore else []
        plan = exported(client)
        whole = snapshot(plan)
        graph = redacted(whole)
        masked = {
            (key, name) for key in whole for name, value in whole[key].items() if value != graph[key][name]
        }
        text = read_text(path) if path.exists() else None
        sides = _sides_in_git(path) if text and "\n<<<<<<< " in f"\n{text}" else None
        resolved = _resolve(sides, path) if sides else None
        file = resolved or (_NOTHING if text is None else _parse(text, path))
        # Without the file or the project, the other side is not a list of deletions.
        remembered = text is not None and plan.project and _memory(client, path, home)
        base = _parse(read_text(remembered), remembered) if remembered and remembered.exists() else _NOTHING

        merged = merge(base, file, graph, set(client.attempted_tasks()), prefer, masked)
        if found := faults(merged.graph):
            if faults(graph):  # no stored plan has any, so it was read in the middle of a change
                raise Refused("The project changed during the sync: run it again.", Code.VERSION_CONFLICT)
            raise Refused(f"Nothing was synced, because with the changes in {path.name} {found[0]}.")
        written = redacted(merged.file)
        if not dry_run:
            kept.append(trash.apply(plan, graph, merged.graph))
            if text is None or resolved or written != file:
                kept.append(trash.keep_file(path.name, text) if text and prefer is Side.GRAPH else None)
                _write(path, plan_text(document(written), *(sides[1:] if sides else [text or ""])), text)
            if plan.project or merged.graph != graph:
                write_private(_memory(client, path, home), plan_text(document(redacted(merged.base))))
    return SyncReport(
        path=str(path),
        to_graph=restored + changes(graph, merged.graph),
        kept=list(filter(None, kept)),
        to_file=changes(file, written),
        conflicts=merged.conflicts,
        git_conflict_resolved=bool(resolved),
    )


def _memory(client: Client, path: Path, home: Path) -> Path:
    """A project that was made again under the same name has no past with the file."""
    project = client.project()
    pair = f"{path.resolve()}\n{project.id}\n{project.created_at.isoformat()}"
    return home / "sync" / f"{hashlib.sha256(pair.encode(errors='replace')).hexdigest()[:32]}.yaml"


def _parse(text: str, source: Path) -> Snapshot:
    try:
        return snapshot(parse_plan(text, format=NATIVE).plan)
    except Refused as refusal:
        raise Refused(f"Cannot sync {source}. {refusal}", refusal.code, refusal.field) from None


def _write(path: Path, text: str, last_seen: str | None) -> None:
    if last_seen != (read_text(path) if path.exists() else None):
        raise Refused(f"{path} changed during the sync: run it again.", Code.VERSION_CONFLICT)
    replace_text(path, text)


def _sides_in_git(path: Path) -> list[str] | None:
    """The ancestor's, our and their text of a file in conflict. There is no ancestor if both sides made it."""
    shown = [Git(path.parent).attempt("show", f":{stage}:./{path.name}") for stage in (1, 2, 3)]
    return None if None in shown[1:] else [decode(os.fsencode(text or "")) for text in shown]


def _resolve(sides: list[str], path: Path) -> Snapshot:
    """Merge the three versions of a file that git could not, such as when both sides add a task at its end."""
    ancestor, ours, theirs = (_parse(text, path) if text else _NOTHING for text in sides)
    merged = merge(ancestor, ours, theirs)
    for conflict in merged.conflicts:
        what = f"the {conflict.field} of " if conflict.field else ""
        raise Refused(f"Both branches changed {what}{conflict.kind} {conflict.id}: resolve that in {path}.")
    return merged.file

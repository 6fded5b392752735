"""`mimir import`, `mimir export` and `mimir batch`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from mimir.cli.support import session
from mimir.cli.support.options import json_of
from mimir.cli.support.outdated import tell_outdated
from mimir.cli.support.output import AsJson, print_json, report
from mimir.cli.support.plan_diff import conflict_line
from mimir.client.plans.import_file import import_reading, tick
from mimir.core.base.errors import Refused
from mimir.core.base.record import Record
from mimir.core.plans.formats import FORMATS, read_plan
from mimir.core.plans.plan import ImportReport, Side
from mimir.core.plans.serialization import as_data, as_yaml
from mimir.core.text.decoding import read_text
from mimir.core.text.formatting import some
from mimir.core.work.batches import Operation

_FormatName = StrEnum("_FormatName", list(FORMATS))  # type: ignore[misc]


class _Batch(Record):
    operations: list[Operation]


def import_plan(
    file: Annotated[Path, typer.Argument(help="The plan's file or folder, or - for standard input.")],
    format: Annotated[_FormatName | None, typer.Option(help="Else it is told from the content.")] = None,
    tag: Annotated[str | None, typer.Option(help="One Task Master tag; else all.")] = None,
    prefix: Annotated[str, typer.Option(help="Put this before every id, to keep two plans apart.")] = "",
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Report what would happen, and write nothing.")
    ] = False,
    prefer: Annotated[
        Side | None,
        typer.Option(help="Settle conflicts for this side. `file` also undoes deletions made here."),
    ] = None,
    write_back: Annotated[
        bool, typer.Option("--write-back", help="Then tick a checklist's boxes for the tasks that are done.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Import a plan of Mimir's or of another tool's, all or nothing. Repeating it merges what has changed.

    Example: `mimir import .kiro/specs/billing --dry-run`
    """
    checklist = file / "tasks.md" if file.is_dir() else file
    seen = checklist.read_bytes() if write_back and checklist.is_file() else b""
    reading = read_plan(file, format=format, tag=tag, prefix=prefix)
    if write_back and not (seen and reading.boxes):
        raise Refused("--write-back is for a checklist in a file, such as Kiro's, OpenSpec's or spec-kit's.")
    result = import_reading(session.client(), reading, dry_run=dry_run, prefer=prefer)
    done = {reading.boxes[id]: id for id in result.finished if write_back and id in reading.boxes}
    ticked = [done[line] for line in (tick(checklist, seen, done) if done and not dry_run else done)]
    said = f"\n{'Would tick' if dry_run else 'Ticked'} {some(ticked, 20) or 'nothing'}." if write_back else ""
    report(
        {"format": reading.format, "ticked": ticked} | result.dump(), describe_import(result) + said, as_json
    )
    if (result.updated or result.notes) and not result.dry_run:
        tell_outdated()


def export(
    as_json: Annotated[bool, typer.Option("--json", help="Write JSON in place of YAML.")] = False,
) -> None:
    """Write everything that the project holds to standard output, keys and the code index aside.

    Example: `mimir export --json > plan.json`
    """
    data = as_data(session.client().plan_export())
    if as_json:
        print_json(data)
    else:
        sys.stdout.buffer.write(as_yaml(data).encode())


def batch(
    file: Annotated[Path, typer.Argument(help="A JSON list of operations, or - for standard input.")],
    as_json: AsJson = False,
) -> None:
    """Make several changes in one transaction.

    Example: `echo '[{"taskCreate": {"title": "Tidy up"}}, {"taskDelete": {"id": "7"}}]' | mimir batch -`
    """
    operations = _Batch.parse({"operations": json_of(read_text(file), str(file))}).operations
    ids = session.client().batch_apply(operations)
    report(ids, f"Made every change ({len(ids)}).", as_json)
    tell_outdated()


def describe_import(result: ImportReport) -> str:
    total = len(result.created) + len(result.updated) + result.unchanged
    summary = (
        f"{'Would import' if result.dry_run else 'Imported'} {total:,} tasks: {len(result.created):,} new, "
        f"{len(result.updated):,} changed, {result.unchanged:,} unchanged."
    )
    notes = f" Notes new or changed: {result.notes:,}." if result.notes else ""
    lines = [f"Repaired: {repair.message}" for repair in result.repairs]
    if result.cancelled:
        verb = "Would cancel" if result.dry_run else "Cancelled"
        lines.append(f"{verb} what the file no longer holds: {some(result.cancelled, 50)}.")
    if result.deleted:
        lines.append(f"Deleted here, and left so unless you add --prefer file: {some(result.deleted, 50)}.")
    if result.conflicts:
        lines += map(conflict_line, result.conflicts)
        lines.append(
            "The graph keeps its own. Make them agree, or import with --prefer file or --prefer graph."
        )
    return "\n".join([*lines, summary + notes])

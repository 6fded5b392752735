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
from mimir.client.code.private_files import keep_private
from mimir.core.base.record import Record
from mimir.core.plans.formats import FORMATS, read_plan
from mimir.core.plans.plan import ImportReport
from mimir.core.plans.serialization import as_data, as_yaml
from mimir.core.text.decoding import read_text
from mimir.core.work.batches import Operation

_FormatName = StrEnum("_FormatName", list(FORMATS))  # type: ignore[misc]


class _Batch(Record):
    operations: list[Operation]


def import_plan(
    file: Annotated[Path, typer.Argument(help="The plan, or - for standard input.")],
    format: Annotated[_FormatName | None, typer.Option(help="Else it is told from the content.")] = None,
    tag: Annotated[str | None, typer.Option(help="One Task Master tag; else all.")] = None,
    prefix: Annotated[str, typer.Option(help="Put this before every id, to keep two plans apart.")] = "",
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Report what would happen, and write nothing.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Import a Mimir, Task Master, Beads or spec-kit plan, all or nothing. Repeating it is safe.

    Example: `mimir import .taskmaster/tasks/tasks.json --dry-run`
    """
    reading = read_plan(file, format=format, tag=tag, prefix=prefix)
    result = session.client().plan_import(reading.plan, dry_run=dry_run, repair=reading.needs_repair)
    if not dry_run:
        keep_private(session.client(), file)
    result.repairs[:0] = reading.repairs
    report({"format": reading.format} | result.dump(), describe_import(result), as_json)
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
    return "\n".join([*(f"Repaired: {repair.message}" for repair in result.repairs), summary + notes])

"""Research, planning notes, decisions and rules."""

import asyncio
from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any

from mimir.core.base.record import Page, slug
from mimir.core.work.notes import NewNote, Note, NoteKind
from mimir.graph.code import index
from mimir.graph.db import properties
from mimir.graph.db.connection import Row
from mimir.graph.db.transaction import (
    Graph,
    Transaction,
    already_exists,
    check_version,
    decoded,
    not_found,
    page,
)
from mimir.graph.work import revisions, task_writer, tasks


async def find(graph: Graph, ids: Sequence[str]) -> list[Note]:
    return list(map(_from_row, await graph.values("work/notes/get", ids=list(ids))))


async def get(graph: Graph, id: str) -> Note:
    """To a role that may not see it, a note does not exist."""
    if found := await find(graph, [id]):
        return found[0]
    raise not_found("note", id, graph.project)


async def listed(
    graph: Graph, kind: NoteKind | None, task_id: str | None, first: int, after: str | None
) -> Page[Note]:
    if task_id:
        await tasks.get(graph, task_id)
    name = "work/notes/of_task" if task_id else "work/notes/list"
    rows = await graph.values(name, kind=kind, taskId=task_id, after=int(after or 0), limit=first + 1)
    return page(list(map(_from_row, rows)), first, lambda note: note.position)


async def create(tx: Transaction, note: NewNote) -> str:
    id = await new_id(tx, "note", note.id, note.title)
    (position,) = tx.positions([0])
    made = Note(**dict(note) | {"id": id}, position=position, version=1)
    await save(tx, [made])
    await revise_bound(tx, None, made)
    tx.emit("note_created", subject=id)
    return id


async def update(
    tx: Transaction, id: str, changes: Mapping[str, Any], expected_version: int | None = None
) -> None:
    note = await get(tx, id)
    check_version("note", id, note.version, expected_version)
    if note.kind is not NoteKind.RULE and changes.get("kind") is NoteKind.RULE:  # it binds what it informed
        changes = {"tasks": await tx.values("work/notes/informed", id=id), **changes}
    after = note.revised(changes, tx.now)
    await save(tx, [after])
    await revise_bound(tx, note, after)
    tx.emit("note_updated", subject=id)


async def delete(tx: Transaction, id: str, expected_version: int | None = None) -> None:
    note = await get(tx, id)
    check_version("note", id, note.version, expected_version)
    await revise_bound(tx, note, None)
    await tx.run("work/notes/delete", id=id)
    tx.emit("note_deleted", subject=id)


async def revise_bound(tx: Transaction, before: Note | None, after: Note | None) -> None:
    """A change of a rule is a revision of each task that it binds."""
    await tasks.withdraw_passes(tx, await revisions.of_rule(tx, before, after))


async def save(tx: Transaction, notes: Sequence[Note]) -> None:
    rows = await asyncio.to_thread(list, (properties.of_note(tx.project, note) for note in notes))
    await tx.run("work/notes/save", rows=rows)
    if rules := [note.id for note in notes if note.kind is NoteKind.RULE or note.superseded]:
        await tx.run("work/notes/link_rules", ids=rules)
    if digests := [row["privateDigest"] for row in rows if row["privateDigest"]]:
        await index.drop_private(tx, digests)


async def new_id(tx: Transaction, kind: str, given: str | None, title: str) -> str:
    """The id that was given, which must be free, or else a free one made from the title."""
    if given:
        if await task_writer.existing(tx, kind, [given]):
            raise already_exists(kind, given)
        return given
    numbers = count(1)
    while True:
        ids = [slug(title) + (f"-{n}" if n > 1 else "") for _, n in zip(range(100), numbers, strict=False)]
        taken = await task_writer.existing(tx, kind, ids)
        if free := [id for id in ids if id not in taken]:
            return free[0]


def _from_row(row: Row) -> Note:
    return Note.model_validate(decoded(row, *properties.NOTE_JSON))

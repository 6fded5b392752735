"""Research, planning notes, decisions and rules."""

from mimir.api.schema.fields import mutation, query
from mimir.core.access.roles import EVERYONE, PLANNERS
from mimir.core.base.record import Count, Cursor, Id, Ids, Page, PageSize, distinct
from mimir.core.work.notes import NewNote, Note, NoteKind, NotePatch
from mimir.core.work.subgraphs import Link, LinkType
from mimir.graph.db.transaction import Graph, Transaction, not_found
from mimir.graph.work import links, revisions, task_writer
from mimir.graph.work import notes as store


@query(EVERYONE)
async def note(graph: Graph, id: Id) -> Note:
    """One note. Workers and QC see only those shared with them."""
    return await store.get(graph, id)


@query(EVERYONE)
async def notes(
    graph: Graph,
    kind: NoteKind | None = None,
    task_id: Id | None = None,
    first: PageSize = 50,
    after: Cursor | None = None,
) -> Page[Note]:
    """The project's notes, or those that reach one task, oldest first."""
    return await store.listed(graph, kind, task_id, first, after)


@query(PLANNERS)
async def note_binds(graph: Graph, id: Id) -> list[str]:
    """The tasks that a rule binds. One that names no files is also told the rules of those that it is pointed to."""
    return await revisions.bound(graph, await store.get(graph, id))


@mutation(PLANNERS)
async def note_create(tx: Transaction, note: NewNote, task_ids: Ids | None = None) -> Note:
    """Add a note, and link it to tasks. A rule binds those tasks."""
    if note.kind is NoteKind.RULE:
        note, task_ids = note.patched({"tasks": distinct([*note.tasks, *(task_ids or ())])}), None
    await _check_tasks(tx, note.tasks)
    id = await store.create(tx, note)
    for task_id in task_ids or ():
        await links.create(tx, Link(source=task_id, type=LinkType.INFORMED_BY, target=id))
    return await store.get(tx, id)


@mutation(PLANNERS)
async def note_update(
    tx: Transaction, id: Id, patch: NotePatch, expected_version: Count | None = None
) -> Note:
    """Change a note. A rule keeps its earlier wording, under `superseded`."""
    await _check_tasks(tx, patch.tasks or [])
    await store.update(tx, id, patch.given(), expected_version)
    return await store.get(tx, id)


@mutation(PLANNERS)
async def note_delete(tx: Transaction, id: Id, expected_version: Count | None = None) -> str:
    """Delete a note, from every task that it informs."""
    await store.delete(tx, id, expected_version)
    return id


async def _check_tasks(tx: Transaction, ids: list[str]) -> None:
    if missing := set(ids) - await task_writer.existing(tx, "task", ids):
        raise not_found("task", min(missing), tx.project, "tasks")

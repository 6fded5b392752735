"""The one way that tasks are written: properties, links, readiness and events, kept in step."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mimir.core.work.tasks import SETTLED, UNDER_WAY, Status, TaskRecord
from mimir.graph.db import properties
from mimir.graph.db.connection import Row
from mimir.graph.db.statements import statement
from mimir.graph.db.transaction import Graph, Transaction, not_found
from mimir.graph.work import cycle_check, files

LABELS = {"task": "MimirTask", "note": "MimirNote", "subgraph": "MimirSubgraph"}

_SET_ASIDE = {Status.DEFERRED, Status.CANCELLED, Status.PROPOSED}
_ROWS_PER_STATEMENT = 500


class Edit(NamedTuple):
    before: TaskRecord | None
    after: TaskRecord

    def changes(self, *names: str) -> bool:
        if self.before is None:
            return any(getattr(self.after, name) for name in names)
        return any(getattr(self.before, name) != getattr(self.after, name) for name in names)

    def affects_others(self) -> bool:
        """Whether the tasks that wait for this one may have become ready, or stopped being so."""
        if self.before is None:
            return False
        old, new = self.before.status, self.after.status
        moved = (old in SETTLED) != (new in SETTLED) or (old != new and bool({old, new} & _SET_ASIDE))
        return moved or self.changes("parent", "dependencies")


async def save(tx: Transaction, edits: Sequence[Edit], *, checked: bool = False) -> None:
    """Write tasks. Unless the caller has `checked` their links, refuse one that dangles or closes a cycle."""
    await _write_nodes(tx, edits)
    numbers = (int(id) for edit in edits if (id := edit.after.id).isascii() and id.isdigit() and len(id) < 10)
    tx.counters["lastNumber"] = max([tx.counters["lastNumber"], *numbers])

    relinked = [
        edit for edit in edits if edit.changes("parent", "dependencies", "files", "notes", "subgraphs")
    ]
    if not checked:
        await _check_targets(tx, [edit.after for edit in relinked])
    await _write_links(tx, relinked)
    if any(edit.before is None for edit in edits):  # a plan's rules are stored before its tasks
        await tx.run("work/notes/link_rules", ids=[])
    if not checked:
        reordered = [edit.after.id for edit in edits if edit.changes("parent", "dependencies")]
        await cycle_check.check(tx, reordered, [edit.after.id for edit in edits if edit.changes("parent")])

    await _requeue(tx, edits)
    if holders := [edit.after.id for edit in edits if _holds_other_files(edit)]:
        await tx.run("work/workflow/hold_files", ids=holders)
    await files.prune(tx, [path for before, _ in relinked if before for path in before.files])


def announce(tx: Transaction, kind: str, edit: Edit, attempt: int | None = None) -> None:
    """Put an edit in the feed, with its transition if it made one."""
    old, new = edit.before.status if edit.before else None, edit.after.status
    if old == new:
        tx.emit(kind, edit.after.id, attempt=attempt)
    else:
        tx.emit(kind, edit.after.id, attempt=attempt, fromStatus=old, toStatus=new)


async def existing(graph: Graph, kind: str, ids: Iterable[str]) -> set[str]:
    wanted = list(set(ids))
    return (
        set(await graph.values(statement("work/tasks/existing", label=LABELS[kind]), ids=wanted))
        if wanted
        else set()
    )


async def _write_nodes(tx: Transaction, edits: Sequence[Edit]) -> None:
    """Python measures one batch while Neo4j stores the one before."""

    def measure(batch: Sequence[Edit]) -> dict[str, list[Row]]:
        rows = defaultdict(list)
        for before, after in batch:
            rows["work/tasks/update" if before else "work/tasks/create"].append(
                properties.of_task(tx.project, after, before)
            )
        return rows

    async def write(batch: dict[str, list[Row]]) -> None:
        for name, rows in batch.items():
            await tx.run(name, rows=rows)

    measured: dict[str, list[Row]] = {}
    for start in range(0, len(edits), _ROWS_PER_STATEMENT):
        measuring = asyncio.create_task(
            asyncio.to_thread(measure, edits[start : start + _ROWS_PER_STATEMENT])
        )
        await write(measured)
        measured = await measuring
    await write(measured)


async def _check_targets(tx: Transaction, tasks: Sequence[TaskRecord]) -> None:
    for field, kind, ids in (
        ("parent", "task", [task.parent for task in tasks if task.parent]),
        ("dependencies", "task", [id for task in tasks for id in task.dependencies]),
        ("notes", "note", [id for task in tasks for id in task.notes]),
        ("subgraphs", "subgraph", [id for task in tasks for id in task.subgraphs]),
    ):
        if missing := set(ids) - await existing(tx, kind, ids):
            raise not_found(kind, min(missing), tx.project, field)


async def _write_links(tx: Transaction, edits: Sequence[Edit]) -> None:
    tasks = [edit.after for edit in edits]
    if linked := [before.id for before, _ in edits if before]:
        await tx.run("work/tasks/unlink", ids=linked)
    await files.add(tx, [path for task in tasks for path in task.files])
    for cypher, targets in (
        (
            statement("work/tasks/link_tasks", type="SUBTASK_OF"),
            [[task.parent] if task.parent else [] for task in tasks],
        ),
        (statement("work/tasks/link_tasks", type="DEPENDS_ON"), [task.dependencies for task in tasks]),
        (statement("work/tasks/link_files"), [task.files for task in tasks]),
        (statement("work/tasks/link_sources", label="MimirNote"), [task.notes for task in tasks]),
        (statement("work/tasks/link_sources", label="MimirSubgraph"), [task.subgraphs for task in tasks]),
    ):
        pairs = zip(tasks, targets, strict=True)
        if links := [[task.id, id, position] for task, ids in pairs for position, id in enumerate(ids)]:
            await tx.run(cypher, links=links)


async def _requeue(tx: Transaction, edits: Sequence[Edit]) -> None:
    widely = {edit.after.id for edit in edits if edit.affects_others()}
    alone = {edit.after.id for edit in edits}
    alone |= {
        task.parent for edit in edits if edit.changes("parent") for task in edit if task and task.parent
    }
    for ids, around in ((widely, True), (alone - widely, False)):
        if ids:
            await tx.run("work/workflow/requeue", ids=list(ids), around=around)


def _holds_other_files(edit: Edit) -> bool:
    before, after = (task.files if task and task.status in UNDER_WAY else [] for task in edit)
    return before != after

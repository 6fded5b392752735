"""Creating, reading, changing and deleting tasks."""

import json
import shlex
from collections.abc import Mapping, Sequence
from typing import Any

from mimir.core.access.roles import AgentType
from mimir.core.base import limits
from mimir.core.base.errors import Code, Refused
from mimir.core.base.record import Page, check_inside, distinct
from mimir.core.work.revisions import net
from mimir.core.work.tasks import SETTLED, UNDER_WAY, NewTask, Stage, Status, Task, TaskFilter, TaskRecord
from mimir.core.work.workflow import Change, Outcome, moved, revised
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
from mimir.graph.work import files, revisions, task_writer
from mimir.graph.work.task_writer import Edit


def from_row(row: Row) -> Task:
    amendments = list(map(json.loads, row.get("amendments") or ()))
    return Task.model_validate(decoded(row, "metadata", "answers") | {"amendments": amendments})


async def find(graph: Graph, ids: Sequence[str], view: AgentType | None = None) -> list[Task]:
    """Those of the tasks that exist, as the caller sees them unless a `view` is given."""
    rows = await graph.values("work/tasks/get", ids=list(ids), view=view or graph.caller.role.agent_type)
    return [from_row(row) for row in rows]


async def get(graph: Graph, id: str, view: AgentType | None = None) -> Task:
    if found := await find(graph, [id], view):
        return found[0]
    raise not_found("task", id, graph.project)


async def get_unscoped(graph: Graph, id: str, expected_version: int | None = None) -> Task:
    """A task with every field, whatever the caller's role. It is for changing the task: never return it."""
    task = await get(graph, id, AgentType.PM)
    check_version("task", id, task.version, expected_version)
    return task


async def listed(graph: Graph, filter: TaskFilter, first: int, after: str | None) -> Page[Task]:
    rows = await graph.values("work/tasks/list", filter=filter.dump(), after=int(after or 0), limit=first + 1)
    return page([from_row(row) for row in rows], first, lambda task: task.position)


async def summaries(graph: Graph, around: Sequence[str] | None) -> list[Row]:
    (found,) = await graph.values("work/tasks/summaries", around=around)
    return list(found)


async def create(tx: Transaction, tasks: Sequence[NewTask], event: str = "task_created") -> list[str]:
    """Add tasks, which may link to one another, and return their ids."""
    given = [task.id for task in tasks if task.id]
    taken = await task_writer.existing(tx, "task", given)
    edits = []
    for task, position in zip(tasks, tx.positions([0] * len(tasks)), strict=True):
        _check_set_by_hand(task.status)
        check_inside(task.files, "files")
        id = task.id or await _next_number(tx, {*given, *taken})
        if id in taken:
            raise already_exists("task", id)
        taken.add(id)
        fields = dict(task) | {"id": id, "position": position, "version": 1}
        edits.append(Edit(None, TaskRecord(**fields, original_requirements=task.requirements)))
    await task_writer.save(tx, edits)
    for edit in edits:
        task_writer.announce(tx, event, edit)
    return [edit.after.id for edit in edits]


async def update(
    tx: Transaction, id: str, changes: Mapping[str, Any], expected_version: int | None = None
) -> None:
    task = await get_unscoped(tx, id, expected_version)
    edited = task.patched(changes)
    if edited.status != task.status:
        _check_set_by_hand(edited.status)
    check_inside(set(edited.files) - set(task.files), "files")
    if edited.status is Status.DONE and task.status is not Status.DONE:
        await check_nothing_unmerged(tx, id)
    await revise(tx, "task_updated", task, edited)


async def revise(tx: Transaction, event: str, task: Task, edited: Task, reason: str = "") -> None:
    """Store what the PM changed by hand.

    Moving a task that is under way ends its lease, and cancelling one cancels its open subtasks.
    """
    if reason:
        edited = remarked(edited, f"{event.removeprefix('task_').capitalize()} by {tx.caller.name}: {reason}")
    changes = [(task, edited)]
    if edited.status is Status.CANCELLED and task.status is not Status.CANCELLED:
        below = await find(tx, await tx.values("work/tasks/descendants", ids=[task.id]), AgentType.PM)
        changes += [(it, moved(it, Status.CANCELLED)) for it in below if it.status not in SETTLED]
    edits = [Edit(before, revised(before, after)) for before, after in changes]
    if stopped := [edit.after.id for edit in edits if edit.changes("status", "stage")]:
        await tx.run(
            "work/workflow/end", ids=stopped, properties={"outcome": Outcome.STOPPED, "reason": reason}
        )
    await store(tx, event, edits)


def remarked(task: Task, remark: str) -> Task:
    return task.patched({"remarks": distinct([*task.remarks, remark[: limits.TEXT_CHARACTERS]])})


async def unmerged(graph: Graph, ids: Sequence[str]) -> dict[str, Change]:
    """Those of the tasks whose last submission changed files and was not merged, with that change."""
    rows = await graph.run("work/workflow/unmerged", ids=list(ids))
    changes = {row["id"]: Change.model_validate_json(row["change"]) for row in rows}
    return {id: change for id, change in changes.items() if not change.is_empty}


async def check_nothing_unmerged(graph: Graph, id: str) -> None:
    if await unmerged(graph, [id]):
        close = f"mimir task close {shlex.quote(id)}"
        raise Refused(
            f"The change of {id!r} is not merged, so its dependents would start without it: "
            f"`{close} --merge` merges it, and `{close} --no-merge` leaves it out.",
            Code.WRONG_STATUS,
            "merge",
        )


async def store(tx: Transaction, event: str, edits: Sequence[Edit], attempt: int | None = None) -> None:
    """Save changed tasks as their next versions, and announce them."""
    edits = [Edit(before, after.model_copy(update={"version": after.version + 1})) for before, after in edits]
    await task_writer.save(tx, edits)
    for edit in edits:
        task_writer.announce(tx, event, edit, attempt)
    await withdraw_passes(tx, await revisions.of_tasks(tx, edits))


async def withdraw_passes(tx: Transaction, ids: Sequence[str]) -> None:
    """These tasks changed after their review. They get another, or where there is none go back to work."""
    for task in await find(tx, ids, AgentType.PM) if ids else ():
        if tx.settings.review:
            await revise(tx, "task_returned", task, task.model_copy(update={"stage": Stage.REVIEW}))
        elif net(task.amendments, for_worker=True):
            status = Status.PENDING if task.status is Status.IN_REVIEW else task.status
            await revise(tx, "task_returned", task, task.model_copy(update={"status": status, "stage": None}))


async def delete(
    tx: Transaction, id: str, expected_version: int | None = None, recursive: bool = False
) -> list[str]:
    await get_unscoped(tx, id, expected_version)
    ids = [id, *await tx.values("work/tasks/descendants", ids=[id])]
    if len(ids) > 1 and not recursive:
        message = f"The task {id!r} has subtasks ({len(ids) - 1}): move them, or delete it recursively."
        raise Refused(message, field="recursive")
    rows = await tx.run("work/tasks/delete", ids=ids)
    await tx.run("work/workflow/requeue", ids=[id for row in rows for id in row["waiting"]], around=True)
    await files.prune(tx, [path for row in rows for path in row["paths"]])
    for deleted in ids:
        tx.emit("task_deleted", deleted)
    return ids


async def _next_number(tx: Transaction, reserved: set[str]) -> str:
    while True:
        tx.counters["lastNumber"] += 1
        id = str(tx.counters["lastNumber"])
        if id not in reserved and not await task_writer.existing(tx, "task", [id]):
            return id


def _check_set_by_hand(status: Status) -> None:
    if status in UNDER_WAY:
        raise Refused(
            f"A task becomes {status} by being claimed and submitted, not by hand.", Code.INVALID, "status"
        )

"""Reading the workflow: what is ready, what waits for what, and what has been tried."""

import asyncio
from collections import Counter
from collections.abc import Sequence

from pydantic_core import from_json

from mimir.core.access.roles import AgentType
from mimir.core.base import limits
from mimir.core.base.record import Page
from mimir.core.work.diffs import shorten_diff
from mimir.core.work.schedule import OpenTask, Schedule, schedule_of
from mimir.core.work.tasks import Stage, Status, Task
from mimir.core.work.workflow import Attempt, Blocker, Change, Merge, Outcome, PlanState, Progress, WaitKind
from mimir.graph.db import properties
from mimir.graph.db.connection import Row
from mimir.graph.db.transaction import Graph, decoded, page
from mimir.graph.work import tasks

_MOST_SUBTASKS = 200  # whose changes a parent's review is shown
_CANDIDATES = 500  # the ready tasks that are compared, and the most that each is credited with unblocking


def attempt_from(row: Row) -> Attempt:
    return Attempt.model_validate(decoded(row, "change", "verdict", "run"))


async def ready(graph: Graph, stage: Stage, role: str | None, first: int, after: str | None) -> Page[Task]:
    rows = await graph.values(
        "work/workflow/ready", stage=stage, role=role, after=int(after or -1), limit=first + 1
    )
    return page([tasks.from_row(row) for row in rows], first, properties.rank)


async def preferred(graph: Graph, role: str | None, first: int) -> list[str]:
    return await graph.values("work/workflow/preferred", role=role, candidates=_CANDIDATES, limit=first)


async def schedule(graph: Graph) -> Schedule:
    (rows,) = await graph.values("work/workflow/open")
    return await asyncio.to_thread(schedule_of, list(map(OpenTask._make, rows)))


async def attempts(graph: Graph, id: str, first: int, after: str | None) -> Page[Attempt]:
    await tasks.get(graph, id)
    rows = await graph.values("work/workflow/attempts", id=id, after=int(after or 0), limit=first + 1)
    return page([attempt_from(row) for row in rows], first, lambda attempt: attempt.id)


async def submission(graph: Graph, id: str) -> Attempt | None:
    """The attempt that last submitted work."""
    return next(map(attempt_from, await graph.values("work/workflow/submission", id=id)), None)


async def change(graph: Graph, task: Task, view: AgentType) -> Change | None:
    """The task's last change. A worker sees it once it is merged, or has been sent back to be tried again.

    For the others, a parent's change starts with those of its subtasks.
    """
    if view is AgentType.WORKER and task.status is not Status.DONE:
        if task.status not in (Status.PENDING, Status.IN_PROGRESS):
            return None
    elif view is AgentType.WORKER and await tasks.unmerged(graph, [task.id]):
        return None
    found = await submission(graph, task.id)
    own = found.change if found else None
    if view is AgentType.WORKER:
        return own
    rows = await graph.values("work/workflow/subtask_changes", id=task.id, limit=_MOST_SUBTASKS)
    return await asyncio.to_thread(_together, rows, own) if rows else own


def _together(stored: Sequence[str], own: Change | None) -> Change:
    changes = [*map(Change.model_validate_json, stored), *filter(None, [own])]
    diff = shorten_diff(
        "".join(f"{it.diff.removesuffix(chr(10))}\n" for it in changes if it.diff), 2 * limits.MB
    )
    return Change(base=changes[0].base, head=changes[-1].head, branch=changes[-1].branch, diff=diff)


async def fate(graph: Graph, id: str) -> Outcome | None:
    """What became of the task's last submission: submitted, merged or reverted."""
    return next(map(Outcome, await graph.values("work/workflow/fate", id=id)), None)


async def merges(graph: Graph, id: str | None) -> list[Merge]:
    rows = await graph.run("work/workflow/merges", id=id, limit=limits.PAGE_SIZE)
    changes = (from_json(row.pop("start"), allow_partial=True) for row in rows)
    found = (Merge(base=it["base"], head=it["head"], **row) for it, row in zip(changes, rows, strict=True))
    return [it for it in found if it.base != it.head]


async def blockers(graph: Graph, id: str) -> list[Blocker]:
    """Why a worker cannot claim a task. An empty list means that one can."""
    task = await tasks.get(graph, id)
    if task.status is not Status.PENDING:
        return [Blocker(kind=WaitKind.STATUS, task_id=id, message=describe(task))]
    rows = await graph.run("work/workflow/blockers", id=id, limit=limits.PAGE_SIZE)
    return [Blocker(kind=row["kind"], task_id=row["id"], message=_explain(id, row)) for row in rows]


async def count(graph: Graph) -> Progress:
    """A count can straddle a commit and see no work left. Runners stop on that, so it is checked under the lock."""
    found = await _count(graph)
    return found if found.state is PlanState.WORKING or not found.cursor else await graph.write(_count)


async def _count(graph: Graph) -> Progress:
    counts: Counter[str] = Counter()
    for row in await graph.run("work/workflow/progress"):
        counts["cursor"] = row["latest"]
        for status, stage, queue, number in row["counts"]:
            counts.update({"total": number, status: number, "ready": number * (queue == Stage.WORK)})
            if status == Status.IN_REVIEW and stage in (Stage.APPROVAL, Stage.MERGE):
                counts[f"awaiting_{stage}"] += number
    if counts["ready"] + counts["in_progress"] + counts["in_review"] > counts["awaiting_approval"]:
        state = PlanState.WORKING
    else:
        unfinished = counts["pending"] + counts["needs_pm"] + counts["awaiting_approval"]
        state = PlanState.STUCK if unfinished else PlanState.FINISHED
    return Progress(state=state, **counts)


def describe(task: Task) -> str:
    if task.holder:
        return f"{task.holder} holds its {task.stage or Stage.WORK}."
    if task.status is Status.IN_REVIEW:
        return f"It waits for its {task.stage}."
    if task.status in (Status.NEEDS_PM, Status.PROPOSED):
        return f"It waits for the PM ({task.status})."
    return f"It is {task.status}."


def _explain(id: str, row: Row) -> str:
    other = f"{row['id']} ({row['status']})"
    match WaitKind(row["kind"]):
        case WaitKind.DEPENDENCY if row["via"] == id:
            return f"It depends on {other}."
        case WaitKind.DEPENDENCY:
            return f"It is part of {row['via']}, which depends on {other}."
        case WaitKind.PARENT:
            return f"It is part of {other}."
        case WaitKind.SUBTASK:
            return f"It waits for its subtask {other}."
        case _:
            return f"It shares {row['via']} with {other}."

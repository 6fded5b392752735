"""Changing the plan under work that has begun, and undoing finished work."""

from typing import Annotated

from pydantic import Field

from mimir.api.schema.fields import mutation, query
from mimir.core.access.roles import EVERYONE, PLANNERS, REVIEWERS
from mimir.core.base import limits
from mimir.core.base.record import Id, Title
from mimir.core.work.revisions import Outdated, Revised
from mimir.core.work.tasks import Task
from mimir.core.work.workflow import Merge, Standing
from mimir.graph.db.transaction import Graph, Transaction
from mimir.graph.work import leases, progress, revisions, tasks, undoing

Chosen = Annotated[list[Id], Field(max_length=limits.IMPORT_TASKS)]
Reason = Annotated[str, Field(max_length=limits.TITLE_CHARACTERS)]


@query(PLANNERS)
async def outdated_tasks(graph: Graph) -> Outdated:
    """The tasks that were finished under a text or a rule that has changed since, and those built on them."""
    return await revisions.outdated(graph)


@query(EVERYONE)
async def task_built_on(graph: Graph, id: Id) -> list[str]:
    """The tasks, done or under way, that waited for this one, at any distance."""
    await tasks.get(graph, id)
    return await revisions.built_on(graph, [id])


@query(REVIEWERS)
async def task_merges(graph: Graph, id: Id | None = None) -> list[Merge]:
    """The latest 1,000 merges that have not been reverted, newest first: of one task, or of all that are done."""
    return await progress.merges(graph, id)


@mutation(EVERYONE)
async def task_catch_up(graph: Graph) -> list[Revised]:
    """What has changed in the tasks that this key holds, since it was last told. Its results then count for that."""
    return await leases.catch_up(graph)


@mutation(PLANNERS)
async def task_reopen(
    tx: Transaction, ids: Chosen | None = None, built_on: bool = False, reason: Reason = ""
) -> list[str]:
    """Send done tasks back to work with all their tries: these, or else the outdated ones.

    With `builtOn`, also the done tasks that were built on them, which may then need no change.
    """
    return await undoing.reopen(tx, ids, built_on, reason)


@mutation(PLANNERS)
async def task_keep(tx: Transaction, ids: Chosen | None = None) -> list[str]:
    """Leave done tasks as they are under their new text: these, or else all the outdated ones."""
    return await undoing.keep(tx, ids)


@mutation(PLANNERS)
async def task_revert(tx: Transaction, id: Id, reason: Reason = "") -> Task:
    """Have a merged task taken off the target, by whoever claims its stage `revert`. Its dependents wait."""
    await undoing.revert(tx, id, reason)
    return await tasks.get(tx, id)


@mutation(REVIEWERS)
async def task_mark_reverted(tx: Transaction, id: Id, reason: Title) -> Standing:
    """Record that the target has lost a done task's change. The task goes to the PM, and its dependents wait."""
    await undoing.mark_reverted(tx, id, reason)
    return Standing.of(await tasks.get(tx, id))

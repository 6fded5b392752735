"""Tasks, batches of changes, and search."""

from typing import Annotated, Any

from pydantic import Field

from mimir.api.schema.fields import mutation, query
from mimir.core.access.roles import EVERYONE, PLANNERS
from mimir.core.base import limits
from mimir.core.base.record import Count, Cursor, Id, Ids, Page, PageSize, Text
from mimir.core.work.batches import Operation
from mimir.core.work.revisions import Touched
from mimir.core.work.search import SearchHit
from mimir.core.work.subgraphs import NodeKind
from mimir.core.work.tasks import NewTask, Task, TaskFilter, TaskPatch
from mimir.graph.db.transaction import Graph, Transaction
from mimir.graph.work import batches
from mimir.graph.work import search as searching
from mimir.graph.work import tasks as store

Operations = Annotated[list[Operation], Field(max_length=limits.BATCH_SIZE)]


@query(EVERYONE)
async def task(graph: Graph, id: Id) -> Task:
    """One task."""
    return await store.get(graph, id)


@query(EVERYONE)
async def tasks(
    graph: Graph, filter: TaskFilter | None = None, first: PageSize = 50, after: Cursor | None = None
) -> Page[Task]:
    """The project's tasks, oldest first."""
    return await store.listed(graph, filter or TaskFilter(), first, after)


@query(EVERYONE)
async def task_summaries(graph: Graph, around: Ids | None = None) -> list[dict[str, Any]]:
    """Each task's id, title, state, lease and links, oldest first, as plain JSON so that a whole plan comes quickly.

    With `around`, only those tasks and the ones that a change to them can make ready or blocked.
    """
    return await store.summaries(graph, around)


@query(EVERYONE)
async def search(
    graph: Graph,
    text: Text,
    kind: NodeKind | None = None,
    first: PageSize = 20,
    after: Cursor | None = None,
    prefix: bool = False,
) -> Page[SearchHit]:
    """What holds any of the words, best first: tasks and notes, unless another `kind` is named.

    With `prefix`, the last word also finds those that start with it, except in code and memories.
    """
    return await searching.search(graph, text, kind, first, after, prefix)


@query(PLANNERS)
async def batch_preview(graph: Graph, operations: Operations) -> Touched:
    """The work that these changes would touch. Nothing is changed."""
    return await graph.write(lambda tx: batches.preview(tx, operations))


@mutation(PLANNERS)
async def task_create(tx: Transaction, task: NewTask) -> Task:
    """Add a task."""
    (id,) = await store.create(tx, [task])
    return await store.get(tx, id)


@mutation(PLANNERS)
async def task_update(
    tx: Transaction, id: Id, patch: TaskPatch, expected_version: Count | None = None
) -> Task:
    """Change a task. Changing its status ends any lease on it."""
    await store.update(tx, id, patch.given(), expected_version)
    return await store.get(tx, id)


@mutation(PLANNERS)
async def task_delete(
    tx: Transaction, id: Id, expected_version: Count | None = None, recursive: bool = False
) -> list[str]:
    """Delete a task with its attempts, and if `recursive` its subtasks. Gives the ids deleted."""
    return await store.delete(tx, id, expected_version, recursive)


@mutation(PLANNERS)
async def batch_apply(tx: Transaction, operations: Operations) -> list[str]:
    """Make several changes, in order, all or none. Gives the id that each acted on."""
    return await batches.apply(tx, operations)

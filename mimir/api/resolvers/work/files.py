"""The project's paths."""

from mimir.api.schema.fields import mutation, query
from mimir.core.access.roles import PLANNERS
from mimir.core.base.record import FilePath, Page, PageSize, Text
from mimir.core.work.files import File
from mimir.graph.db.transaction import Graph, Transaction
from mimir.graph.work import files as store


@query(PLANNERS)
async def file(graph: Graph, path: FilePath) -> File:
    """One path."""
    return await store.get(graph, path)


@query(PLANNERS)
async def files(
    graph: Graph, contains: Text = "", first: PageSize = 200, after: Text | None = None
) -> Page[File]:
    """The project's paths, in order."""
    return await store.listed(graph, contains, first, after)


@mutation(PLANNERS)
async def file_create(tx: Transaction, path: FilePath) -> File:
    """Add a path that stays whether or not a task touches it."""
    await store.create(tx, path)
    return await store.get(tx, path)


@mutation(PLANNERS)
async def file_move(tx: Transaction, path: FilePath, new_path: FilePath) -> File:
    """Change a path, for every task that touches it."""
    await store.move(tx, path, new_path)
    return await store.get(tx, new_path)


@mutation(PLANNERS)
async def file_delete(tx: Transaction, path: FilePath) -> str:
    """Forget a path, for every task that touches it."""
    await store.delete(tx, path)
    return path

"""For migrations: stores a project's records again, so that their sizes, digests and search terms are current."""

from functools import partial

from mimir.core.work.tasks import TaskFilter
from mimir.graph.db import properties
from mimir.graph.db.transaction import Transaction, pages
from mimir.graph.work import notes, tasks


async def rewrite_notes(tx: Transaction) -> None:
    async for found in pages(partial(notes.listed, tx, None, None)):
        await notes.save(tx, found)


async def rewrite_tasks(tx: Transaction) -> None:
    async for found in pages(partial(tasks.listed, tx, TaskFilter())):
        await tx.run("work/tasks/update", rows=[properties.of_task(tx.project, task, None) for task in found])

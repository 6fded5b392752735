"""The files that have been imported, each with what it last gave."""

import asyncio
from collections.abc import Iterable

from mimir.core.plans.imports import Imported, digest
from mimir.core.plans.plan import Plan
from mimir.graph.db.transaction import Transaction


async def listed(tx: Transaction) -> list[Imported]:
    return await asyncio.to_thread(
        list, map(Imported.model_validate_json, await tx.values("plans/imports/list"))
    )


async def save(tx: Transaction, files: Iterable[Imported]) -> None:
    """These are then all that the project remembers."""
    rows = await asyncio.to_thread(
        list, ({"id": it.id, "data": it.model_dump_json()} for it in files if it.records)
    )
    await tx.run("plans/imports/save", rows=rows)


async def export(tx: Transaction, plan: Plan) -> None:
    """Of a task that has been deleted it gives a digest of the title, and not the title."""
    plan.imports, tasks = await listed(tx), {task.id for task in plan.tasks}
    for key, base in (record for file in plan.imports for record in file.records.items()):
        if key.startswith("task ") and base["id"] not in tasks and "title" in base:
            base["#title"] = digest(base.pop("title"))


async def restore(tx: Transaction, plan: Plan) -> None:
    """They describe the tasks of the project that was exported, so only its copy gets them."""
    if tx.was_empty and (plan.imports or plan.events):
        await save(tx, plan.imports)

"""Import and export. A plan travels as one JSON value, which is far quicker than as GraphQL objects."""

import asyncio
from typing import Any

from mimir.api.schema.fields import mutation, query
from mimir.api.server import memory_trim
from mimir.core.access.roles import PLANNERS
from mimir.core.base import limits
from mimir.core.base.errors import Code, Refused
from mimir.core.plans.imports import Origin
from mimir.core.plans.plan import ImportReport, Plan, Side
from mimir.graph.access import projects
from mimir.graph.db.transaction import Graph, Transaction
from mimir.graph.plans import exporter, importer

_MANY_TASKS = 1_000


@query(PLANNERS)
async def plan_export(graph: Graph, history: bool = True) -> dict[str, Any]:
    """Everything that the project holds at one moment, in the plan format. Keys and the code index are left out.

    Without `history` it has only the settings, tasks, notes, files, subgraphs and compositions. No write waits
    for that, so its records may be of different moments.
    """
    project = await projects.get(graph)
    if history:
        plan = await graph.write(exporter.export, seconds=limits.LONG_QUERY_SECONDS)
    else:
        plan = await exporter.export_without_history(graph, project)
    return await asyncio.to_thread(plan.dump)


@query(PLANNERS)
async def attempted_tasks(graph: Graph) -> list[str]:
    """The ids of the tasks that have ever been claimed, oldest first."""
    return await graph.values("plans/attempted")


@mutation(PLANNERS)
async def plan_import(
    graph: Graph,
    plan: dict[str, Any],
    dry_run: bool = False,
    repair: bool = False,
    origin: Origin | None = None,
    prefer: Side | None = None,
) -> ImportReport:
    """Add a plan in Mimir's format, all or nothing. Repeating it makes no duplicates and undoes no progress.

    A link to nothing, or one that closes a circle, is refused. With `repair` it is dropped and reported.
    A plan that was read from another tool's file names its `origin`. `prefer` settles conflicts with edits made
    here, and `file` also brings back what was deleted here.
    """
    count = len(tasks) if isinstance(tasks := plan.get("tasks"), list) else 0
    if count > limits.IMPORT_TASKS:
        message = f"One import takes {limits.IMPORT_TASKS:,} tasks, not {count:,}: send the plan in parts."
        raise Refused(message, Code.TOO_LARGE, "tasks")
    if count >= _MANY_TASKS and not dry_run:
        await projects.reserve(graph)

    async def work(tx: Transaction) -> ImportReport:
        tx.dry_run = dry_run
        return await importer.import_plan(
            tx, await asyncio.to_thread(Plan.parse, plan), origin, prefer, strict=not repair
        )

    try:
        return await graph.write(work, ImportReport, limits.LONG_QUERY_SECONDS)
    finally:
        if count >= _MANY_TASKS:
            memory_trim.shrink_soon()

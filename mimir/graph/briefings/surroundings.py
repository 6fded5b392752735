"""Gathers what a briefing tells of the plan around its task."""

import json

from mimir.core.access.roles import AgentType
from mimir.core.briefings.material import Material
from mimir.core.text.formatting import one_line
from mimir.core.work.revisions import net
from mimir.core.work.tasks import Answer, Task
from mimir.graph.db.transaction import Graph
from mimir.graph.work import progress, tasks

_PARENTS, _SIBLINGS, _DECIDING_TASKS = 5, 12, 100


async def add(graph: Graph, task: Task, material: Material) -> None:
    view = material.agent_type
    if task.parent:
        rows = await graph.values("briefings/parents", id=task.id, view=view, limit=_PARENTS)
        material.parents = list(map(tasks.from_row, rows))
        material.siblings = await _siblings(graph, task.id)
    material.decided = await _decided(graph, task.id)
    material.free_tries = task.free_tries
    if task.text_revision > 1:
        amendments = (await tasks.get_unscoped(graph, task.id)).amendments
        material.differences = net(amendments, for_worker=view is AgentType.WORKER)
    if task.stage and view is not AgentType.WORKER and (work := await progress.submission(graph, task.id)):
        material.decisions = work.decisions


async def _siblings(graph: Graph, task_id: str) -> list[str]:
    (row,) = await graph.run("briefings/siblings", id=task_id, limit=_SIBLINGS)
    lines = [f"- {id}: {one_line(title, 100)}" for id, title in row["nearest"]]
    return [*lines, f"- and {more:,} more"] if (more := row["count"] - len(lines)) else lines


async def _decided(graph: Graph, task_id: str) -> dict[str, list[str]]:
    found = {}
    for row in await graph.run("briefings/decided", id=task_id, limit=_DECIDING_TASKS):
        answers = map(Answer.model_validate, json.loads(row["answers"] or "[]"))
        texts = [str(it) for it in answers if not it.only_here]
        if texts := texts + [f"Its worker decided: {text}" for text in row["decisions"]]:
            found[row["id"]] = texts
    return found

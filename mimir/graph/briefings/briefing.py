"""Gathers what one role may see of a task, for its briefing."""

import asyncio

from mimir.core.access.roles import AgentType
from mimir.core.briefings.assembly import Material, assemble
from mimir.core.briefings.briefing import Briefing, BriefingOptions
from mimir.core.compositions.composition import Owner, Selection
from mimir.core.contexts.scopes import NoteText
from mimir.core.work.tasks import Task
from mimir.core.work.workflow import Change, without_answers
from mimir.graph import contexts
from mimir.graph.briefings import lessons, suggestions
from mimir.graph.compositions import compositions
from mimir.graph.db.transaction import Graph
from mimir.graph.work import progress, tasks


async def get(graph: Graph, task_id: str, agent_type: AgentType | None, options: BriefingOptions) -> Briefing:
    view = contexts.resolve_view(graph, agent_type)
    budget = options.resolved()
    task = await tasks.get(graph, task_id, view)
    material = Material(
        agent_type=view,
        context=await contexts.uncut(graph, task_id, view),
        criteria=task.verification_criteria,
        question=task.question,
        answers=task.answers,
        feedback=without_answers(task),
        standing=await lessons.standing(graph, view),
        change=await submitted_change(graph, task_id, view),
        checkpoint=await lessons.checkpoint(graph, task_id, view),
        memories=await lessons.memories(graph, task, view),
        notes=await _texts(graph, "briefings/notes", task_id, view),
        upstream=await _texts(graph, "briefings/upstream", task_id, view),
    )
    await _add_code(graph, task, material, budget.tokens)
    return await asyncio.to_thread(assemble, material, budget, options)


async def submitted_change(graph: Graph, task_id: str, view: AgentType) -> Change | None:
    submission = None if view is AgentType.WORKER else await progress.submission(graph, task_id)
    return submission.change if submission else None


async def _add_code(graph: Graph, task: Task, material: Material, tokens: int) -> None:
    """The files that the PM chose, those that the task will change, and the best of the rest."""
    material.chosen = [each.selection for each in await compositions.chosen(graph, Owner(id=task.id))]
    chosen = {each.path for each in material.chosen}
    documents = await compositions.documents(graph, [*chosen, *task.files])
    material.touched = [
        Selection(path=path) for path in task.files if path in documents and path not in chosen
    ]
    ranking = await suggestions.rank(graph, task, tokens)
    material.suggestions = ranking.suggestions
    material.documents = compositions.as_documents(ranking.files.values()) | documents


async def _texts(graph: Graph, statement: str, task_id: str, view: AgentType) -> list[NoteText]:
    return [NoteText.model_validate(row) for row in await graph.values(statement, id=task_id, view=view)]

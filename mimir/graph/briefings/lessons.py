"""Gathers what a briefing recalls for a task, as one role may see it."""

import asyncio
from collections.abc import Sequence

from mimir.core.access.roles import AgentType
from mimir.core.contexts.scopes import NoteText
from mimir.core.conversations.checkpoints import take_stock
from mimir.core.memory.lessons import Rejection, bearing_on, subject_of
from mimir.core.memory.records import Memory, NewMemory
from mimir.core.work.notes import NewNote
from mimir.core.work.tasks import ErrorContext, Task
from mimir.core.work.workflow import Verdict, without_answers
from mimir.graph import memory
from mimir.graph.conversations import conversations, messages
from mimir.graph.db.transaction import Graph
from mimir.graph.memory import Reader

_REJECTIONS, _RELEVANT, _CANDIDATES = 5, 10, 50


async def standing(graph: Graph, view: AgentType) -> list[Memory]:
    """The procedural memories about the agent, and those about nobody."""
    reader = Reader.of(graph, view)
    return await memory.profiles(reader, [graph.caller.name] if reader.name else [])


async def rules(graph: Graph, task_id: str, paths: Sequence[str]) -> list[NewNote]:
    """Those that bind a task, given the files that it touches."""
    found = [(NewNote(**row["rule"]), row["bound"]) for row in await graph.run("briefings/rules", id=task_id)]
    return [rule for rule, bound in found if bound or rule.covers(paths)]


async def memories(graph: Graph, task: Task, view: AgentType, paths: Sequence[str]) -> list[NewMemory]:
    """What was rejected before in these files, and then what is remembered."""
    reader = Reader.of(graph, view)
    rejections = await _rejections(graph, task, paths)
    found = await memory.search(reader, subject_of(task), None, _CANDIDATES, task.id, task.files)
    return [*rejections, *bearing_on(task, found)[:_RELEVANT]]


async def checkpoint(graph: Graph, task_id: str, view: AgentType) -> NoteText | None:
    """Where the last conversation about the task stood. One that crashed took no checkpoint of its end."""
    reader = Reader.of(graph, view)
    for row in await graph.values("conversations/of_task", taskId=task_id, reader=reader.name, view=view):
        found = conversations.from_row(row)
        taken = await messages.checkpoint(graph, found.id)
        if taken is None or taken.iteration < found.iteration:
            taken = await asyncio.to_thread(take_stock, found, await messages.live(graph, found.id))
        if text := taken.text.partition("\n")[2]:
            return NoteText(id=found.id, title=f"Where {found.owner} left off", text=text)
    return None


async def _rejections(graph: Graph, task: Task, paths: Sequence[str]) -> list[NewMemory]:
    """All but the one that the task's own feedback gives."""
    found = []
    for row in await graph.run("memory/rejections", id=task.id, paths=paths, limit=_REJECTIONS + 1):
        verdict = Verdict.model_validate_json(row.pop("verdict"))
        reasons = ErrorContext(**{name: getattr(verdict, name) for name in ErrorContext.model_fields})
        if reasons not in (without_answers(task), ErrorContext()):
            found.append(Rejection(**row, reasons=reasons).as_memory())
    return found[:_REJECTIONS]

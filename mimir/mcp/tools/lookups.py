"""The tools that every role has for looking things up."""

from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from mimir.core.access.roles import AgentType
from mimir.core.base.record import Id
from mimir.core.briefings.read_request import ReadRequest, TaskPart, line_range
from mimir.core.code.impact import DEFAULT_DEPTH, ImpactRequest, impact_text
from mimir.core.compositions.views import Level
from mimir.core.history.blame import Blame, blame_text, provenance_text
from mimir.core.text.formatting import one_line
from mimir.core.text.llm_models import Tokens
from mimir.core.work.schedule import schedule_text
from mimir.core.work.search import CODE_HITS, SearchHit, SearchKind
from mimir.core.work.subgraphs import NodeKind
from mimir.core.work.tasks import Status, Task, TaskFilter
from mimir.mcp.agents import Agent
from mimir.mcp.tools.declaration import TEXT_TOKENS, listing, tool

Budget = Annotated[Tokens | None, Field(description="Tokens to fill. Best left out")]


@tool(AgentType.WORKER, AgentType.QC, read_only=True)
async def brief(agent: Agent, task_id: Id, budget: Budget = None) -> str:
    """A task with its feedback, notes and the code it needs."""
    return await _briefing(agent, task_id, agent.role, budget)


@tool(AgentType.PM, name="brief", read_only=True)
async def brief_as(
    agent: Agent, task_id: Id, role: Literal["pm", "worker", "qc"] = "pm", budget: Budget = None
) -> str:
    """A task with its notes, surroundings and code, exactly as a role gets it."""
    return await _briefing(agent, task_id, AgentType(role), budget)


@tool(*AgentType, read_only=True)
async def read(
    agent: Agent,
    path: str | None = None,
    note: str | None = None,
    task: str | None = None,
    part: TaskPart = TaskPart.DESCRIPTION,
    symbol: str | None = None,
    callers: bool = False,
    level: Level = Level.FULL,
    lines: Annotated[str | None, Field(description="Like 10-40")] = None,
    column: int = 1,
) -> str:
    """`mimir read`: an indexed file, a note, a part of a task, or a symbol or its callers.
    level sig gives signatures; def adds docstrings.
    """
    subject = {"path": path, "note": note, "task": task, "part": part, "symbol": symbol, "callers": callers}
    extent = {"level": level, "column": column, "budget": TEXT_TOKENS // 2, **line_range(lines)}
    request = ReadRequest.parse({**subject, **extent})
    if not (note or task):
        await agent.refresh()
    return (await agent.client.read(request, await agent.local_files(request))).text


@tool(*AgentType, read_only=True)
async def search(agent: Agent, text: str, kind: SearchKind | None = None, after: str | None = None) -> str:
    """Find tasks and notes by their words, or by kind: whole definitions, what failed before, commits."""
    find = partial(agent.client.search, text, kind=NodeKind(kind) if kind else None, after=after)
    if kind == "code":
        await agent.refresh()
    return await listing(lambda first: find(first=min(first, CODE_HITS if kind == "code" else 20)), _hit)


@tool(*AgentType, read_only=True)
async def impact(
    agent: Agent,
    path: str | None = None,
    symbol: str | None = None,
    task: str | None = None,
    diff: str | None = None,
    depth: int = DEFAULT_DEPTH,
) -> str:
    """The callers, tests and open tasks that a change will reach."""
    request = ImpactRequest.parse(
        {"path": path, "symbol": symbol, "task_id": task, "diff": diff, "depth": depth}
    )
    await agent.refresh()
    return impact_text(await agent.client.impact(request))


@tool(*AgentType, read_only=True)
async def blame(agent: Agent, path: str | None = None, line: int = 1, commit: str | None = None) -> str:
    """The task, verdicts and decisions behind a line or a commit."""
    if commit or not path:
        return provenance_text(await agent.client.provenance(commit or ""))
    found = await agent.commit_of(path, line)
    if found is None:
        return blame_text(Blame(path=path, line=line))
    return blame_text(Blame.of(path, line, found, await agent.client.provenance(found.id, found.task_id)))


@tool(AgentType.PM, read_only=True)
async def schedule(agent: Agent) -> str:
    """The critical path, how many tasks can run side by side, and which collide on files."""
    return schedule_text(await agent.client.schedule())


@tool(*AgentType, read_only=True)
async def tasks(agent: Agent, status: Status | None = None, after: str | None = None) -> str:
    """List tasks."""
    wanted = TaskFilter(status=status)
    return await listing(lambda first: agent.client.tasks(wanted, first=first, after=after), task_line)


def task_line(task: Task) -> str:
    state = "ready" if task.ready else f"{task.status} with {task.holder}" if task.holder else task.status
    question = f" Asks: {one_line(task.question)}" if task.question else ""
    return f"{task.id} [{state}, {task.priority}] {one_line(task.title)}{question}"


async def _briefing(agent: Agent, task_id: str, role: AgentType, budget: int | None) -> str:
    await agent.refresh()
    briefing = await agent.client.task_briefing(task_id, role, budget and min(budget, TEXT_TOKENS))
    if briefing.tokens > TEXT_TOKENS:  # or its end would be cut, which holds the feedback
        briefing = await agent.client.task_briefing(task_id, role, TEXT_TOKENS)
    return briefing.text


def _hit(hit: SearchHit) -> str:
    if hit.kind is NodeKind.CODE:
        return f"{hit.id} {one_line(hit.title)}\n{hit.excerpt}"
    task = f" of task {hit.task_id}" if hit.task_id else ""
    return f"{hit.kind} {hit.id}{task}: {one_line(hit.title)} | {one_line(hit.excerpt, 500)}"

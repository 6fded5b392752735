"""Each role's context, with its metrics, from one statement."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from mimir.core.access.roles import AgentType
from mimir.core.base import limits
from mimir.core.base.errors import Code, Refused
from mimir.core.base.record import Page
from mimir.core.contexts.metrics import Baseline, Part, metrics_of
from mimir.core.contexts.scopes import VIEWS, ContextCut, ContextOptions, TaskContext, WorkerContext
from mimir.core.contexts.validation import Validation, judge
from mimir.graph.db.connection import Row
from mimir.graph.db.transaction import Graph, decoded, not_found, page

_QUICK_BYTES = 20_000  # measuring more than this would hold up other requests


class _Measured(NamedTuple):
    view: TaskContext
    baseline: Baseline


def resolve_view(graph: Graph, agent_type: AgentType | None) -> AgentType:
    """The view to use: the caller's own by default. Only a PM may ask for another role's."""
    own = graph.caller.role.agent_type
    if agent_type not in (None, own) and own is not AgentType.PM:
        message = f"A {graph.caller.role} key cannot see the {agent_type} view: ask for {own}."
        raise Refused(message, Code.FORBIDDEN, "agentType")
    return agent_type or own


async def get(
    graph: Graph, task_id: str, agent_type: AgentType | None, options: ContextOptions
) -> TaskContext:
    return (await _one(graph, task_id, resolve_view(graph, agent_type), options)).view


async def uncut(graph: Graph, task_id: str, agent_type: AgentType) -> WorkerContext:
    """A role's context with all of its lists, and no metrics."""
    whole = ContextOptions(max_files=limits.LINKS_PER_NODE, max_dependencies=limits.LINKS_PER_NODE)
    for row in await _rows(graph, [task_id], agent_type, whole):
        return _context(row, agent_type)
    raise not_found("task", task_id, graph.project, "taskId")


async def validate(graph: Graph, task_id: str, options: ContextOptions, target: float) -> Validation:
    return _judged(await _one(graph, task_id, AgentType.WORKER, options), target)


async def validate_all(
    graph: Graph, options: ContextOptions, target: float, first: int, after: str | None
) -> Page[Validation]:
    rows = await graph.run("work/tasks/ids", after=int(after or 0), limit=first + 1)
    tasks = page(rows, first, lambda row: row["position"])
    found = await _fetch(graph, [row["id"] for row in tasks.items], AgentType.WORKER, options)
    return Page[Validation](items=[_judged(measured, target) for measured in found], cursor=tasks.cursor)


async def plan_size(graph: Graph) -> int:
    return int((await graph.values("contexts/plan_size"))[0])


async def _one(graph: Graph, task_id: str, agent_type: AgentType, options: ContextOptions) -> _Measured:
    if found := await _fetch(graph, [task_id], agent_type, options):
        return found[0]
    raise not_found("task", task_id, graph.project, "taskId")


async def _fetch(
    graph: Graph, ids: Sequence[str], agent_type: AgentType, options: ContextOptions
) -> list[_Measured]:
    rows = await _rows(graph, ids, agent_type, options)

    def measure() -> list[_Measured]:
        return [_measure(row, agent_type) for row in rows]

    texts = (value for row in rows for value in row["context"].values() if isinstance(value, str))
    if agent_type is not AgentType.PM and sum(map(len, texts)) < _QUICK_BYTES:
        return measure()
    return await asyncio.to_thread(measure)


async def _rows(
    graph: Graph, ids: Sequence[str], agent_type: AgentType, options: ContextOptions
) -> list[Row]:
    name = f"contexts/{agent_type.lower()}"
    return await graph.run(name, taskIds=ids, maxNodes=limits.CONTEXT_SUBGRAPH_NODES, **options.dump())


def _context(row: Row, agent_type: AgentType) -> WorkerContext:
    return VIEWS[agent_type].model_validate(decoded(row["context"], "metadata"))


def _measure(row: Row, agent_type: AgentType) -> _Measured:
    context = _context(row, agent_type)
    data = context.as_measured()
    parts = {field: Part(*sizes) for field, *sizes in row["parts"]}
    baseline = Baseline(data, parts)
    cuts = [
        ContextCut(field=field, shown=len(shown), total=parts[field].items)
        for field, shown in (("files", context.files), ("dependencies", context.dependencies))
        if field in parts and len(shown) < parts[field].items
    ]
    if row["cut"] and agent_type is AgentType.PM:
        cuts.append(ContextCut(field="fullSubgraph", shown=limits.CONTEXT_SUBGRAPH_NODES, total=None))
    metrics = metrics_of(data, baseline.size, baseline.fields)
    return _Measured(
        TaskContext(agent_type=agent_type, context=context, metrics=metrics, cuts=cuts), baseline
    )


def _judged(measured: _Measured, target: float) -> Validation:
    view, baseline = measured
    return judge(view.context, view.metrics, baseline.bytes_without("allFiles"), target)

"""Role-scoped contexts and their metrics."""

from contextlib import suppress

from mimir.api.schema.fields import query
from mimir.api.server import telemetry
from mimir.core.access.roles import EVERYONE, AgentType
from mimir.core.base.errors import Refused
from mimir.core.base.record import Cursor, Id, Page, PageSize
from mimir.core.briefings.briefing import BriefingOptions
from mimir.core.contexts import scopes as views
from mimir.core.contexts.scopes import ContextOptions, Scope, TaskContext
from mimir.core.contexts.validation import TARGET, Percent, Validation
from mimir.graph import contexts
from mimir.graph.briefings import briefing
from mimir.graph.db.transaction import Graph


@query(EVERYONE)
async def task_context(
    graph: Graph, task_id: Id, agent_type: AgentType | None = None, options: ContextOptions | None = None
) -> TaskContext:
    """A task as one role sees it, by default the key's own, and how much smaller that is than the PM's view."""
    view = await contexts.get(graph, task_id, agent_type, options or ContextOptions())
    if view.agent_type is AgentType.WORKER:
        telemetry.worker_context_served(graph.project, task_id, view.metrics)
    return view


@query(EVERYONE)
async def validate_context_reduction(
    graph: Graph, task_id: Id, options: ContextOptions | None = None, target: Percent = TARGET
) -> Validation:
    """Whether the worker's context of a task is smaller than the PM's by the target, and what its briefing costs."""
    found = await contexts.validate(graph, task_id, options or ContextOptions(), target)
    with suppress(Refused):  # its text alone is too long for a briefing, or the key is QC's
        found.briefing_tokens = (
            await briefing.get(graph, task_id, AgentType.WORKER, BriefingOptions())
        ).tokens
    return found


@query(EVERYONE)
async def validations(
    graph: Graph,
    options: ContextOptions | None = None,
    target: Percent = TARGET,
    first: PageSize = 200,
    after: Cursor | None = None,
) -> Page[Validation]:
    """The same for every task."""
    return await contexts.validate_all(graph, options or ContextOptions(), target, first, after)


@query(EVERYONE)
async def plan_size(graph: Graph) -> int:
    """The bytes of every task and note, which is what an agent reads without Mimir."""
    return await contexts.plan_size(graph)


@query(EVERYONE)
async def scope(graph: Graph, agent_type: AgentType | None = None) -> Scope:
    """The fields of a role's context."""
    return views.scope(agent_type or graph.caller.role.agent_type)

"""What agents used and what it cost."""

import asyncio
from typing import Annotated

from pydantic import Field

from mimir.api.schema.fields import mutation, query
from mimir.core.access.roles import EVERYONE, PLANNERS
from mimir.core.base import limits
from mimir.core.base.record import Id, Metadata, Moment
from mimir.core.text.redaction import redact_data
from mimir.core.work.report import Report
from mimir.core.work.spending import AgentRun, Spending
from mimir.graph.db.transaction import Graph
from mimir.graph.work import spending

Transcript = Annotated[list[Metadata], Field(max_length=limits.APPENDED_MESSAGES)]


@query(PLANNERS)
async def report(graph: Graph, since: Moment | None = None) -> Report:
    """What was merged, what needs the PM, and the time, tokens and cost by task, role and model."""
    return await spending.report(graph, since)


@query(EVERYONE)
async def task_spending(graph: Graph, id: Id) -> Spending:
    """What the ended attempts at a task have cost."""
    return await spending.of_task(graph, id)


@mutation(EVERYONE)
async def task_record_run(
    graph: Graph, id: Id, token: Id, run: AgentRun, transcript: Transcript | None = None
) -> AgentRun:
    """Record what an attempt's agent used, and its messages with credentials masked. The lease may have ended."""
    masked = await asyncio.to_thread(redact_data, transcript or [])
    return await graph.write(lambda tx: spending.record(tx, id, token, run, masked))

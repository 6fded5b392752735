"""What agents did, what they used and what it cost."""

import asyncio
from typing import Annotated

from pydantic import Field

from mimir.api.schema.fields import mutation, query
from mimir.core.access.roles import EVERYONE, PLANNERS
from mimir.core.base import limits
from mimir.core.base.record import Id, Metadata, Moment
from mimir.core.text.redaction import redact, redact_data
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


@query(PLANNERS)
async def task_steps(graph: Graph, id: Id) -> str | None:
    """The end of the log of the attempt that is running at a task, if its runner has sent any."""
    return next(iter(await graph.values("work/workflow/steps", id=id)), None)


@mutation(EVERYONE)
async def task_record_steps(
    graph: Graph, id: Id, token: Id, steps: Annotated[str, Field(max_length=limits.STEPS_CHARACTERS)]
) -> bool:
    """Replace what `taskSteps` gives, with credentials masked. False if the attempt has ended."""
    masked = await asyncio.to_thread(redact, steps)
    return any(await graph.unlocked().values("work/workflow/set_steps", id=id, token=token, steps=masked))


@mutation(EVERYONE)
async def task_record_run(
    graph: Graph, id: Id, token: Id, run: AgentRun, transcript: Transcript | None = None
) -> AgentRun:
    """Record what an attempt's agent used, and its messages with credentials masked. The lease may have ended."""
    masked = await asyncio.to_thread(redact_data, transcript or [])
    return await graph.write(lambda tx: spending.record(tx, id, token, run, masked))

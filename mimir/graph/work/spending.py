"""Each attempt's usage and transcript, and the totals over them."""

import asyncio
import secrets
from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import partial
from typing import Any

from mimir.core.base.record import compact
from mimir.core.conversations.stored import NewMessage
from mimir.core.work.report import Report, report_of
from mimir.core.work.spending import AgentRun, Spending
from mimir.core.work.tasks import Stage, Status, TaskFilter
from mimir.core.work.workflow import Attempt
from mimir.graph.conversations import conversations
from mimir.graph.db.transaction import Graph, Transaction, every
from mimir.graph.work import leases, progress, tasks

# No agent is its owner, so only the PM reads or changes it: a reviewer's transcript holds the criteria.
_TRANSCRIPTS = "#transcripts"


async def record(
    tx: Transaction, id: str, token: str, run: AgentRun, messages: Sequence[dict[str, Any]]
) -> AgentRun:
    """The first record of an attempt stands."""
    attempt, _ = await leases.find(tx, id, token, agents_will_do=False)
    if attempt.run:
        return attempt.run
    name = f"{id[:150]}/attempt-{attempt.id}-{secrets.token_hex(3)}"
    attempt.run = run = run.patched({"conversation_id": name if messages else None})
    if messages:
        title = f"The {attempt.stage} of {id}, try {attempt.attempt_number}, by {attempt.agent}"
        await conversations.create(
            tx, name, _TRANSCRIPTS, title, id, [NewMessage(message=it) for it in messages]
        )
    await tx.run("work/spending/record", id=id, attempt=attempt.id, run=compact(run.dump()))
    await link_transcripts(tx, [attempt])
    return run


async def link_transcripts(tx: Transaction, attempts: Iterable[Attempt]) -> None:
    rows = [
        {"taskId": it.task_id, "id": it.id, "conversationId": it.run.conversation_id}
        for it in attempts
        if it.run and it.run.conversation_id
    ]
    if rows:
        await tx.run("work/spending/link", rows=rows)


async def of_task(graph: Graph, id: str) -> Spending:
    await tasks.get(graph, id)
    rows = await graph.values("work/spending/of_task", id=id)
    return Spending.of(progress.attempt_from(row).models for row in rows)


async def report(graph: Graph, since: datetime | None) -> Report:
    rows = await graph.run("work/spending/since", since=since and since.isoformat())
    waiting = [
        task
        for status in (Status.NEEDS_PM, Status.IN_REVIEW, Status.PROPOSED)
        for task in await every(partial(tasks.listed, graph, TaskFilter(status=status)))
        if status is not Status.IN_REVIEW or task.stage is Stage.APPROVAL
    ]

    def sum_up() -> Report:
        attempts = [progress.attempt_from(row["attempt"]) for row in rows]
        titles = {row["attempt"]["taskId"]: row["title"] for row in rows}
        done = {row["attempt"]["taskId"] for row in rows if row["status"] == Status.DONE}
        return report_of(since, attempts, titles, done, waiting)

    return await asyncio.to_thread(sum_up)

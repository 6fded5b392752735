"""Proposals, and the PM's decisions."""

from typing import Annotated

from pydantic import Field

from mimir.api.schema.fields import mutation
from mimir.core.access.roles import EVERYONE, PLANNERS
from mimir.core.base import limits
from mimir.core.base.record import Id, Text, Title
from mimir.core.work.tasks import ErrorContext, NewTask, Task
from mimir.core.work.workflow import Proposal, Standing
from mimir.graph.db.transaction import Transaction
from mimir.graph.work import pm_actions, tasks


@mutation(EVERYONE)
async def task_propose(tx: Transaction, proposal: Proposal) -> Standing:
    """Suggest work that was discovered. It is not handed out until the PM accepts it."""
    return await pm_actions.propose(tx, proposal)


@mutation(PLANNERS)
async def task_accept(tx: Transaction, id: Id) -> Task:
    """Make a proposed task part of the plan."""
    await pm_actions.accept(tx, id)
    return await tasks.get(tx, id)


@mutation(PLANNERS)
async def task_retry(
    tx: Transaction,
    id: Id,
    answer: Text = "",
    tries: Annotated[int, Field(ge=1, le=100)] = 1,
    only_here: bool = False,
) -> Task:
    """Send a task back to the stage where it stopped, with at least `tries` left.

    An answer reaches every later attempt: in the feedback, or for a reviewer in the criteria. One to a worker also
    reaches the task's subtasks and dependents, unless it is `onlyHere`. A cancelled task comes back with the
    subtasks that went with it.
    """
    await pm_actions.retry(tx, id, answer, tries, only_here)
    return await tasks.get(tx, id)


@mutation(PLANNERS)
async def task_split(
    tx: Transaction,
    id: Id,
    subtasks: Annotated[list[NewTask], Field(min_length=1, max_length=limits.BATCH_SIZE)],
) -> list[Task]:
    """Put subtasks under a task, which comes up again once they are done."""
    return await tasks.find(tx, await pm_actions.split(tx, id, subtasks))


@mutation(PLANNERS)
async def task_stop(tx: Transaction, id: Id, reason: Text = "") -> Task:
    """Take a task that is under way from its agent, and keep it with the PM."""
    await pm_actions.stop(tx, id, reason)
    return await tasks.get(tx, id)


@mutation(PLANNERS)
async def task_approve(tx: Transaction, id: Id) -> Task:
    """Let a passed change be merged."""
    await pm_actions.approve(tx, id, None)
    return await tasks.get(tx, id)


@mutation(PLANNERS)
async def task_decline(tx: Transaction, id: Id, feedback: Title) -> Task:
    """Send a change that waits for approval back, like a rejection."""
    await pm_actions.approve(tx, id, ErrorContext(feedback=feedback))
    return await tasks.get(tx, id)


@mutation(PLANNERS)
async def task_close(tx: Transaction, id: Id, output: Text | None = None, merge: bool | None = None) -> Task:
    """Mark a task done by hand. If its change is not merged, `merge` must say whether to merge it first."""
    await pm_actions.close(tx, id, output, merge)
    return await tasks.get(tx, id)


@mutation(PLANNERS)
async def task_cancel(tx: Transaction, id: Id, reason: Text = "") -> Task:
    """Cancel a task and its open subtasks. Their dependents no longer wait for them."""
    await pm_actions.cancel(tx, id, reason)
    return await tasks.get(tx, id)

"""Claims, results, and watching the work."""

from typing import Annotated

from pydantic import Field

from mimir.api.schema.fields import mutation, query
from mimir.core.access.roles import EVERYONE, REVIEWERS, WORKERS, Role
from mimir.core.base import limits
from mimir.core.base.errors import Code, Refused
from mimir.core.base.record import Count, Cursor, Id, Page, PageSize, Text, Title
from mimir.core.work.events import Feed
from mimir.core.work.schedule import Schedule
from mimir.core.work.tasks import ErrorContext, Stage, Task
from mimir.core.work.workflow import (
    LEASE_SECONDS,
    Attempt,
    Blocker,
    Change,
    Lease,
    LeaseSeconds,
    Progress,
    Standing,
    Verdict,
)
from mimir.graph.db.transaction import Graph, Transaction
from mimir.graph.work import events as feed
from mimir.graph.work import leases
from mimir.graph.work import progress as watching

_CLAIMANTS = {Stage.WORK: WORKERS, Stage.REVIEW: REVIEWERS, Stage.MERGE: REVIEWERS, Stage.REVERT: REVIEWERS}


@query(EVERYONE)
async def ready_tasks(
    graph: Graph,
    stage: Stage | None = None,
    role: Id | None = None,
    first: PageSize = 50,
    after: Cursor | None = None,
) -> Page[Task]:
    """The tasks that wait for a stage, in the order of claiming: work, or for a QC key review."""
    return await watching.ready(graph, stage or _usual_stage(graph), role, first, after)


@query(EVERYONE)
async def preferred_tasks(graph: Graph, role: Id | None = None, first: PageSize = 10) -> list[str]:
    """The ids of the ready tasks that a worker had best take first.

    Within a priority, those come first that share no file with work in hand, then those that unblock the most.
    """
    return await watching.preferred(graph, role, first)


@query(EVERYONE)
async def schedule(graph: Graph) -> Schedule:
    """The critical path, how many tasks can run side by side, and which will collide on files."""
    return await watching.schedule(graph)


@query(EVERYONE)
async def task_blockers(graph: Graph, id: Id) -> list[Blocker]:
    """What a task waits for. With none, a worker can claim it."""
    return await watching.blockers(graph, id)


@query(REVIEWERS)
async def task_attempts(
    graph: Graph, id: Id, first: PageSize = 50, after: Cursor | None = None
) -> Page[Attempt]:
    """Every lease that a task has had, with its result, oldest first."""
    return await watching.attempts(graph, id, first, after)


@query(REVIEWERS)
async def task_submission(graph: Graph, id: Id) -> Attempt | None:
    """The attempt that last submitted work for a task."""
    return await watching.submission(graph, id)


@query(EVERYONE)
async def task_question(graph: Graph, id: Id, token: Id) -> str | None:
    """The question for the PM with which a lease ended, if it did."""
    return await leases.question(graph, id, token)


@query(EVERYONE)
async def progress(graph: Graph) -> Progress:
    """How many tasks stand where, and whether the plan is finished or stuck."""
    return await watching.count(graph)


@query(EVERYONE)
async def events(
    graph: Graph,
    after: Count = 0,
    task_id: Id | None = None,
    first: PageSize = 200,
    wait_seconds: Annotated[float, Field(ge=0, le=limits.WAIT_SECONDS)] = 0,
) -> Feed:
    """What has happened since a cursor. With nothing yet, it can wait."""
    return await feed.feed(graph, after, first, task_id, wait_seconds)


@mutation(EVERYONE)
async def task_claim(
    graph: Graph,
    id: Id | None = None,
    stage: Stage | None = None,
    role: Id | None = None,
    lease_seconds: LeaseSeconds = LEASE_SECONDS,
) -> Lease | None:
    """Lease the named task, or the next that suits a workerRole or qcRole. No result: none is ready.

    The stage is work, or for a QC key review.
    """
    stage = stage or _usual_stage(graph)
    if graph.caller.role not in _CLAIMANTS.get(stage, ()):
        raise Refused(
            f"A {graph.caller.role} key cannot claim the {stage} of a task.", Code.FORBIDDEN, "stage"
        )
    return await leases.claim(graph, stage, id, role, lease_seconds)


@mutation(EVERYONE)
async def task_heartbeat(tx: Transaction, id: Id, token: Id) -> Lease:
    """Renew a lease for as long as it was first given."""
    return await leases.heartbeat(tx, id, token)


@mutation(WORKERS)
async def task_submit(
    tx: Transaction,
    id: Id,
    token: Id,
    output: Text,
    change: Change | None = None,
    decisions: Annotated[list[Title], Field(max_length=limits.DECISIONS)] | None = None,
) -> Standing:
    """Hand in the work. Credentials are masked. Once it is accepted, its `decisions` reach its dependents."""
    return await leases.submit(tx, id, token, output, change, decisions or [])


@mutation(REVIEWERS)
async def task_review(tx: Transaction, id: Id, token: Id, verdict: Verdict) -> Standing:
    """Pass or reject a submission. A rejection's feedback goes to the next worker."""
    return await leases.review(tx, id, token, verdict)


@mutation(REVIEWERS)
async def task_merge(
    tx: Transaction, id: Id, token: Id, commit: Id | None = None, failure: ErrorContext | None = None
) -> Standing:
    """Record the commit that merged a passed change, or the failure that sends it back like a rejection.

    Under a lease for the stage `revert`, they are the commit that took the change out, or why none could.
    """
    return await leases.merge(tx, id, token, commit, failure)


@mutation(EVERYONE)
async def task_release(
    tx: Transaction, id: Id, token: Id, reason: Text = "", failed: bool = False
) -> Standing:
    """Give a task back. That costs no try, unless the agent `failed` at it."""
    return await leases.release(tx, id, token, reason, failed)


@mutation(EVERYONE)
async def task_ask(tx: Transaction, id: Id, token: Id, question: Title) -> Standing:
    """Give a task to the PM with a question."""
    return await leases.ask(tx, id, token, question)


@mutation(EVERYONE)
async def task_remark(tx: Transaction, id: Id, token: Id, text: Title) -> Standing:
    """Leave the PM a remark on a task, such as where work is kept. The token of an ended lease will do."""
    return await leases.remark(tx, id, token, text)


def _usual_stage(graph: Graph) -> Stage:
    return Stage.REVIEW if graph.caller.role is Role.QC else Stage.WORK

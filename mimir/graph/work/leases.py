"""What the holder of a lease does: claim, renew, and end it with a result."""

import asyncio
import secrets
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from mimir.core.access.keys import digest
from mimir.core.base import limits
from mimir.core.base.errors import Code, Refused
from mimir.core.base.record import Record, compact
from mimir.core.text.redaction import redact
from mimir.core.work import workflow as rules
from mimir.core.work.revisions import Revised, net
from mimir.core.work.tasks import ErrorContext, Stage, Status, Task
from mimir.core.work.workflow import Attempt, Change, Lease, Outcome, Standing, Verdict
from mimir.graph.db import migrations
from mimir.graph.db.connection import Row
from mimir.graph.db.nodes.tasks import MimirAttempt
from mimir.graph.db.transaction import Graph, Transaction
from mimir.graph.history import attempts as history
from mimir.graph.work import progress, tasks
from mimir.graph.work.task_writer import Edit

_CLAIMED = {
    Stage.WORK: "task_claimed",
    Stage.REVIEW: "task_review_claimed",
    Stage.MERGE: "task_merge_claimed",
    Stage.REVERT: "task_revert_claimed",
}


async def claim(graph: Graph, stage: Stage, id: str | None, role: str | None, seconds: int) -> Lease | None:
    """Lease the named task, or the next in the queue. None means that no suitable task is ready."""
    token, receipt = secrets.token_hex(12), digest(graph.request) if graph.request else None
    transition = {"fromStatus": Status.PENDING, "toStatus": Status.IN_PROGRESS} if stage is Stage.WORK else {}

    async def take() -> list[Row]:
        return await graph.in_turn().run(
            "work/workflow/claim" if id else "work/workflow/claim_next",
            id=id,
            stage=stage,
            role=role,
            seconds=seconds,
            key=graph.caller.id,
            token=token,
            agentToken=rules.agent_token(token),
            agentKey=digest(rules.agent_key(token)),
            event={"kind": _CLAIMED[stage], **transition},
            receipt=receipt,
            migration=max(migrations.known()),
        )

    async def look_closer(tx: Transaction) -> Lease | None:
        """The lease that an earlier copy of this request got, or else why a named task cannot be claimed."""
        for earlier in await tx.values("work/workflow/claimed", receipt=receipt):
            return Lease.model_validate(earlier)
        if id:
            raise await _why_not(tx, id, stage, role)
        return None

    rows = await take()
    if rows and rows[0]["hasLapses"]:
        await graph.write(lapse)
        rows = await take()
    if rows and rows[0]["lease"]:
        return Lease.model_validate(rows[0]["lease"])
    return await graph.write(look_closer) if id or not rows else None


async def heartbeat(tx: Transaction, id: str, token: str) -> Lease:
    attempt, live = await find(tx, id, token)
    if not live:
        raise _lost(attempt)
    (renewed,) = await tx.values("work/workflow/renew", id=id, attempt=attempt.id)
    return Lease.model_validate(renewed | {"token": token})  # a command's token must not reveal its runner's


async def catch_up(graph: Graph) -> list[Revised]:
    """Tell the caller what has changed in the tasks that its key holds. Its results then count for the new text."""

    held = {"key": graph.caller.id, "only": graph.caller.task_id}

    async def tell(tx: Transaction) -> list[Revised]:
        found = []
        for attempt in map(progress.attempt_from, await tx.values("work/revisions/behind", **held)):
            unseen = (await tasks.get_unscoped(tx, attempt.task_id)).amendments_since(attempt.revision)
            await tx.run("work/revisions/told", id=attempt.task_id, attempt=attempt.id)
            if changed := net(unseen, for_worker=attempt.stage is Stage.WORK):
                found.append(Revised(task_id=attempt.task_id, differences=changed))
        return found

    is_behind = await graph.run("work/revisions/behind", **held)  # seldom, so take no lock to see
    return await graph.write(tell) if is_behind else []


async def question(graph: Graph, id: str, token: str) -> str | None:
    rows = await graph.run("work/workflow/lease", id=id, token=token, now=None)
    return next(
        (row["attempt"]["reason"] for row in rows if row["attempt"]["outcome"] == Outcome.ASKED), None
    )


async def submit(
    tx: Transaction, id: str, token: str, output: str, change: Change | None, decisions: Sequence[str]
) -> Standing:
    result = {"output": await _masked(output), "decisions": [await _masked(it) for it in decisions]}
    move = partial(rules.submitted, project=tx.settings)
    return await _end(tx, id, token, Stage.WORK, move, outcome=Outcome.SUBMITTED, change=change, **result)


async def review(tx: Transaction, id: str, token: str, verdict: Verdict) -> Standing:
    move = partial(rules.reviewed, work=await progress.submission(tx, id), project=tx.settings)
    outcome = Outcome.PASSED if verdict.passed else Outcome.REJECTED
    return await _end(tx, id, token, Stage.REVIEW, move, outcome=outcome, verdict=verdict)


async def merge(
    tx: Transaction, id: str, token: str, commit: str | None, failure: ErrorContext | None
) -> Standing:
    if (commit is None) == (failure is None):
        raise Refused("Give either the commit that holds the change, or the failure that kept it out.")
    if (await find(tx, id, token))[0].stage is Stage.REVERT:
        return await _revert(tx, id, token, commit, failure)
    work = await progress.submission(tx, id)

    def move(task: Task, _: Attempt) -> Task:
        return rules.rejected(task, failure) if failure else rules.finished(task, work)

    verdict = Verdict(passed=False, **dict(failure)) if failure else None
    outcome = Outcome.REJECTED if failure else Outcome.MERGED
    return await _end(tx, id, token, Stage.MERGE, move, outcome=outcome, commit=commit, verdict=verdict)


async def _revert(
    tx: Transaction, id: str, token: str, commit: str | None, failure: ErrorContext | None
) -> Standing:
    """No worker can mend a revert that fails, so it goes to the PM."""
    if not failure:
        result = {"outcome": Outcome.REVERTED, "commit": commit}
        return await _end(tx, id, token, Stage.REVERT, lambda task, _: rules.reverted(task), **result)
    reason = await _masked(f"It could not be reverted. {failure.feedback}")

    def move(task: Task, _: Attempt) -> Task:
        question = f"{reason}\nRetry it to try again, or close it to keep its change."
        return rules.moved(task, Status.NEEDS_PM, Stage.REVERT, question=question)

    return await _end(tx, id, token, Stage.REVERT, move, outcome=Outcome.FAILED, reason=reason)


async def release(tx: Transaction, id: str, token: str, reason: str, failed: bool) -> Standing:
    def move(task: Task, attempt: Attempt) -> Task:
        return (
            rules.abandoned(task, attempt.stage, reason) if failed else rules.given_back(task, attempt.stage)
        )

    return await _end(
        tx, id, token, None, move, outcome=Outcome.FAILED if failed else Outcome.RELEASED, reason=reason
    )


async def ask(tx: Transaction, id: str, token: str, question: str) -> Standing:
    def move(task: Task, _: Attempt) -> Task:
        return rules.moved(task, Status.NEEDS_PM, task.stage, question=question)

    return await _end(tx, id, token, None, move, outcome=Outcome.ASKED, reason=question)


async def remark(tx: Transaction, id: str, token: str, text: str) -> Standing:
    """The lease may have ended, as when a runner finds the work of one that was killed."""
    await find(tx, id, token)
    task = await tasks.get_unscoped(tx, id)
    await tasks.store(tx, "task_remarked", [Edit(task, tasks.remarked(task, text))])
    return Standing.of(task)


async def lapse(tx: Transaction) -> int:
    """End the project's leases that have run out, and count them."""
    attempts = [progress.attempt_from(row) for row in await tx.values("work/workflow/lapsed")]
    for attempt in attempts:
        task = await tasks.get_unscoped(tx, attempt.task_id)
        await _record(tx, attempt, Edit(task, rules.abandoned(task, attempt.stage)), outcome=Outcome.LAPSED)
    return len(attempts)


def stored(**values: Any) -> dict[str, Any]:
    """Fields of an attempt as its node holds them."""
    flat = {
        name: compact(value.dump()) if isinstance(value, Record) else value for name, value in values.items()
    }
    return MimirAttempt.stored(**flat)


async def _end(
    tx: Transaction,
    id: str,
    token: str,
    stage: Stage | None,
    move: Callable[[Task, Attempt], Task],
    **result: Any,
) -> Standing:
    """End a lease with a result. Sending the same result again is harmless, as its reply may have been lost."""
    attempt, live = await find(tx, id, token, agents_will_do=stage is None)
    task = await tasks.get_unscoped(tx, id)
    if stage not in (None, attempt.stage):
        raise Refused(
            f"That lease is for the {attempt.stage} of {id!r}, not its {stage}.", Code.WRONG_STATUS, "token"
        )
    if not live:
        if all(getattr(attempt, name) == value for name, value in result.items()):
            return Standing.of(task)
        raise _lost(attempt)
    after = move(task, attempt.model_copy(update=result))
    await _record(tx, attempt, Edit(task, after), **result)
    return Standing.of(after, revised=stage in (Stage.WORK, Stage.REVIEW) and rules.is_behind(task, attempt))


async def _record(tx: Transaction, attempt: Attempt, edit: Edit, **result: Any) -> None:
    await tx.run("work/workflow/end", ids=[attempt.task_id], properties=stored(**result))
    await tasks.store(tx, f"task_{result['outcome']}", [edit], attempt.id)
    ended = attempt.model_copy(update={**result, "ended_at": tx.now})
    submission = ended if ended.stage is Stage.WORK else await progress.submission(tx, ended.task_id)
    await history.record(tx, [(ended, submission)])


async def _masked(text: str) -> str:
    return (await asyncio.to_thread(redact, text))[: limits.TEXT_CHARACTERS]


async def find(tx: Transaction, id: str, token: str, *, agents_will_do: bool = True) -> tuple[Attempt, bool]:
    """The attempt that a token belongs to, and whether its lease is live."""
    for row in await tx.run("work/workflow/lease", id=id, token=token):
        if not (row["own"] or agents_will_do):
            message = "The runner that started you hands in your result: print it, and exit."
            raise Refused(message, Code.FORBIDDEN, "token")
        return progress.attempt_from(row["attempt"]), row["live"]
    await tasks.get(tx, id)
    raise Refused(
        f"That token is not from a claim of {id!r}: claim the task first.", Code.LEASE_LOST, "token"
    )


def _lost(attempt: Attempt) -> Refused:
    match attempt.outcome:
        case Outcome.RUNNING | Outcome.LAPSED:
            cause = "ran out, so another agent may hold the task"
        case Outcome.STOPPED:
            cause = "was ended by the PM"
        case Outcome.ASKED:
            cause = "ended with its question for the PM"
        case outcome:
            cause = f"has ended ({outcome})"
    return Refused(
        f"Your lease on {attempt.task_id!r} {cause}: claim a task again.", Code.LEASE_LOST, "token"
    )


async def _why_not(tx: Transaction, id: str, stage: Stage, role: str | None) -> Refused:
    task = await tasks.get_unscoped(tx, id)
    if stage is Stage.WORK:
        reasons = [blocker.message for blocker in await progress.blockers(tx, id)]
        if role and task.worker_role not in (None, role):
            reasons.append(f"It is for the role {task.worker_role!r}.")
        reason = " ".join(reasons[:5]) or "It has only just become ready: claim it again."
    elif task.status is not Status.IN_REVIEW or task.stage is not stage or task.holder:
        reason = progress.describe(task)
    elif role and task.qc_role not in (None, role):
        reason = f"It is for the role {task.qc_role!r}."
    else:
        return Refused(f"Nobody reviews their own work: {id!r} needs another reviewer.", Code.FORBIDDEN, "id")
    return Refused(f"The {stage} of {id!r} cannot be claimed. {reason}", Code.NOT_READY, "id")

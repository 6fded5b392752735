"""What the PM does with a task that is stuck, proposed, awaiting approval or no longer wanted."""

from collections.abc import Sequence
from collections.abc import Set as AbstractSet

from mimir.core.access.roles import AgentType
from mimir.core.base import limits
from mimir.core.base.errors import Code, Refused
from mimir.core.work.tasks import SETTLED, UNDER_WAY, Answer, ErrorContext, NewTask, Stage, Status, Task
from mimir.core.work.workflow import Outcome, Proposal, Standing, moved, rejected, revised
from mimir.graph.db.transaction import Transaction
from mimir.graph.work import tasks
from mimir.graph.work.task_writer import Edit

_OPEN = frozenset(Status) - SETTLED


async def propose(tx: Transaction, proposal: Proposal) -> Standing:
    task = NewTask(**dict(proposal), status=Status.PROPOSED)
    (id,) = await tasks.create(tx, [task], "task_proposed")
    return Standing.of(await tasks.get(tx, id))


async def accept(tx: Transaction, id: str) -> None:
    task = await _in(tx, id, {Status.PROPOSED}, "accepted")
    await tasks.revise(tx, "task_accepted", task, moved(task, Status.PENDING))


async def retry(tx: Transaction, id: str, answer: str, tries: int, only_here: bool) -> None:
    """Send a task back to where it stopped, with `tries` more at least and the PM's answer."""
    task = await _in(tx, id, {Status.NEEDS_PM, Status.DEFERRED, *SETTLED}, "retried")
    hidden = task.stage and task.share_criteria  # a reviewer's question may quote what workers may not see
    question = "" if hidden or not answer else await _question(tx, task)
    new = [Answer(question=question, answer=answer, only_here=only_here)] if answer else []
    said = "".join(map(str, new))
    if (
        task.stage and task.stage is not Stage.REVERT
    ):  # workers can read feedback, so what is said to a reviewer goes with the criteria
        criteria = _appended(task.verification_criteria, said)
        after = moved(task, Status.IN_REVIEW, task.stage, reviews_lapsed=0, verification_criteria=criteria)
    else:
        earlier = task.error_context or ErrorContext()
        feedback = (
            earlier.patched({"feedback": _appended(earlier.feedback, said)}) if said else task.error_context
        )
        allowed = max(task.max_retries, task.tries_spent + tries - 1)
        status = Status.IN_REVIEW if task.stage else Status.PENDING
        fields = {"max_retries": allowed, "error_context": feedback, "answers": task.answers + new}
        after = moved(task, status, task.stage, reviews_lapsed=0, **fields)
    await tasks.revise(tx, "task_retried", task, after)
    if task.status is Status.CANCELLED:
        await _revive_subtasks(tx, id)


async def _revive_subtasks(tx: Transaction, id: str) -> None:
    """Bring back the subtasks that were cancelled with a task, but none that was cancelled for itself."""
    below = await tx.values("work/tasks/descendants", ids=[id])
    earlier = {
        row["id"]: row["status"] for row in await tx.run("work/workflow/cancelled_with", id=id, below=below)
    }
    edits = []
    for task in await tasks.find(tx, list(earlier), AgentType.PM):
        if task.status is Status.CANCELLED:
            status = (
                earlier[task.id] if earlier[task.id] in (Status.DEFERRED, Status.PROPOSED) else Status.PENDING
            )
            edits.append(Edit(task, revised(task, moved(task, Status(status)))))
    await tasks.store(tx, "task_retried", edits)


async def stop(tx: Transaction, id: str, reason: str) -> None:
    task = await _in(tx, id, UNDER_WAY, "stopped")
    after = moved(task, Status.NEEDS_PM, task.stage, question=reason or "It was stopped: retry or cancel it.")
    await tasks.revise(tx, "task_stopped", task, after, reason)


async def approve(tx: Transaction, id: str, rejection: ErrorContext | None) -> None:
    task = await tasks.get_unscoped(tx, id)
    if task.status is not Status.IN_REVIEW or task.stage is not Stage.APPROVAL:
        raise Refused(
            f"The task {id!r} does not wait for approval: it is {task.status}.", Code.WRONG_STATUS, "id"
        )
    if rejection:
        await tasks.revise(tx, "task_declined", task, rejected(task, rejection))
    else:
        await tasks.revise(tx, "task_approved", task, moved(task, Status.IN_REVIEW, Stage.MERGE))


async def close(tx: Transaction, id: str, output: str | None, merge: bool | None) -> None:
    """A change that is not merged yet must be given its way: to the merge, or nowhere."""
    task = await _in(tx, id, _OPEN, "closed")
    if merge is None:
        await tasks.check_nothing_unmerged(tx, id)
    worker_output = task.worker_output if output is None else output
    if merge and await tasks.unmerged(tx, [id]):
        after = moved(task, Status.IN_REVIEW, Stage.MERGE, worker_output=worker_output, reviews_lapsed=0)
        await tasks.revise(tx, "task_approved", task, after)
    else:
        await tasks.revise(tx, "task_closed", task, moved(task, Status.DONE, worker_output=worker_output))


async def cancel(tx: Transaction, id: str, reason: str) -> None:
    task = await _in(tx, id, _OPEN, "cancelled")
    await tasks.revise(tx, "task_cancelled", task, moved(task, Status.CANCELLED), reason)


async def split(tx: Transaction, id: str, subtasks: Sequence[NewTask]) -> list[str]:
    """Put subtasks under a task, which comes up again, with a try in hand, once they are done."""
    task = await _in(tx, id, _OPEN, "split")
    taken = {*await tx.values("work/tasks/descendants", ids=[id]), *(subtask.id for subtask in subtasks)}
    free = (f"{id}.{n}" for n in range(1, len(taken) + len(subtasks) + 1) if f"{id}.{n}" not in taken)
    inherited = {"priority": task.priority, "worker_role": task.worker_role, "qc_role": task.qc_role}
    named = [
        NewTask.parse(inherited | it.given() | {"id": it.id or next(free), "parent": id}) for it in subtasks
    ]
    await tasks.revise(tx, "task_split", task, moved(task, Status.PENDING))
    return await tasks.create(tx, named)


async def _question(tx: Transaction, task: Task) -> str:
    """What an agent asked, if that is why the task is with the PM."""
    asked = await tx.values("work/workflow/last_outcome", id=task.id) == [Outcome.ASKED]
    return task.question if asked else ""


def _appended(text: str, more: str) -> str:
    whole = "\n\n".join(filter(None, [text, more]))
    if len(whole) > limits.TEXT_CHARACTERS:
        message = (
            f"With what was said before, that is over {limits.TEXT_CHARACTERS:,} characters: shorten it."
        )
        raise Refused(message, Code.TOO_LARGE, "answer")
    return whole


async def _in(tx: Transaction, id: str, statuses: AbstractSet[Status], verb: str) -> Task:
    task = await tasks.get_unscoped(tx, id)
    if task.status not in statuses:
        raise Refused(f"The task {id!r} is {task.status}, so it cannot be {verb}.", Code.WRONG_STATUS, "id")
    return task

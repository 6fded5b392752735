"""What the PM does with a finished task: reopen it, keep it under a new text, or take its change back."""

from collections.abc import Sequence

from mimir.core.access.roles import AgentType
from mimir.core.base.errors import Code, Refused
from mimir.core.base.record import distinct
from mimir.core.text.formatting import some
from mimir.core.work import workflow as rules
from mimir.core.work.revisions import Amendment, net
from mimir.core.work.tasks import ErrorContext, Stage, Status, Task
from mimir.graph.db.transaction import Transaction, not_found
from mimir.graph.work import progress, revisions, tasks
from mimir.graph.work.task_writer import Edit


async def reopen(tx: Transaction, ids: Sequence[str] | None, built_on: bool, reason: str) -> list[str]:
    """One that was only built on a reopened task is told what changed there, and may find nothing to change."""
    chosen = await _done(tx, ids, "reopened")
    later = await revisions.built_on(tx, [it.id for it in chosen]) if built_on else []
    feedback = ErrorContext(feedback=f"The PM has reopened this task. {reason}".strip())
    edits = [Edit(it, _reopened(it, feedback)) for it in chosen]

    differences = {  # a rule's change is the same for every task
        (
            change.subject if change.subject.startswith("rule ") else f"{change.subject} of task {task.id}"
        ): change
        for task in chosen
        for change in net(task.amendments)
    }
    causes = [Amendment(differences=[it.patched({"subject": name}) for name, it in differences.items()])]
    said = f"It builds on {some([it.id for it in chosen], 20)}, which the PM has reopened: bring it into line. {reason}"
    for task in (it for it in await tasks.find(tx, later, AgentType.PM) if it.status is Status.DONE):
        told = {"amendments": task.amendments + causes, "text_revision": task.text_revision + 1}
        after = _reopened(task, ErrorContext(feedback=said.strip()))
        edits.append(
            Edit(task, after.model_copy(update={"allow_empty": True} | (told if differences else {})))
        )
    await tasks.store(tx, "task_reopened", edits)
    return [edit.after.id for edit in edits]


async def keep(tx: Transaction, ids: Sequence[str] | None) -> list[str]:
    chosen = await _done(tx, ids, "kept")
    await tasks.store(tx, "task_kept", [Edit(it, it.model_copy(update={"amendments": []})) for it in chosen])
    return [it.id for it in chosen]


async def revert(tx: Transaction, id: str, reason: str) -> None:
    """From now on its dependents wait. Whoever merges makes the commit."""
    (task,) = await _done(tx, [id], "reverted")
    if not await progress.merges(tx, id):
        raise Refused(
            f"No change of {id!r} was merged, so there is none to revert: reopen it, or revert its subtasks.",
            Code.WRONG_STATUS,
            "id",
        )
    feedback = ErrorContext(feedback=f"The PM has reverted this task's earlier change. {reason}".strip())
    fields = {"error_context": rules.with_answers(feedback, task), "reviews_lapsed": 0}
    await tasks.revise(
        tx, "task_reverting", task, rules.moved(task, Status.IN_REVIEW, Stage.REVERT, **fields)
    )


async def mark_reverted(tx: Transaction, id: str, reason: str) -> None:
    (task,) = await _done(tx, [id], "marked as reverted")
    await tx.run("work/workflow/record_revert", id=id, reason=reason)
    fields = {
        "question": f"{reason} Retry it to have it done again, or close it to go on without.",
        "error_context": rules.with_answers(ErrorContext(feedback=reason), task),
    }
    await tasks.revise(
        tx, "task_reverted", task, rules.moved(rules.reverted(task), Status.NEEDS_PM, None, **fields)
    )


def _reopened(task: Task, feedback: ErrorContext) -> Task:
    return rules.revised(
        task, rules.moved(task, Status.PENDING, error_context=rules.with_answers(feedback, task))
    )


async def _done(tx: Transaction, ids: Sequence[str] | None, verb: str) -> list[Task]:
    """With no ids, the outdated ones."""
    wanted = [it.id for it in (await revisions.outdated(tx)).finished] if ids is None else distinct(list(ids))
    found = await tasks.find(tx, wanted, AgentType.PM)
    if missing := set(wanted) - {it.id for it in found}:
        raise not_found("task", min(missing), tx.project)
    if task := next((it for it in found if it.status is not Status.DONE), None):
        raise Refused(
            f"The task {task.id!r} is {task.status}, so it cannot be {verb}.", Code.WRONG_STATUS, "id"
        )
    return found

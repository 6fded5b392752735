"""Leases, attempts and verdicts, and the rules by which they move a task."""

from datetime import datetime
from typing import Annotated, Self

from pydantic import Field

from mimir.core.access.keys import digest, secret_from
from mimir.core.access.projects import ProjectSettings
from mimir.core.base import limits
from mimir.core.base.record import Choice, Count, FilePaths, Id, Ids, Record, Text, Title, distinct
from mimir.core.work.revisions import net
from mimir.core.work.spending import AgentRun, ModelUsage
from mimir.core.work.tasks import SETTLED, ErrorContext, Priority, Stage, Status, Task

LEASE_SECONDS = 300
LeaseSeconds = Annotated[int, Field(ge=1, le=86_400)]


class Outcome(Choice):
    """How an attempt ended."""

    RUNNING = "running"
    SUBMITTED = "submitted"
    PASSED = "passed"
    REJECTED = "rejected"
    MERGED = "merged"
    REVERTED = "reverted"
    RELEASED = "released"
    FAILED = "failed"
    ASKED = "asked"
    LAPSED = "lapsed"
    STOPPED = "stopped"


class Change(Record):
    """Work that was committed to git. A task that has one is done only once it is merged."""

    base: Id
    head: Id
    branch: Text = ""
    diff: Text = ""

    @property
    def is_empty(self) -> bool:
        return self.base == self.head


class Verdict(ErrorContext):
    """A reviewer's judgement of a submission."""

    passed: bool
    score: float | None = Field(None, ge=0, le=100)

    @property
    def text(self) -> str:
        """All that the reviewer said."""
        return "\n".join(filter(None, [self.feedback, *self.issues, *self.required_fixes]))

    def as_feedback(self) -> ErrorContext:
        feedback = self.feedback or (
            "" if self.issues or self.required_fixes else "Rejected, with no reason given."
        )
        return ErrorContext(feedback=feedback, issues=self.issues, required_fixes=self.required_fixes)


class Proposal(Record):
    """Work that an agent discovered, for the PM to accept."""

    title: Title
    description: Text = ""
    requirements: Text = ""
    priority: Priority = Priority.MEDIUM
    parent: Id | None = None
    dependencies: Ids = []
    files: FilePaths = []


class Standing(Record):
    """Where a task stands after a step."""

    task_id: str
    status: Status
    stage: Stage | None
    revised: bool = Field(
        False, description="The task changed under the lease, so that stage is done again. No try is spent."
    )

    @classmethod
    def of(cls, task: Task, *, revised: bool = False) -> Self:
        return cls(task_id=task.id, status=task.status, stage=task.stage, revised=revised)

    def __str__(self) -> str:
        why = " Its text changed meanwhile, so it is offered again with what changed. That costs no try."
        return f"{self.status}.{why if self.revised else ''}"


class Attempt(Record):
    """One lease on a task: to do it, or to review, merge or revert it."""

    id: Count = Field(description="Counts up within the task.")
    task_id: Id
    stage: Stage
    attempt_number: Count = Field(description="The try that it belongs to.")
    revision: Count = Field(1, description="The task's `textRevision` that its agent was given.")
    agent: Id
    outcome: Outcome
    started_at: datetime
    ended_at: datetime | None = None
    output: Text = ""
    decisions: list[Text] = []
    change: Change | None = None
    verdict: Verdict | None = None
    reason: Text = Field("", description="Why it was given back or stopped, or the question that it asked.")
    commit: Id | None = Field(None, description="The commit that a merge or a revert made.")
    run: AgentRun | None = Field(None, description="Its models, tokens and cost, if they were recorded.")

    @property
    def models(self) -> list[ModelUsage]:
        """Work or a review of which nothing was recorded may have used a model, at an unknown cost."""
        if self.run:
            return self.run.models
        return [ModelUsage()] if self.stage in (Stage.WORK, Stage.REVIEW) else []

    @property
    def seconds(self) -> float:
        return (self.ended_at - self.started_at).total_seconds() if self.ended_at else 0


class Merge(Record):
    """A change that was merged for a task, and has not been reverted."""

    task_id: str
    commit: str
    base: str
    head: str
    is_awaited: bool = Field(description="Whether a task that has not started builds on it.")


class Lease(Record):
    """The sole right to one stage of a task, until it expires. Each later write must show its token."""

    task_id: str
    token: str
    stage: Stage
    attempt: int = Field(description="The id of the attempt.")
    attempt_number: int
    title: str
    expires_at: datetime

    @property
    def agent_token(self) -> str:
        """For a command that someone runs under this lease. It can ask, renew and release, but end no stage."""
        return agent_token(self.token)

    @property
    def agent_key(self) -> str:
        """For that command too. It reads as the stage's role, acts on this task alone, and ends with the lease."""
        return agent_key(self.token)


def agent_key(token: str) -> str:
    return secret_from(f"lease/{token}")


def agent_token(token: str) -> str:
    return digest(token)[:24]


class WaitKind(Choice):
    """What a task can wait for."""

    STATUS = "status"
    DEPENDENCY = "dependency"
    PARENT = "parent"
    SUBTASK = "subtask"
    FILE = "file"


class Blocker(Record):
    """One reason why a task cannot be claimed."""

    kind: WaitKind
    task_id: str = Field(description="The task that is waited for.")
    message: str


class PlanState(Choice):
    """Whether agents have anything left to do."""

    WORKING = "working"
    FINISHED = "finished"
    STUCK = "stuck"


class Progress(Record):
    """How many tasks stand where."""

    state: PlanState = Field(
        description="Stuck: tasks are left, but each needs the PM or waits for one that does."
    )
    total: int = 0
    pending: int = 0
    ready: int = Field(0, description="Of those pending.")
    in_progress: int = 0
    in_review: int = 0
    awaiting_merge: int = Field(0, description="Of those in review.")
    awaiting_approval: int = Field(0, description="Of those in review.")
    done: int = 0
    needs_pm: int = 0
    proposed: int = 0
    deferred: int = 0
    cancelled: int = 0
    cursor: int = Field(0, description="The latest event when this was counted.")


def moved(task: Task, status: Status, stage: Stage | None = None, **fields: object) -> Task:
    return task.model_copy(update={"status": status, "stage": stage, "question": "", **fields})


def is_behind(task: Task, attempt: Attempt) -> bool:
    """Whether a text that the attempt's agent may read has changed since it was given the task."""
    return bool(net(task.amendments_since(attempt.revision), for_worker=attempt.stage is Stage.WORK))


def submitted(task: Task, work: Attempt, project: ProjectSettings) -> Task:
    """Work that was done to an older text is kept, and goes back to be brought up to date."""
    unseen = task.amendments_since(work.revision)
    after = task.model_copy(update={"worker_output": work.output, "reviews_lapsed": 0, "amendments": unseen})
    if is_behind(task, work):
        return sent_back(after)
    return moved(after, Status.IN_REVIEW, Stage.REVIEW) if project.review else passed(after, work, project)


def reviewed(task: Task, review: Attempt, work: Attempt | None, project: ProjectSettings) -> Task:
    """A pass counts only for the text that it saw."""
    assert review.verdict
    if not review.verdict.passed:
        return rejected(task, review.verdict.as_feedback(), was_fair=not is_behind(task, review))
    return given_back(task, Stage.REVIEW) if is_behind(task, review) else passed(task, work, project)


def passed(task: Task, work: Attempt | None, project: ProjectSettings) -> Task:
    if not (work and work.change):
        return finished(task, work)
    stage = Stage.APPROVAL if project.approve_merges else Stage.MERGE
    return moved(task, Status.IN_REVIEW, stage, reviews_lapsed=0)


def finished(task: Task, work: Attempt | None) -> Task:
    decisions = distinct([*task.accepted_decisions, *(work.decisions if work else ())])
    return moved(task, Status.DONE, error_context=None, amendments=[], accepted_decisions=decisions)


def rejected(task: Task, feedback: ErrorContext, *, was_fair: bool = True) -> Task:
    """It costs no try if the worker or the reviewer had an older text."""
    if was_fair and not net(task.amendments, for_worker=True):
        return try_spent(task, feedback)
    return sent_back(task, error_context=with_answers(feedback, task))


def sent_back(task: Task, **fields: object) -> Task:
    return moved(task, Status.PENDING, None, free_tries=task.free_tries + 1, **fields)


def started_afresh(task: Task, **fields: object) -> Task:
    """With all its tries in hand. Their numbers go on from the last."""
    return task.model_copy(
        update={"tries_spent": 0, "free_tries": task.free_tries + task.tries_spent + 1, **fields}
    )


def reverted(task: Task) -> Task:
    return started_afresh(moved(task, Status.PENDING), worker_output="", accepted_decisions=[])


def try_spent(task: Task, feedback: ErrorContext | None) -> Task:
    """Back to the queue, or to the PM after the last try. Without new feedback, the earlier stays."""
    spent = task.tries_spent + 1
    fields = {
        "tries_spent": spent,
        "error_context": with_answers(feedback, task) if feedback else task.error_context,
    }
    if spent <= task.max_retries:
        return moved(task, Status.PENDING, None, **fields)
    question = f"Its tries are spent ({spent}): revise, split, retry or cancel it."
    return moved(task, Status.NEEDS_PM, None, question=question, **fields)


def with_answers(feedback: ErrorContext, task: Task) -> ErrorContext:
    """A context has no field for the PM's answers, so its feedback carries them."""
    missing = [text for text in map(str, task.answers) if text not in feedback.feedback]
    text = "\n\n".join(filter(None, [feedback.feedback, *missing]))
    return feedback.patched({"feedback": text[-limits.TEXT_CHARACTERS :]})


def without_answers(task: Task) -> ErrorContext | None:
    """The task's feedback, for where its answers are shown apart."""
    if not (task.error_context and task.answers):
        return task.error_context
    text = task.error_context.feedback
    for answer in task.answers:
        text = (
            text.replace(f"\n\n{answer}", "", 1)
            if f"\n\n{answer}" in text
            else text.removeprefix(str(answer))
        )
    return task.error_context.patched({"feedback": text.strip()})


def given_back(task: Task, stage: Stage) -> Task:
    return moved(task, Status.PENDING) if stage is Stage.WORK else moved(task, Status.IN_REVIEW, stage)


def abandoned(task: Task, stage: Stage, reason: str = "") -> Task:
    """A lease lapsed or its agent failed. If that was a review or a merge the work stands, at no cost in tries."""
    if stage is Stage.WORK:
        earlier = task.error_context or ErrorContext()
        feedback = f"{earlier.feedback}\n\nTry {task.attempt_number} failed: {reason}".lstrip()
        latest = earlier.patched({"feedback": feedback[-limits.TEXT_CHARACTERS :]})
        return try_spent(task, latest if reason else None)
    lapsed = task.reviews_lapsed + 1
    if lapsed <= task.max_retries:
        return moved(task, Status.IN_REVIEW, stage, reviews_lapsed=lapsed)
    question = f"Its {stage} ended with no result {lapsed} times: retry, close or cancel it."
    return moved(task, Status.NEEDS_PM, stage, question=question, reviews_lapsed=lapsed)


def revised(before: Task, after: Task) -> Task:
    """Keep a task consistent after the PM has edited it."""
    update: dict[str, object] = {"original_requirements": before.original_requirements or after.requirements}
    if after.status not in (Status.NEEDS_PM, Status.IN_REVIEW):
        update |= {"stage": None, "question": ""}
    if after.status not in (Status.NEEDS_PM, *SETTLED):
        update["max_retries"] = max(after.max_retries, after.tries_spent)  # open work has a try left
    if after.status is Status.DONE and before.status is not Status.DONE:
        update["error_context"] = None
        if before.stage is not Stage.REVERT:
            update["amendments"] = []
        if before.stage is None and after.worker_output == before.worker_output:
            update["worker_output"] = ""  # it was rejected, and must not reach dependents as accepted
    after = after.model_copy(update=update)
    is_same_try = (after.tries_spent, after.free_tries) == (before.tries_spent, before.free_tries)
    if after.status is Status.DONE or after.stage or not is_same_try:
        return after
    if before.status is Status.DONE:
        return started_afresh(after)
    return after.model_copy(update={"free_tries": after.free_tries + 1}) if before.stage else after

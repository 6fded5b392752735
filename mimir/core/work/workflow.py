"""Leases, attempts and verdicts, and the rules by which they move a task."""

from datetime import datetime
from typing import Annotated, Self

from pydantic import Field

from mimir.core.access.keys import digest
from mimir.core.access.projects import ProjectSettings
from mimir.core.base import limits
from mimir.core.base.record import Choice, Count, FilePaths, Id, Ids, Record, Text, Title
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

    @classmethod
    def of(cls, task: Task) -> Self:
        return cls(task_id=task.id, status=task.status, stage=task.stage)


class Attempt(Record):
    """One lease on a task: to do it, to review it or to merge it."""

    id: Count = Field(description="Counts up within the task.")
    task_id: Id
    stage: Stage
    attempt_number: Count = Field(description="The try that it belongs to.")
    agent: Id
    outcome: Outcome
    started_at: datetime
    ended_at: datetime | None = None
    output: Text = ""
    change: Change | None = None
    verdict: Verdict | None = None
    reason: Text = Field("", description="Why it was given back or stopped, or the question that it asked.")
    commit: Id | None = Field(None, description="The commit that a merge made.")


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


def submitted(task: Task, output: str, has_change: bool, project: ProjectSettings) -> Task:
    task = task.model_copy(update={"worker_output": output, "reviews_lapsed": 0})
    return (
        moved(task, Status.IN_REVIEW, Stage.REVIEW) if project.review else passed(task, has_change, project)
    )


def passed(task: Task, has_change: bool, project: ProjectSettings) -> Task:
    if not has_change:
        return moved(task, Status.DONE, error_context=None)
    stage = Stage.APPROVAL if project.approve_merges else Stage.MERGE
    return moved(task, Status.IN_REVIEW, stage, reviews_lapsed=0)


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
        if before.stage is None and after.worker_output == before.worker_output:
            update["worker_output"] = ""  # it was rejected, and must not reach dependents as accepted
    return after.model_copy(update=update)

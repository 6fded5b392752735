"""Tasks: what a PM writes, and what Mimir adds as the work goes on."""

from datetime import datetime
from typing import Annotated

from pydantic import Field

from mimir.core.base.record import Choice, Count, FilePath, FilePaths, Id, Ids, Metadata, Record, Text, Title
from mimir.core.work.revisions import Amendment


class Status(Choice):
    """Where a task stands. Whether a pending task is ready follows from the graph."""

    PENDING = "pending"
    IN_PROGRESS = "in_progress"
    IN_REVIEW = "in_review"
    DONE = "done"
    NEEDS_PM = "needs_pm"
    PROPOSED = "proposed"
    DEFERRED = "deferred"
    CANCELLED = "cancelled"


SETTLED = frozenset({Status.DONE, Status.CANCELLED})
UNDER_WAY = frozenset({Status.IN_PROGRESS, Status.IN_REVIEW})


class Stage(Choice):
    """What happens to a task next. Every stage after `work` has the status `in_review`."""

    WORK = "work"
    REVIEW = "review"
    APPROVAL = "approval"
    MERGE = "merge"
    REVERT = "revert"


class Priority(Choice):
    """Which ready task goes first."""

    CRITICAL = "critical"
    HIGH = "high"
    MEDIUM = "medium"
    LOW = "low"


Retries = Annotated[int, Field(ge=0, le=1000)]


class ErrorContext(Record):
    """Why the last attempt did not pass."""

    feedback: Text = ""
    issues: list[Text] = []
    required_fixes: list[Text] = []


class Answer(Record):
    """What the PM told a task's workers."""

    question: Text = Field("", description="Empty if nobody had asked.")
    answer: Text
    only_here: bool = Field(False, description="Else it also reaches the task's subtasks and dependents.")

    def __str__(self) -> str:
        asked = f"The PM was asked: {self.question}\n" if self.question else ""
        return f"{asked}The PM says: {self.answer}"


class NewTask(Record):
    """A task as it is written. Without an id it gets the next free number."""

    id: Id | None = None
    title: Title
    description: Text = ""
    requirements: Text = ""
    verification_criteria: Text = ""
    status: Status = Status.PENDING
    priority: Priority = Priority.MEDIUM
    parent: Id | None = None
    dependencies: Ids = []
    files: FilePaths = Field([], description="The paths that it will change.")
    notes: Ids = Field([], description="The research, planning notes and decisions that inform it.")
    subgraphs: Ids = Field([], description="The saved subgraphs that inform it.")
    worker_role: Id | None = Field(None, description="A worker that names another role is not offered it.")
    qc_role: Id | None = Field(None, description="A reviewer that names another role is not offered it.")
    max_retries: Retries = Field(2, description="Tries after the first, before it goes to the PM.")
    share_criteria: bool = Field(False, description="Whether workers may read the criteria.")
    allow_empty: bool = Field(False, description="Whether it can be done without changing a file.")
    metadata: Metadata = {}


class TaskPatch(Record):
    """The fields of a task to change. One that is left out stays, and null resets one."""

    title: Title | None = None
    description: Text | None = None
    requirements: Text | None = None
    verification_criteria: Text | None = None
    status: Status | None = None
    priority: Priority | None = None
    parent: Id | None = None
    dependencies: Ids | None = None
    files: FilePaths | None = None
    notes: Ids | None = None
    subgraphs: Ids | None = None
    worker_role: Id | None = None
    qc_role: Id | None = None
    max_retries: Retries | None = None
    share_criteria: bool | None = None
    allow_empty: bool | None = None
    metadata: Metadata | None = None


class TaskRecord(NewTask):
    """Everything that is stored of a task."""

    id: Id
    original_requirements: Text = ""
    worker_output: Text = ""
    error_context: ErrorContext | None = None
    question: Text = Field("", description="What the PM is asked, while the task needs the PM.")
    answers: list[Answer] = Field([], description="Every later attempt is told them.")
    remarks: list[Text] = Field(
        [], description="For the PM: why it was stopped or cancelled, and where work of its agents is kept."
    )
    accepted_decisions: list[Text] = Field(
        [], description="What its workers decided. They reach its dependents."
    )
    text_revision: Count = Field(1, description="Counts the changes to its text and rules since work began.")
    amendments: list[Amendment] = Field(
        [], description="The latest of those, which no work has followed yet."
    )
    stage: Stage | None = Field(None, description="What its submission waits for.")
    tries_spent: Count = 0
    free_tries: Count = Field(0, description="Earlier tries that no longer count, as before it was reopened.")
    reviews_lapsed: Count = 0
    position: Count = Field(0, description="Its place in the order of creation.")
    version: Count = 0
    created_at: datetime | None = None
    updated_at: datetime | None = None

    def amendments_since(self, revision: int) -> list[Amendment]:
        return self.amendments[max(len(self.amendments) - (self.text_revision - revision), 0) :]


class Task(TaskRecord):
    """A task. Fields that the key's role may not see are empty."""

    attempt_number: int = 1
    ready: bool = Field(False, description="Whether it is pending and waits for no other task.")
    holder: str | None = Field(None, description="Who holds its lease.")


class TaskFilter(Record):
    """Which tasks to list. They must meet every condition given."""

    status: Status | None = None
    priority: Priority | None = None
    parent: Id | None = None
    worker_role: Id | None = None
    file: FilePath | None = Field(
        None, description="A path that the task names, or that its commits changed."
    )

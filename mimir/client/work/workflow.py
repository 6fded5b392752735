"""Claims, results, the PM's decisions, and watching the work."""

from collections.abc import Sequence

from mimir.client.transport.operations import Call, operation
from mimir.core.base.record import Page
from mimir.core.work.events import Feed
from mimir.core.work.schedule import Schedule
from mimir.core.work.tasks import ErrorContext, Stage, Task
from mimir.core.work.workflow import Attempt, Blocker, Change, Lease, Progress, Standing, Verdict


class WorkflowOperations:
    @operation
    def ready_tasks(
        self,
        *,
        stage: Stage | None = None,
        role: str | None = None,
        first: int | None = None,
        after: str | None = None,
    ) -> Call[Page[Task]]:
        return Call("readyTasks", Page[Task], stage=stage, role=role, first=first, after=after)

    @operation
    def preferred_tasks(self, *, role: str | None = None, first: int | None = None) -> Call[list[str]]:
        return Call("preferredTasks", list[str], role=role, first=first)

    @operation
    def schedule(self) -> Call[Schedule]:
        return Call("schedule", Schedule)

    @operation
    def task_blockers(self, id: str) -> Call[list[Blocker]]:
        return Call("taskBlockers", list[Blocker], id=id)

    @operation
    def task_attempts(
        self, id: str, *, first: int | None = None, after: str | None = None
    ) -> Call[Page[Attempt]]:
        return Call("taskAttempts", Page[Attempt], id=id, first=first, after=after)

    @operation
    def task_submission(self, id: str) -> Call[Attempt | None]:
        return Call("taskSubmission", Attempt | None, id=id)

    @operation
    def task_question(self, id: str, token: str) -> Call[str | None]:
        return Call("taskQuestion", str | None, id=id, token=token)

    @operation
    def progress(self) -> Call[Progress]:
        return Call("progress", Progress)

    @operation
    def events(
        self, after: int = 0, *, task_id: str | None = None, first: int | None = None, wait_seconds: float = 0
    ) -> Call[Feed]:
        return Call("events", Feed, after=after, task_id=task_id, first=first, wait_seconds=wait_seconds)

    @operation
    def task_claim(
        self,
        id: str | None = None,
        *,
        stage: Stage | None = None,
        role: str | None = None,
        lease_seconds: int | None = None,
    ) -> Call[Lease | None]:
        """Lease the named task, or the next ready one. None means that none is ready."""
        return Call("taskClaim", Lease | None, id=id, stage=stage, role=role, lease_seconds=lease_seconds)

    @operation
    def task_heartbeat(self, id: str, token: str) -> Call[Lease]:
        return Call("taskHeartbeat", Lease, id=id, token=token)

    @operation
    def task_submit(
        self, id: str, token: str, output: str, change: Change | None = None, *, decisions: Sequence[str] = ()
    ) -> Call[Standing]:
        return Call(
            "taskSubmit",
            Standing,
            id=id,
            token=token,
            output=output,
            change=change,
            decisions=list(decisions),
        )

    @operation
    def task_review(self, id: str, token: str, verdict: Verdict) -> Call[Standing]:
        return Call("taskReview", Standing, id=id, token=token, verdict=verdict)

    @operation
    def task_merge(
        self, id: str, token: str, *, commit: str | None = None, failure: ErrorContext | None = None
    ) -> Call[Standing]:
        return Call("taskMerge", Standing, id=id, token=token, commit=commit, failure=failure)

    @operation
    def task_release(self, id: str, token: str, reason: str = "", *, failed: bool = False) -> Call[Standing]:
        """Give a task back. That costs no try, unless the agent `failed` at it."""
        return Call("taskRelease", Standing, id=id, token=token, reason=reason, failed=failed)

    @operation
    def task_ask(self, id: str, token: str, question: str) -> Call[Standing]:
        return Call("taskAsk", Standing, id=id, token=token, question=question)

    @operation
    def task_remark(self, id: str, token: str, text: str) -> Call[Standing]:
        return Call("taskRemark", Standing, id=id, token=token, text=text)

"""Proposals, and the PM's decisions."""

from collections.abc import Sequence

from mimir.client.transport.operations import Call, operation
from mimir.core.work.tasks import NewTask, Task
from mimir.core.work.workflow import Proposal, Standing


class PMOperations:
    @operation
    def task_propose(self, proposal: Proposal) -> Call[Standing]:
        return Call("taskPropose", Standing, proposal=proposal)

    @operation
    def task_accept(self, id: str) -> Call[Task]:
        return Call("taskAccept", Task, id=id)

    @operation
    def task_retry(self, id: str, answer: str = "", *, tries: int = 1, only_here: bool = False) -> Call[Task]:
        return Call("taskRetry", Task, id=id, answer=answer, tries=tries, only_here=only_here)

    @operation
    def task_split(self, id: str, subtasks: Sequence[NewTask]) -> Call[list[Task]]:
        return Call("taskSplit", list[Task], id=id, subtasks=list(subtasks))

    @operation
    def task_stop(self, id: str, reason: str = "") -> Call[Task]:
        return Call("taskStop", Task, id=id, reason=reason)

    @operation
    def task_approve(self, id: str) -> Call[Task]:
        return Call("taskApprove", Task, id=id)

    @operation
    def task_decline(self, id: str, feedback: str) -> Call[Task]:
        return Call("taskDecline", Task, id=id, feedback=feedback)

    @operation
    def task_close(self, id: str, output: str | None = None, *, merge: bool | None = None) -> Call[Task]:
        return Call("taskClose", Task, id=id, output=output, merge=merge)

    @operation
    def task_cancel(self, id: str, reason: str = "") -> Call[Task]:
        return Call("taskCancel", Task, id=id, reason=reason)

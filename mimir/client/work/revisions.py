"""Changing the plan under work that has begun, and undoing finished work."""

from mimir.client.transport.operations import Call, operation
from mimir.core.work.revisions import Outdated, Revised
from mimir.core.work.tasks import Task
from mimir.core.work.workflow import Merge, Standing


class RevisionOperations:
    @operation
    def outdated_tasks(self) -> Call[Outdated]:
        return Call("outdatedTasks", Outdated)

    @operation
    def task_built_on(self, id: str) -> Call[list[str]]:
        return Call("taskBuiltOn", list[str], id=id)

    @operation
    def task_merges(self, id: str | None = None) -> Call[list[Merge]]:
        return Call("taskMerges", list[Merge], id=id)

    @operation
    def task_catch_up(self) -> Call[list[Revised]]:
        """What has changed in the tasks that this key holds. Pass it on: results now count for the new text."""
        return Call("taskCatchUp", list[Revised])

    @operation
    def task_reopen(
        self, ids: list[str] | None = None, *, built_on: bool = False, reason: str = ""
    ) -> Call[list[str]]:
        """These done tasks, or with None the outdated ones."""
        return Call("taskReopen", list[str], ids=ids, built_on=built_on, reason=reason)

    @operation
    def task_keep(self, ids: list[str] | None = None) -> Call[list[str]]:
        return Call("taskKeep", list[str], ids=ids)

    @operation
    def task_revert(self, id: str, reason: str = "") -> Call[Task]:
        """The next run of `mimir work` that merges makes the commit."""
        return Call("taskRevert", Task, id=id, reason=reason)

    @operation
    def task_mark_reverted(self, id: str, reason: str) -> Call[Standing]:
        return Call("taskMarkReverted", Standing, id=id, reason=reason)

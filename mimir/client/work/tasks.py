"""Tasks, batches of changes, search, and whole plans."""

from collections.abc import Sequence
from typing import Any

from mimir.client.transport.operations import Call, operation
from mimir.core.base.record import Page
from mimir.core.plans.imports import Origin
from mimir.core.plans.plan import ImportReport, Plan, Side
from mimir.core.work.batches import Operation
from mimir.core.work.revisions import Touched
from mimir.core.work.search import SearchHit
from mimir.core.work.subgraphs import NodeKind
from mimir.core.work.tasks import NewTask, Task, TaskFilter, TaskPatch


class TaskOperations:
    @operation
    def task(self, id: str) -> Call[Task]:
        return Call("task", Task, id=id)

    @operation
    def tasks(
        self, filter: TaskFilter | None = None, *, first: int | None = None, after: str | None = None
    ) -> Call[Page[Task]]:
        return Call("tasks", Page[Task], filter=filter, first=first, after=after)

    @operation
    def task_summaries(self, around: Sequence[str] | None = None) -> Call[list[dict[str, Any]]]:
        return Call("taskSummaries", list[dict[str, Any]], around=around)

    @operation
    def search(
        self,
        text: str,
        *,
        kind: NodeKind | None = None,
        first: int | None = None,
        after: str | None = None,
        prefix: bool = False,
    ) -> Call[Page[SearchHit]]:
        return Call("search", Page[SearchHit], text=text, kind=kind, first=first, after=after, prefix=prefix)

    @operation
    def task_create(self, task: NewTask) -> Call[Task]:
        return Call("taskCreate", Task, task=task)

    @operation
    def task_update(self, id: str, patch: TaskPatch, *, expected_version: int | None = None) -> Call[Task]:
        return Call("taskUpdate", Task, id=id, patch=patch, expected_version=expected_version)

    @operation
    def task_delete(
        self, id: str, *, expected_version: int | None = None, recursive: bool = False
    ) -> Call[list[str]]:
        return Call("taskDelete", list[str], id=id, expected_version=expected_version, recursive=recursive)

    @operation
    def batch_apply(self, operations: Sequence[Operation]) -> Call[list[str]]:
        """Make several changes, in order, all or none."""
        return Call("batchApply", list[str], operations=list(operations))

    @operation
    def batch_preview(self, operations: Sequence[Operation]) -> Call[Touched]:
        return Call("batchPreview", Touched, operations=list(operations))

    @operation
    def plan_import(
        self,
        plan: Plan | dict[str, Any],
        *,
        dry_run: bool = False,
        repair: bool = False,
        origin: Origin | None = None,
        prefer: Side | None = None,
    ) -> Call[ImportReport]:
        """Add a plan in Mimir's format, all or nothing. With `repair`, a bad link is dropped and not refused."""
        return Call(
            "planImport",
            ImportReport,
            plan=plan,
            dry_run=dry_run,
            repair=repair,
            origin=origin,
            prefer=prefer,
        )

    @operation
    def plan_export(self, *, history: bool | None = None) -> Call[Plan]:
        return Call("planExport", Plan, history=history)

    @operation
    def attempted_tasks(self) -> Call[list[str]]:
        return Call("attemptedTasks", list[str])

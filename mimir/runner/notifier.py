"""Runs the user's hook once for each task that comes to need the PM."""

import os
from collections.abc import Callable

from mimir.client.clients import AsyncClient
from mimir.core.base import limits
from mimir.core.text.formatting import one_line, printable
from mimir.core.work.report import why_it_waits
from mimir.core.work.tasks import Stage, Status, Task, TaskFilter
from mimir.core.work.workflow import Progress
from mimir.runner.agents import process
from mimir.runner.agents.process import Command

_SECONDS = 60


class Notifier:
    def __init__(self, command: Command | None, warn: Callable[[str], None]) -> None:
        self._command = command
        self._warn = warn
        self._told: set[tuple[str, str]] = set()

    async def news(self, client: AsyncClient, progress: Progress) -> list[Task]:
        """The tasks that need the PM, and that it has not been told of."""
        if self._command is None:
            return []
        counts = {
            Status.NEEDS_PM: progress.needs_pm,
            Status.PROPOSED: progress.proposed,
            Status.IN_REVIEW: progress.awaiting_approval,
        }
        waiting: dict[tuple[str, str], Task] = {}
        for status in (status for status, count in counts.items() if count):
            for task in (await client.tasks(TaskFilter(status=status), first=limits.PAGE_SIZE)).items:
                if status is not Status.IN_REVIEW or task.stage is Stage.APPROVAL:
                    waiting[task.id, _message(task)] = task
        told, self._told = self._told, set(waiting)
        return [task for key, task in waiting.items() if key not in told]

    async def tell(self, tasks: list[Task], project: str) -> None:
        """The message goes to standard input, and never into the command."""
        assert self._command
        for task in tasks:
            variables = {**os.environ, "MIMIR_TASK_ID": task.id, "MIMIR_PROJECT": project}
            ended = await process.run(self._command, _message(task), variables, None, _SECONDS)
            if not ended.ok:
                self._warn(ended.describe("The notify command"))


def _message(task: Task) -> str:
    return printable(f"Task {task.id} ({one_line(task.title)}): {why_it_waits(task)}\n")

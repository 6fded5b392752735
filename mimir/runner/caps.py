"""The spending caps of a run. They stop new attempts, and never one that is under way."""

from collections.abc import Callable

from mimir.client.clients import AsyncClient
from mimir.core.work.spending import ModelUsage, Spending, dollars
from mimir.runner.jobs import NeedsUser
from mimir.runner.settings import WorkSettings


class Caps:
    def __init__(self, settings: WorkSettings, warn: Callable[[str], None]) -> None:
        self._for_run, self._for_task = settings.max_cost, settings.max_task_cost
        self._warn = warn
        self._attempts: list[list[ModelUsage]] = []
        self.spent = Spending()

    @property
    def is_reached(self) -> bool:
        return self._for_run is not None and (self.spent.cost_usd or 0) >= self._for_run

    def add(self, models: list[ModelUsage]) -> None:
        before, was_reached = self.spent, self.is_reached
        self._attempts.append(models)
        self.spent = Spending.of(self._attempts)
        if (
            self.spent.unpriced_attempts
            and not before.unpriced_attempts
            and (self._for_run or self._for_task)
        ):
            self._warn("The cost of an attempt is not known, so the spending cap cannot count it.")
        if self.is_reached and not was_reached:
            self._warn(f"This run has spent {self.spent}, and is at its cap: no more agents will start.")

    async def check_task(self, client: AsyncClient, task_id: str) -> None:
        if self._for_task is not None:
            spent = await client.task_spending(task_id)
            if (spent.cost_usd or 0) >= self._for_task:
                raise NeedsUser(
                    f"It has cost {spent}, and the cap for a task is {dollars(self._for_task)}. "
                    "Its work so far is kept. Raise --max-task-cost, or split the task."
                )

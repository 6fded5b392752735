"""What agents did, what they used and what it cost."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from mimir.client.transport.operations import Call, operation
from mimir.core.work.report import Report
from mimir.core.work.spending import AgentRun, Spending


class SpendingOperations:
    @operation
    def report(self, since: datetime | None = None) -> Call[Report]:
        return Call("report", Report, since=since and since.astimezone().isoformat())

    @operation
    def task_spending(self, id: str) -> Call[Spending]:
        return Call("taskSpending", Spending, id=id)

    @operation
    def task_steps(self, id: str) -> Call[str | None]:
        return Call("taskSteps", str | None, id=id)

    @operation
    def task_record_steps(self, id: str, token: str, steps: str) -> Call[bool]:
        return Call("taskRecordSteps", bool, id=id, token=token, steps=steps)

    @operation
    def task_record_run(
        self, id: str, token: str, run: AgentRun, transcript: Sequence[dict[str, Any]] = ()
    ) -> Call[AgentRun]:
        return Call("taskRecordRun", AgentRun, id=id, token=token, run=run, transcript=transcript)

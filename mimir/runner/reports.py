"""What a run tells whoever watches it."""

from typing import Literal, Protocol, Self

from mimir.core.base.record import Record
from mimir.core.work.spending import Spending
from mimir.core.work.tasks import Stage
from mimir.core.work.workflow import Lease, Outcome, Progress


class Step(Record):
    """One lease that the run held."""

    task_id: str
    stage: Stage
    attempt: int
    attempt_number: int
    agent: str
    outcome: Outcome
    detail: str
    seconds: float

    @classmethod
    def of(cls, agent: str, lease: Lease, outcome: Outcome, detail: str, seconds: float) -> Self:
        held = lease.model_dump(include={"task_id", "stage", "attempt", "attempt_number"})
        return cls(**held, agent=agent, outcome=outcome, detail=detail, seconds=round(seconds, 2))


class Summary(Record):
    """Why a run stopped, and where the plan stood."""

    stopped: Literal["finished", "stuck", "limit", "cost", "interrupted"]
    progress: Progress
    usage: Spending = Spending()


class Observer(Protocol):
    def started(self, agent: str, lease: Lease) -> None: ...

    def ended(self, step: Step) -> None: ...

    def counted(self, progress: Progress) -> None: ...

    def notice(self, text: str) -> None: ...

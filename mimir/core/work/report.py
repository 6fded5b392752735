"""What agents did over some time, and what that cost: the thing to read in the morning."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime

from pydantic import Field

from mimir.core.base.record import Record, distinct
from mimir.core.text.formatting import one_line
from mimir.core.text.redaction import redact
from mimir.core.work.spending import ModelUsage, Spending
from mimir.core.work.tasks import Stage, Status, Task
from mimir.core.work.workflow import Attempt, Outcome

_REASON_CHARACTERS = 500


class Subtotal(Record):
    """The attempts of one task, role or model."""

    name: str
    attempts: int
    seconds: float
    usage: Spending


class Remark(Record):
    """Why a task needs the PM, or why a try at it was rejected or failed."""

    task_id: str
    attempt_number: int
    reason: str


class Report(Record):
    """The attempts that ended since some time. What needs the PM is as it stands now."""

    since: datetime | None
    merged: list[str] = Field(description="In the order of merging, without those reverted since.")
    finished: list[str] = Field(description="Done, with nothing to merge.")
    reverted: list[str]
    needs_pm: list[str]
    titles: dict[str, str] = Field(description="Of each task that is named here.")
    questions: list[Remark] = Field(description="For each task that needs the PM.")
    rejections: list[Remark]
    failures: list[Remark]
    attempts: int
    seconds: float = Field(description="The length of the attempts, added up.")
    elapsed_seconds: float = Field(description="From the start of the first to the end of the last.")
    usage: Spending
    by_task: list[Subtotal] = Field(description="The dearest first, as in the next two.")
    by_role: list[Subtotal]
    by_model: list[Subtotal]


def report_of(
    since: datetime | None,
    attempts: Sequence[Attempt],
    titles: dict[str, str],
    done: set[str],
    waiting: Sequence[Task],
) -> Report:
    """The attempts come in the order of their ending. `done` names those of their tasks that are done now."""
    landed = {it.task_id: it.outcome for it in attempts if it.outcome in (Outcome.MERGED, Outcome.REVERTED)}
    accepted = (it.task_id for it in attempts if it.outcome in (Outcome.SUBMITTED, Outcome.PASSED))
    first = min((it.started_at for it in attempts), default=None)
    last = attempts[-1].ended_at if attempts else None
    return Report(
        since=since,
        merged=[id for id, outcome in landed.items() if outcome is Outcome.MERGED],
        finished=distinct([id for id in accepted if id in done and id not in landed]),
        reverted=[id for id, outcome in landed.items() if outcome is Outcome.REVERTED],
        needs_pm=[task.id for task in waiting],
        titles=titles | {task.id: task.title for task in waiting},
        questions=[_remark(task, why_it_waits(task)) for task in waiting],
        rejections=[_remark(it, it.verdict.text) for it in attempts if it.verdict and not it.verdict.passed],
        failures=[
            _remark(it, it.reason or "Its lease ran out.")
            for it in attempts
            if it.outcome in (Outcome.FAILED, Outcome.LAPSED)
        ],
        attempts=len(attempts),
        seconds=round(sum(it.seconds for it in attempts), 1),
        elapsed_seconds=round((last - first).total_seconds(), 1) if first and last else 0,
        usage=Spending.of(it.models for it in attempts),
        by_task=_subtotals((it.task_id, it, it.models) for it in attempts),
        by_role=_subtotals(("worker" if it.stage is Stage.WORK else "qc", it, it.models) for it in attempts),
        by_model=_subtotals((model.model, it, [model]) for it in attempts for model in it.models),
    )


def why_it_waits(task: Task) -> str:
    """What the PM is needed for."""
    needs = {
        Status.PROPOSED: "It was proposed: accept or cancel it.",
        Status.IN_REVIEW: "It waits for approval.",
    }
    return needs.get(task.status) or task.question or "It needs the PM."


def _remark(about: Task | Attempt, reason: str) -> Remark:
    return Remark(
        task_id=about.id if isinstance(about, Task) else about.task_id,
        attempt_number=about.attempt_number,
        reason=one_line(redact(reason[: 8 * _REASON_CHARACTERS]), _REASON_CHARACTERS),
    )


def _subtotals(entries: Iterable[tuple[str, Attempt, list[ModelUsage]]]) -> list[Subtotal]:
    groups: dict[str, list[tuple[Attempt, list[ModelUsage]]]] = defaultdict(list)
    for name, attempt, models in entries:
        groups[name].append((attempt, models))
    totals = (
        Subtotal(
            name=name,
            attempts=len(group),
            seconds=round(sum(attempt.seconds for attempt, _ in group), 1),
            usage=Spending.of(models for _, models in group),
        )
        for name, group in groups.items()
    )
    return sorted(totals, key=lambda it: -(it.usage.cost_usd or 0))

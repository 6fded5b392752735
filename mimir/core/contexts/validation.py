"""Whether a worker's context meets the target, for one task and over a project."""

from collections.abc import Sequence
from statistics import median
from typing import Annotated

from pydantic import Field

from mimir.core.base.record import Record, compact
from mimir.core.contexts.metrics import reduction
from mimir.core.contexts.scopes import Metrics, WorkerContext

TARGET = 90.0
Percent = Annotated[float, Field(ge=0, le=100)]


class FieldSize(Record):
    """The bytes that one field's value takes."""

    field: str
    bytes: int


class Validation(Record):
    """One task's worker context against the target."""

    task_id: str
    valid: bool
    target: float
    metrics: Metrics
    reduction_without_all_files: float = Field(description="The list of paths makes the target easy.")
    heaviest_fields: list[FieldSize] = Field(description="Of the worker's context.")
    briefing_tokens: int | None = Field(
        None, description="Of the worker's briefing, which is what the agent reads. A list leaves it out."
    )


class ProjectValidation(Record):
    """Every task's worker context against the target."""

    target: float
    checked: int
    passed: int
    passed_without_all_files: int
    skipped: list[str] = Field(description="Tasks whose PM context was smaller than was asked for.")
    median_reduction_percent: float | None
    median_worker_size: int | None
    median_briefing_tokens: int | None = Field(description="Of the workers' briefings that were measured.")
    plan_size: int = Field(description="The bytes of every task and note: what an agent reads without Mimir.")
    median_reduction_against_plan: float | None
    tasks: list[Validation]


def judge(context: WorkerContext, metrics: Metrics, without_all_files: int, target: float) -> Validation:
    sizes = [
        FieldSize(field=name, bytes=len(compact(value).encode()))
        for name, value in context.as_measured().items()
    ]
    return Validation(
        task_id=context.task_id,
        valid=metrics.reduction_percent >= target,
        target=target,
        metrics=metrics,
        reduction_without_all_files=reduction(without_all_files, metrics.filtered_size),
        heaviest_fields=sorted(sizes, key=lambda size: -size.bytes)[:3],
    )


def sum_up(results: Sequence[Validation], target: float, min_size: int, plan_size: int) -> ProjectValidation:
    tasks = [result for result in results if result.metrics.original_size >= min_size]
    worker_size = round(median(task.metrics.filtered_size for task in tasks)) if tasks else None
    briefings = [task.briefing_tokens for task in tasks if task.briefing_tokens is not None]
    return ProjectValidation(
        median_briefing_tokens=round(median(briefings)) if briefings else None,
        target=target,
        checked=len(tasks),
        passed=sum(task.valid for task in tasks),
        passed_without_all_files=sum(task.reduction_without_all_files >= target for task in tasks),
        skipped=[result.task_id for result in results if result.metrics.original_size < min_size],
        median_reduction_percent=median(task.metrics.reduction_percent for task in tasks) if tasks else None,
        median_worker_size=worker_size,
        plan_size=plan_size,
        median_reduction_against_plan=reduction(plan_size, worker_size)
        if worker_size and plan_size
        else None,
        tasks=tasks,
    )

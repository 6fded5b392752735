"""The shape of the work that is left: its longest chain, its width, and where it will collide."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from graphlib import TopologicalSorter
from typing import NamedTuple

from pydantic import Field

from mimir.core.base import limits
from mimir.core.base.record import Record
from mimir.core.text.formatting import some


class OpenTask(NamedTuple):
    id: str
    waits_for: list[str]
    ready: bool
    under_way: bool
    files: list[str]


class Collision(Record):
    """Tasks that touch the same files. At least one is ready, and the rest are ready or under way."""

    tasks: list[str]
    paths: list[str]


class Schedule(Record):
    """How the open tasks can be run."""

    critical_path: list[str] = Field(description="The longest chain of open tasks, first to last.")
    ready: int
    side_by_side: int = Field(description="Of those ready, how many can start now with no file shared.")
    widest: int = Field(description="The most that run at once if each starts as early as it can.")
    collisions: list[Collision] = Field(description=f"The first {limits.PAGE_SIZE:,}.")


def schedule_of(tasks: Sequence[OpenTask]) -> Schedule:
    """The tasks come in the order of claiming, which settles ties."""
    order = {task.id: at for at, task in enumerate(tasks)}
    waits = {task.id: sorted(order.keys() & task.waits_for, key=order.__getitem__) for task in tasks}
    steps: dict[str, int] = {}  # of the longest chain that ends with each task
    for id in TopologicalSorter(waits).static_order():
        steps[id] = 1 + max((steps[other] for other in waits[id]), default=0)
    path, candidates = [], list(order)
    while candidates:
        path.append(max(candidates, key=steps.__getitem__))
        candidates = waits[path[-1]]
    return Schedule(
        critical_path=path[::-1],
        ready=sum(task.ready for task in tasks),
        side_by_side=_side_by_side(tasks),
        widest=max(Counter(steps.values()).values(), default=0),
        collisions=_collisions(tasks)[: limits.PAGE_SIZE],
    )


def schedule_text(found: Schedule) -> str:
    if not found.critical_path:
        return "No task is open."
    lines = [
        f"Critical path ({len(found.critical_path):,}): {' -> '.join(found.critical_path)}",
        f"Ready: {found.ready:,}, of which {found.side_by_side:,} can start side by side.",
        f"At its widest the plan runs {found.widest:,} at once.",
    ]
    lines += (f"{some(it.tasks, 10)} collide on {some(it.paths, 5)}." for it in found.collisions)
    return "\n".join(lines)


def _side_by_side(tasks: Sequence[OpenTask]) -> int:
    held, count = {path for task in tasks if task.under_way for path in task.files}, 0
    for task in tasks:
        if task.ready and held.isdisjoint(task.files):
            held.update(task.files)
            count += 1
    return count


def _collisions(tasks: Sequence[OpenTask]) -> list[Collision]:
    by_path: dict[str, list[OpenTask]] = defaultdict(list)
    for task in tasks:
        for path in task.files:
            by_path[path].append(task)
    by_tasks: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for path, sharing in by_path.items():
        if len(sharing) > 1 and any(task.ready for task in sharing):
            by_tasks[tuple(task.id for task in sharing)].append(path)
    return [Collision(tasks=list(ids), paths=sorted(paths)) for ids, paths in by_tasks.items()]

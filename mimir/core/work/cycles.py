"""What waits for what, and where that runs in a circle.

A task starts once its dependencies have finished and its parent may start. It finishes after it has
started and its subtasks have finished. A circle in those waits would freeze the plan, so it is never stored.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import Literal, NamedTuple

Moment = tuple[Literal["start", "finish"], str]


class Links(NamedTuple):
    parent: str | None
    dependencies: Sequence[str]


class Wait(NamedTuple):
    task: str
    relation: Literal["depends on", "is a subtask of", "waits for its subtask"]
    other: str


def find_cycle(tasks: Mapping[str, Links]) -> list[Wait]:
    """One circle of waits among these tasks, or an empty list."""
    waits_for: dict[Moment, list[Moment]] = defaultdict(list)
    for task, (parent, dependencies) in tasks.items():
        waits_for["finish", task].append(("start", task))
        waits_for["start", task].extend(("finish", other) for other in dependencies)
        if parent is not None:
            waits_for["start", task].append(("start", parent))
            waits_for["finish", parent].append(("finish", task))
    try:
        TopologicalSorter(waits_for).prepare()
    except CycleError as error:
        return list(_waits(error.args[1][::-1]))
    return []


def describe(cycle: Sequence[Wait]) -> str:
    """`A -> B -> A`, with each step spelled out where subtasks are involved."""
    path = " -> ".join([*(wait.task for wait in cycle), cycle[0].task])
    if all(wait.relation == "depends on" for wait in cycle):
        return path
    return f"{path} ({', '.join(' '.join(wait) for wait in cycle)})"


def _waits(moments: Sequence[Moment]) -> Iterator[Wait]:
    for (moment, task), (awaited, other) in pairwise(moments):
        if moment == "start":
            yield Wait(task, "depends on" if awaited == "finish" else "is a subtask of", other)
        elif awaited == "finish":
            yield Wait(task, "waits for its subtask", other)

"""What waits for what, and where that runs in a circle.

A task starts once its dependencies have finished and its parent may start. It finishes after it has
started and its subtasks have finished. A circle in those waits would freeze the plan, so it is never stored.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import Literal, NamedTuple

ENDS = 4  # a long circle is described by so many of its first links, and of its last
SHORT = 3 * ENDS  # the most links that are described in full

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
        return _without_detours(list(_waits(error.args[1][::-1])))
    return []


def describe(cycle: Sequence[Wait]) -> str:
    """`A -> B -> A`, with each step spelled out where subtasks are involved."""
    if len(cycle) > SHORT:
        return describe_ends(cycle[:ENDS], cycle[-ENDS:], len(cycle))
    return _path(cycle) + _spelled_out(cycle)


def describe_ends(first: Sequence[Wait], last: Sequence[Wait], count: int) -> str:
    """`A -> B -> ... -> Z -> A, 26 links in all`."""
    return f"{_path(first)} -> ... -> {_path(last)}, {count:,} links in all{_spelled_out([*first, *last])}"


def _path(waits: Sequence[Wait]) -> str:
    return " -> ".join([*(wait.task for wait in waits), waits[-1].other])


def _spelled_out(waits: Sequence[Wait]) -> str:
    if all(wait.relation == "depends on" for wait in waits):
        return ""
    return f" ({', '.join(' '.join(wait) for wait in waits)})"


def _without_detours(cycle: Sequence[Wait]) -> list[Wait]:
    """A step down to a subtask and straight back up is no cause of the circle."""
    start = next((at for at, wait in enumerate(cycle) if wait.relation == "depends on"), 0)
    kept: list[Wait] = []
    for wait in (*cycle[start:], *cycle[:start]):
        down = Wait(wait.other, "waits for its subtask", wait.task)
        if wait.relation == "is a subtask of" and kept[-1:] == [down]:
            kept.pop()
        else:
            kept.append(wait)
    return kept


def _waits(moments: Sequence[Moment]) -> Iterator[Wait]:
    for (moment, task), (awaited, other) in pairwise(moments):
        if moment == "start":
            yield Wait(task, "depends on" if awaited == "finish" else "is a subtask of", other)
        elif awaited == "finish":
            yield Wait(task, "waits for its subtask", other)

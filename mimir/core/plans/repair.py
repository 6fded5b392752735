"""Repairs a plan's links so that it can be stored: no duplicate id, no link to nothing and no cycle."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from mimir.core.base.errors import Code, Refused
from mimir.core.plans.formats.draft import renamings, unique_ids
from mimir.core.plans.plan import Plan, PlanTask, Repair, RepairKind
from mimir.core.work.cycles import ENDS, SHORT, Links, Moment, Wait, describe, describe_ends
from mimir.core.work.tasks import SETTLED, Status


class _Edge(NamedTuple):
    awaited: Moment
    wait: Wait | None  # None from a task's finish to its own start
    link: Wait | None  # the link that makes this edge, if it may be dropped


def repair(plan: Plan, existing: Mapping[str, Links], *, strict: bool = False) -> tuple[Plan, list[Repair]]:
    """The plan as it can be stored beside the project's `existing` links, of which none is ever dropped.

    If `strict`, a link is refused where dropping it could make a task ready early.
    """
    ids = unique_ids([task.id for task in plan.tasks])
    repairs = renamings((task.id for task in plan.tasks), ids)
    known = {*ids, *existing}

    # What the plan leaves as it is. The plan's tasks come first, and the order of the others is made
    # irrelevant, so that a second import drops the same links.
    links = dict.fromkeys(ids, Links(None, ())) | dict(sorted(existing.items()))
    parents: list[Wait] = []
    dependencies: list[Wait] = []
    for task_id, task in zip(ids, plan.tasks, strict=True):
        if "parent" in task.model_fields_set:
            links[task_id] = links[task_id]._replace(parent=None)
            parents += [Wait(task_id, "is a subtask of", task.parent)] if task.parent else []
        if "dependencies" in task.model_fields_set:
            links[task_id] = links[task_id]._replace(dependencies=())
            dependencies += [Wait(task_id, "depends on", other) for other in task.dependencies]

    dropped = {
        link: _dropped(RepairKind.DANGLING_LINK, link, f"there is no task {link.other}")
        for link in parents + dependencies
        if link.other not in known
    }
    if strict:
        _refuse_dangling(dropped, known)
    # Parents are settled first: where either could go, it is a dependency that does.
    circles = _break_cycles(links, [link for link in parents if link not in dropped])
    dropped |= circles
    for link in parents:
        if link not in dropped:
            links[link.task] = links[link.task]._replace(parent=link.other)
    dropped |= _within_family(links, [link for link in dependencies if link not in dropped])
    circles |= _break_cycles(links, [link for link in dependencies if link not in dropped])
    dropped |= circles
    if strict:
        _refuse_circles(
            {link: it for link, it in dropped.items() if link in circles or link.task == link.other}
        )

    tasks = [_without(task, task_id, dropped) for task_id, task in zip(ids, plan.tasks, strict=True)]
    stranded = _stranded(tasks)
    tasks = [it.model_copy(update={"status": Status.CANCELLED}) if it.id in stranded else it for it in tasks]
    return plan.model_copy(update={"tasks": tasks}), [*repairs, *dropped.values(), *stranded.values()]


def _refuse_dangling(links: Collection[Wait], known: Collection[str]) -> None:
    for task, relation, other in links:
        spelled = {id.casefold(): id for id in known if id != task}
        nearest = get_close_matches(other.casefold(), spelled, 1, 0.5)
        advice = f"did you mean {spelled[nearest[0]]}?" if nearest else "add that task, or remove the link."
        more = f" ({len(links) - 1:,} more links lead nowhere.)" if len(links) > 1 else ""
        message = f"Task {task} {relation} {other}, which does not exist: {advice}{more}"
        raise Refused(message, Code.NOT_FOUND, "dependencies" if relation == "depends on" else "parent")


def _refuse_circles(links: Mapping[Wait, Repair]) -> None:
    for link, dropped in links.items():
        reason = dropped.message.removeprefix(f"Dropped that {' '.join(link)}: ")
        raise Refused(f"Task {' '.join(link)}, but {reason}", Code.CYCLE, "dependencies")


def _stranded(tasks: Sequence[PlanTask]) -> dict[str, Repair]:
    """Open subtasks of a cancelled task, which could never start. Those of an export stay as they were."""
    children = defaultdict(list)
    for task in tasks:
        children[task.parent].append(task)
    stranded = {}
    waiting = [task for task in tasks if task.status is Status.CANCELLED]
    while waiting:
        below = children.pop(waiting.pop().id, [])
        waiting += below
        for task in below:
            if task.status not in SETTLED and not task.version:
                message = f"Cancelled {task.id}, as a task above it is cancelled."
                stranded[task.id] = Repair(kind=RepairKind.VALUE, task_id=task.id, message=message)
    return stranded


def _dropped(kind: RepairKind, link: Wait, reason: str) -> Repair:
    return Repair(kind=kind, task_id=link.task, message=f"Dropped that {' '.join(link)}: {reason}.")


def _without(task: PlanTask, task_id: str, dropped: Mapping[Wait, Repair]) -> PlanTask:
    changes: dict[str, object] = {} if task_id == task.id else {"id": task_id}
    if task.parent and Wait(task_id, "is a subtask of", task.parent) in dropped:
        changes["parent"] = None
    kept = [other for other in task.dependencies if Wait(task_id, "depends on", other) not in dropped]
    if kept != task.dependencies:
        changes["dependencies"] = kept
    return task.model_copy(update=changes) if changes else task


def _within_family(links: Mapping[str, Links], candidates: Sequence[Wait]) -> dict[Wait, Repair]:
    """The dependencies of a task on itself, an ancestor or a descendant. These always form a cycle."""
    children = defaultdict(list)
    for task, (parent, _) in links.items():
        children[parent].append(task)
    # In a depth-first order, a task's descendants are the tasks that come right after it.
    order, waiting = [], list(children[None])
    while waiting:
        order.append(task := waiting.pop())
        waiting += children[task]
    family: dict[str, range] = {}
    for place, task in reversed(list(enumerate(order))):
        family[task] = range(place, max((family[child].stop for child in children[task]), default=place + 1))

    dropped = {}
    for link in candidates:
        task, _, other = link
        if task == other:
            reason = "a task cannot wait for itself"
        elif family[other].start in family[task]:
            reason = "a task already waits for its subtasks"
        elif family[task].start in family[other]:
            reason = f"{other} waits for its subtasks, so that closes the circle {task} -> {other} -> {task}"
        else:
            continue
        dropped[link] = _dropped(RepairKind.CYCLE, link, reason)
    return dropped


def _edges(links: Mapping[str, Links], candidates: Sequence[Wait]) -> dict[Moment, list[_Edge]]:
    """The graph to search for cycles: what each task's start and finish wait for, as in mimir.core.work.cycles.

    Each list of edges is followed from its end.
    """
    edges: dict[Moment, list[_Edge]] = defaultdict(list)

    def add(wait: Wait, link: Wait | None) -> None:
        task, relation, other = wait
        if relation == "depends on":
            edges["start", task].append(_Edge(("finish", other), wait, link))
        else:
            edges["start", task].append(_Edge(("start", other), wait, link))
            edges["finish", other].append(
                _Edge(("finish", task), Wait(other, "waits for its subtask", task), link)
            )

    for link in reversed(candidates):
        add(link, link)
    for task, (parent, dependencies) in links.items():
        edges["finish", task].append(_Edge(("start", task), None, None))
        for other in dependencies:
            add(Wait(task, "depends on", other), None)
        if parent is not None:
            add(Wait(task, "is a subtask of", parent), None)
    return edges


def _break_cycles(links: Mapping[str, Links], candidates: Sequence[Wait]) -> dict[Wait, Repair]:
    """The candidate links that must be dropped to leave no cycle, found in one depth-first search.

    The search starts from the last task, so the dropped link tends to be one that points to a later task.
    """
    edges = _edges(links, candidates) if candidates else {}
    dropped: dict[Wait, Repair] = {}
    for candidate in reversed(candidates):
        # The moments being visited, each with its depth. Its last edge is the one being followed, and an
        # edge is removed once it is known to lead to no circle.
        path: list[Moment] = [("start", candidate.task)]
        depths = {path[0]: 0}
        counts = {path[0]: 0}  # of the links that lead to each
        while path:
            remaining = edges.get(path[-1])
            if not remaining:
                del depths[path.pop()]
            elif remaining[-1].link in dropped or not edges.get(remaining[-1].awaited):
                remaining.pop()
            elif (awaited := remaining[-1].awaited) not in depths:
                depths[awaited] = len(path)
                counts[awaited] = counts[path[-1]] + bool(remaining[-1].wait)
                path.append(awaited)
            else:
                link = next(link for moment in reversed(path) if (link := edges[moment][-1].link))
                count = counts[path[-1]] + bool(remaining[-1].wait) - counts[awaited]
                reason = f"it closes the circle {_circle(path, depths[awaited], count, edges)}"
                dropped[link] = _dropped(RepairKind.CYCLE, link, reason)
                # Back to where the path first took that link: a parent's makes two edges.
                sources: list[Moment] = [("start", link.task), ("finish", link.other)]
                depth = min(depths[at] for at in sources if at in depths and edges[at][-1].link == link)
                while len(path) > depth + 1:
                    del depths[path.pop()]
    return dropped


def _circle(path: Sequence[Moment], start: int, count: int, edges: Mapping[Moment, Sequence[_Edge]]) -> str:
    def waits(moments: Sequence[Moment]) -> list[Wait]:
        return [wait for moment in moments if (wait := edges[moment][-1].wait)]

    if count <= SHORT:
        return describe(waits(path[start:]))
    moments = 2 * ENDS  # a link takes at most two
    return describe_ends(waits(path[start : start + moments])[:ENDS], waits(path[-moments:])[-ENDS:], count)

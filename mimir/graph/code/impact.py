"""Finds what a change will reach. Python picks the symbols to start from, and Cypher walks to their callers."""

import asyncio
from collections.abc import Mapping
from functools import partial

from mimir.core.base import limits
from mimir.core.base.errors import Code, Refused
from mimir.core.base.record import distinct
from mimir.core.code.changes import changed_symbols
from mimir.core.code.impact import Caller, Impact, ImpactRequest
from mimir.core.code.index import below_root
from mimir.core.text.formatting import one_line
from mimir.core.work.diffs import redact_diff, split_diff
from mimir.graph.code import index
from mimir.graph.db.transaction import Graph
from mimir.graph.work import progress, tasks

Targets = Mapping[str, list[str] | None]  # the names of the symbols in each file, or None for all of them


async def find(graph: Graph, request: ImpactRequest) -> Impact:
    walk_from = partial(walk, graph, depth=request.depth, edges=request.edges)
    if request.task_id:
        found = await walk_from(await _of_task(graph, request.task_id))
        found.tasks = [id for id in found.tasks if id != request.task_id]
        return found
    if request.diff is not None:
        if request.diff.strip() and not any(part.path for part in split_diff(request.diff)):
            raise Refused("That is not a diff: give what `git diff` prints, without colours.", field="diff")
        return await walk_from(await of_diff(graph, request.diff))
    if request.symbol:
        return await walk_from(await _of_symbol(graph, request.symbol, request.path))
    assert request.path
    found = await walk_from({request.path: None})
    if found.unknown and not await graph.run("work/files/get", path=request.path):
        raise _not_indexed(request.path)
    return found


async def walk(graph: Graph, targets: Targets, depth: int, *, edges: bool = False) -> Impact:
    """Callers are listed to `depth`, and tests however far away they are."""
    most = limits.IMPACT_CALLERS
    (row,) = await graph.run(
        "code/impact",
        targets=[{"path": path, "names": names} for path, names in targets.items()],
        depth=depth,
        edges=edges,
        reach=limits.IMPACT_DEPTH,
        limit=most + 1,
    )
    reached = sorted(row["callers"][:most], key=lambda it: (it["depth"], it["path"], it["startLine"]))
    impact = Impact(
        symbols=distinct(row["symbols"])[:most],
        tasks=row["tasks"][:most],
        unknown=[path for path in targets if targets[path] is None and path not in row["known"]][:most],
        truncated=max(len(row["callers"]), len(row["tasks"])) > most,
    )
    for caller in reached:
        if caller.pop("test"):
            impact.tests.append(Caller.model_validate(caller))
        elif caller["depth"] <= depth:
            impact.callers.append(Caller.model_validate(caller))
    return impact


async def of_diff(graph: Graph, diff: str) -> Targets:
    """A file counts whole if it is new, deleted or renamed, or if the diff does not fit its indexed text."""
    parts = [part for part in split_diff(await asyncio.to_thread(redact_diff, diff)) if part.path]
    whitelist = await index.whitelist(graph)
    names = [
        [inner for path in (part.path, part.renamed_from) if path for inner in below_root(path, whitelist)]
        for part in parts[: limits.PAGE_SIZE]
    ]
    files = await index.files(graph, (path for paths in names for path in paths))

    def locate() -> Targets:
        targets = {}
        for part, paths in zip(parts, names, strict=False):
            file = next((files[path] for path in paths if path in files), None)
            is_edit = file and file.parsed.symbols and part.how == "changed"
            targets[file.path if file else part.path] = (
                changed_symbols(file, part.hunks()) if file and is_edit else None
            )
        return targets

    return await asyncio.to_thread(locate)


async def _of_task(graph: Graph, id: str) -> Targets:
    task = await tasks.get(graph, id)
    change = await progress.change(graph, task, graph.caller.role.agent_type)
    if change and change.diff:
        return await of_diff(graph, change.diff)
    if not task.files:
        raise Refused(
            f"The task {id!r} names no files, and has no change to go by.", Code.NOT_FOUND, "taskId"
        )
    return dict.fromkeys(task.files)


async def _of_symbol(graph: Graph, name: str, path: str | None) -> Targets:
    rows = await graph.run("code/with_members", name=name, path=path, limit=limits.IMPACT_CALLERS)
    if not rows:
        if path and not await index.files(graph, [path]):
            raise _not_indexed(path)
        where = f"{path} defines" if path else "The index has"
        raise Refused(f"{where} no symbol {one_line(name)}.", Code.NOT_FOUND, "symbol")
    return {row["path"]: row["names"] for row in rows}


def _not_indexed(path: str) -> Refused:
    message = f"{path} is not in the index. Paths start at the project's root, and `mimir index` scans it."
    return Refused(message, Code.NOT_FOUND, "path")

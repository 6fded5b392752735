"""Gathers what one role may see of a task, for its briefing."""

import asyncio

from mimir.core.access.roles import AgentType
from mimir.core.base.record import distinct
from mimir.core.briefings.assembly import assemble
from mimir.core.briefings.briefing import Briefing, BriefingOptions
from mimir.core.briefings.material import Finished, Material
from mimir.core.briefings.ranking.purposes import Purpose, purpose_of
from mimir.core.code.index import Whitelist, below_root, private_paths
from mimir.core.code.outline import Lines
from mimir.core.compositions.composition import Owner, Selection
from mimir.core.contexts.scopes import NoteText
from mimir.core.work.diffs import FileDiff, split_diff
from mimir.core.work.tasks import Status, Task
from mimir.core.work.workflow import Outcome, without_answers
from mimir.graph import contexts
from mimir.graph.briefings import lessons, suggestions, surroundings
from mimir.graph.code import impact, index
from mimir.graph.compositions import compositions
from mimir.graph.db.transaction import Graph
from mimir.graph.work import progress, tasks

_IMPACT_DEPTH = 2
_MOST_CHANGES = 200  # paths, and signatures, of one commit that a dependent is told of
_WHOLE_FILE = Lines(1, 2**31)


async def get(graph: Graph, task_id: str, agent_type: AgentType | None, options: BriefingOptions) -> Briefing:
    view = contexts.resolve_view(graph, agent_type)
    budget = options.resolved()
    task, whitelist = await tasks.get(graph, task_id, view), await index.whitelist(graph)
    change = await progress.change(graph, task, view)
    material = Material(
        agent_type=view,
        context=await contexts.uncut(graph, task_id, view),
        criteria=task.verification_criteria,
        question=task.question,
        answers=task.answers,
        feedback=without_answers(task),
        standing=await lessons.standing(graph, view),
        change=None if view is AgentType.WORKER and task.status is Status.DONE else change,
        fate=await progress.fate(graph, task_id) if change else None,
        checkpoint=await lessons.checkpoint(graph, task_id, view),
        notes=[NoteText(**row) for row in await graph.values("briefings/notes", id=task_id, view=view)],
        upstream=await _upstream(graph, task_id, whitelist),
        test_command=whitelist.test_command or "",
        chosen=[each.selection for each in await compositions.chosen(graph, Owner(id=task_id))],
    )
    await surroundings.add(graph, task, material)
    diffs = split_diff(material.change.diff) if material.change else []
    changed = {inner: part for part in diffs if part.path for inner in below_root(part.path, whitelist)}
    if not options.is_lean:
        await _fill(graph, task, material, budget.tokens)
    elif view is AgentType.QC:
        await _for_review(graph, task, material)
    else:
        await _shortlist(graph, task, material, changed if material.fate is Outcome.SUBMITTED else {})
    if material.change and view is not AgentType.WORKER:
        material.impact = await impact.walk(
            graph, await impact.of_diff(graph, material.change.diff), _IMPACT_DEPTH
        )
        material.impact.tasks = [id for id in material.impact.tasks if id != task_id]

    at_hand = distinct([*(task.files or _guessed(material)), *changed])
    material.rules = await lessons.rules(graph, task_id, at_hand)
    material.memories = await lessons.memories(graph, task, view, at_hand)
    return await asyncio.to_thread(assemble, material, budget, options)


async def _fill(graph: Graph, task: Task, material: Material, tokens: int) -> None:
    """The files that the PM chose, those that the task will change, and the best of the rest."""
    await _whole_files(graph, task.files, material)
    ranking = await suggestions.rank(graph, await suggestions.query_of(task), tokens)
    material.suggestions = ranking.suggestions
    material.documents = compositions.as_documents(ranking.files.values()) | dict(material.documents)


async def _for_review(graph: Graph, task: Task, material: Material) -> None:
    """A diff is all the code that a review needs. Work that was done in place has none, so its files stand in."""
    await _whole_files(graph, [] if material.change or task.stage is None else task.files, material)


async def _shortlist(graph: Graph, task: Task, material: Material, changed: dict[str, FileDiff]) -> None:
    """Lines that the last try changed are in its diff, and their old text would mislead."""
    await _whole_files(graph, [], material)
    withheld = {each.path: [_WHOLE_FILE] for each in material.chosen}
    for path, part in changed.items():
        edits = (line for hunk in part.hunks() for line in hunk.before.edits)
        withheld.setdefault(path, []).extend(Lines(int(line + 0.5), int(line)) for line in edits)
    found = await suggestions.lean(graph, await suggestions.query_of(task), withheld)
    material.shortlist, material.tests = found.code, found.tests
    shown = compositions.as_documents(found.files[path] for path in found.code.shown)
    material.documents = shown | dict(material.documents)


async def _whole_files(graph: Graph, paths: list[str], material: Material) -> None:
    chosen = {each.path for each in material.chosen}
    material.documents = await compositions.documents(graph, [*chosen, *paths])
    material.touched = [Selection(path=it) for it in paths if it in material.documents and it not in chosen]


def _guessed(material: Material) -> list[str]:
    """For a task that names no files: those that the PM chose, and those that the briefing points to first."""
    ranked = (
        material.shortlist.shown
        if material.shortlist
        else distinct([it.path for it in material.suggestions])[:5]
    )
    return [*(each.path for each in material.chosen), *ranked]


async def _upstream(graph: Graph, task_id: str, whitelist: Whitelist) -> list[Finished]:
    """Signatures are code, so they are shown only from files that the index would take. Tests' are of no use."""
    found, private = [], private_paths(whitelist)
    for row in await graph.run("briefings/upstream", id=task_id, most=_MOST_CHANGES):
        paths = whitelist.taken(path for commit in row["commits"] for path in commit["paths"])
        changes: dict[str, list[str]] = {path: [] for path in paths if path not in private}
        for path, line in (it.split("\n", 1) for commit in row["commits"] for it in commit["signatures"]):
            if path in changes and purpose_of(path) is not Purpose.TEST:
                changes[path].append(line)
        found.append(Finished(row["id"], row["title"], row["output"], changes))
    return found

"""Writes everything that a project holds as a plan, keys and the derived code index aside."""

from collections import Counter
from collections.abc import Mapping
from functools import partial

from mimir.core.access.projects import ProjectSettings
from mimir.core.plans.plan import Plan, PlanNote, PlanTask
from mimir.core.work.events import Event
from mimir.core.work.notes import NoteKind
from mimir.core.work.tasks import TaskFilter, TaskRecord
from mimir.graph.compositions import compositions
from mimir.graph.db.transaction import Graph, Transaction, every
from mimir.graph.plans.sections import SECTIONS
from mimir.graph.work import events, notes, progress, subgraphs, tasks


async def export(tx: Transaction) -> Plan:
    """It runs under the project's lock, so that the plan is of one moment."""
    plan = await _records(tx, tx.settings)
    plan.attempts = [progress.attempt_from(row) for row in await tx.values("plans/attempts")]
    plan.events = await _history(tx)
    for section in SECTIONS:
        await section.export(tx, plan)
    return plan


async def export_without_history(graph: Graph, project: ProjectSettings) -> Plan:
    """It takes no lock, so records may be of different moments. Each has its version, to guard a write."""
    plan = await _records(graph, project)
    await compositions.export(graph, plan)
    return plan


async def _records(graph: Graph, project: ProjectSettings) -> Plan:
    found = await every(partial(tasks.listed, graph, TaskFilter()))
    all_notes = [PlanNote(**dict(note)) for note in await every(partial(notes.listed, graph, None, None))]

    # Research on one task is written with that task. A note that several share is written once, apart.
    uses = Counter(id for task in found for id in task.notes)
    inline = {
        note.id: note for note in all_notes if note.kind is NoteKind.RESEARCH and uses[note.id or ""] == 1
    }
    return Plan(
        project=ProjectSettings(**{name: getattr(project, name) for name in ProjectSettings.model_fields}),
        tasks=[_planned(task, inline) for task in found],
        notes=[note for note in all_notes if note.id not in inline],
        files=await graph.values("work/files/kept"),
        subgraphs=await every(partial(subgraphs.listed, graph)),
    )


def _planned(task: TaskRecord, inline: Mapping[str | None, PlanNote]) -> PlanTask:
    fields = {name: getattr(task, name) for name in TaskRecord.model_fields}
    fields["notes"] = [id for id in task.notes if id not in inline]
    return PlanTask(**fields, research=[inline[id] for id in task.notes if id in inline])


async def _history(tx: Transaction) -> list[Event]:
    return (await events.feed(tx, 0, tx.counters["lastEvent"] + 1)).items

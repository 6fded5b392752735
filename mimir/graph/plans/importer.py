"""Brings a plan into a project, in one transaction.

Each node remembers a digest of every field that the last import gave it. A later import applies only the
fields that have changed in the file since, so it undoes neither progress nor edits made in Mimir.
"""

import asyncio
import hashlib
import json
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

from mimir.core.access.roles import AgentType
from mimir.core.base.errors import Code, Refused
from mimir.core.base.record import Record, compact, distinct
from mimir.core.plans.extract_notes import extract_notes
from mimir.core.plans.plan import FORMAT_VERSION, ImportReport, Plan, Repair, RepairKind
from mimir.core.plans.repair import repair
from mimir.core.work.cycles import Links
from mimir.core.work.notes import NewNote, Note
from mimir.core.work.subgraphs import NewSubgraph, Subgraph
from mimir.core.work.tasks import UNDER_WAY, NewTask, Stage, Status, Task, TaskRecord
from mimir.core.work.workflow import Attempt, Outcome, revised
from mimir.graph.access import projects
from mimir.graph.db.nodes.projects import MimirEvent
from mimir.graph.db.statements import statement
from mimir.graph.db.transaction import Transaction
from mimir.graph.history import attempts as history
from mimir.graph.plans.sections import SECTIONS
from mimir.graph.work import files, leases, notes, revisions, spending, subgraphs, task_writer, tasks
from mimir.graph.work.task_writer import Edit

R = TypeVar("R", Note, Subgraph, TaskRecord)

_UNSTARTED = {Status.PENDING, Status.DEFERRED, Status.PROPOSED}


class _Difference(NamedTuple):
    """What a plan's records of one kind add to a project."""

    new: list[Any]
    changes: dict[str, dict[str, Any]]
    digests: list[tuple[str, str]]
    never_imported: set[str]


async def import_plan(tx: Transaction, plan: Plan, *, strict: bool) -> ImportReport:
    if plan.format_version > FORMAT_VERSION:
        raise Refused(
            f"That plan is in format {plan.format_version}: upgrade Mimir to read it.", field="formatVersion"
        )
    links = task_writer.links_of(await tx.run("plans/links"))
    plan, repairs = await asyncio.to_thread(repair, plan, links, strict=strict)
    planned_tasks, planned_notes = extract_notes(plan)

    if plan.project and tx.was_empty:
        await projects.save(tx, tx.settings.patched(plan.project.given()), tx.settings.version)
    await files.add(tx, plan.files, keep=True)
    saved_notes = await _import_notes(tx, planned_notes)
    saved_subgraphs = await _import_subgraphs(tx, plan.subgraphs)
    repairs += await _drop_unknown_sources(tx, planned_tasks)
    edits = await _import_tasks(tx, planned_tasks, links)
    for rule in (
        note for note in saved_notes if note.created_at is None
    ):  # an export's may name a deleted task
        for id in set(rule.tasks) - await task_writer.existing(tx, "task", rule.tasks):
            message = f"The rule {rule.id} names the task {id}, which does not exist."
            repairs.append(Repair(kind=RepairKind.DANGLING_LINK, message=message))
    for subgraph in saved_subgraphs:
        for member in await subgraphs.set_members(tx, subgraph):
            repairs.append(_dangling(None, f"subgraph {subgraph.id}", member.kind, member.id))
    created = [edit.after.id for edit in edits if edit.before is None]
    await _restore_attempts(tx, plan.attempts, set(created))
    for section in SECTIONS:
        await section.restore(tx, plan)
    await spending.link_transcripts(tx, plan.attempts)

    if plan.events and tx.was_empty:
        tx.replace_events(
            [MimirEvent.stored(**event.model_dump(exclude={"id"}, by_alias=False)) for event in plan.events]
        )
    elif edits or saved_notes or saved_subgraphs:
        tx.emit("plan_imported")
    return ImportReport(
        dry_run=tx.dry_run,
        created=created,
        updated=[edit.after.id for edit in edits if edit.before],
        unchanged=len(planned_tasks) - len(edits),
        notes=len(saved_notes),
        repairs=repairs,
    )


async def _import_notes(tx: Transaction, planned: Sequence[Note]) -> list[Note]:
    difference = await _compare(tx, "note", planned, NewNote)
    stored = await notes.find(tx, list(difference.changes))
    changed = {note.id: note for note in stored if note.patched(difference.changes[note.id]) != note}
    saved = _placed(tx, difference.new) + [
        it.revised(difference.changes[it.id], tx.now) for it in changed.values()
    ]
    await notes.save(tx, saved)
    for note in saved:
        await notes.revise_bound(tx, changed.get(note.id), note)
    await _remember(tx, "note", difference)
    return saved


async def _import_subgraphs(tx: Transaction, planned: Sequence[Subgraph]) -> list[Subgraph]:
    if len({subgraph.id for subgraph in planned}) < len(planned):
        raise Refused("Two subgraphs in the plan have the same id: rename one.", field="subgraphs")
    difference = await _compare(tx, "subgraph", planned, NewSubgraph)
    saved = _placed(tx, difference.new) + _edited(
        await subgraphs.find(tx, list(difference.changes)), difference
    )
    await subgraphs.save(tx, saved)
    await _remember(tx, "subgraph", difference)
    return saved


async def _import_tasks(
    tx: Transaction, planned: Sequence[TaskRecord], links: dict[str, Links]
) -> list[Edit]:
    difference = await _compare(tx, "task", planned, NewTask)
    await _refuse_clashes(tx, [task for task in planned if task.id in difference.never_imported])
    edits = [Edit(None, _without_lease(task)) for task in _placed(tx, difference.new)]
    for id in await tasks.unmerged(tx, list(difference.changes)):
        if difference.changes[id].get("status") is Status.DONE:
            del difference.changes[id]["status"]  # it is done once its change is merged
    for before in await tasks.find(tx, list(difference.changes), AgentType.PM):
        after = revised(before, before.patched(_keeping_progress(before, difference.changes[before.id])))
        if after != before:
            edits.append(Edit(before, after.model_copy(update={"version": before.version + 1})))
            task_writer.announce(tx, "task_updated", edits[-1])
    if links:  # links that the file left alone may have been changed here since
        task_writer.refuse_cycles(
            links | {after.id: Links(after.parent, after.dependencies) for _, after in edits}
        )
    await task_writer.save(tx, edits, checked=True)
    await tasks.withdraw_passes(tx, await revisions.of_tasks(tx, edits))
    await _remember(tx, "task", difference)
    return edits


async def _refuse_clashes(tx: Transaction, planned: Sequence[TaskRecord]) -> None:
    """Mimir and other tools both number their tasks, so a plan's new task may have the id of one made here."""
    numbered = {task.id: task for task in planned if task.id.isdigit()}
    for here in await tasks.find(tx, list(numbered)):
        if here.title != numbered[here.id].title and here.created_at != numbered[here.id].created_at:
            message = (
                f"The plan's task {here.id} is not the task {here.id} that was made here, {here.title[:80]!r}: "
                "give it another id, or the same title if they are one task."
            )
            raise Refused(message, Code.ALREADY_EXISTS, "tasks")


def _keeping_progress(task: Task, changes: dict[str, Any]) -> dict[str, Any]:
    """A file can move only a task that nobody has started, and adds sources without removing any."""
    kept = dict(changes)
    if task.status not in _UNSTARTED or changes.get("status") in UNDER_WAY:
        kept.pop("status", None)
    for field in {"notes", "subgraphs"} & changes.keys():
        kept[field] = distinct(getattr(task, field) + changes[field])
    return kept


def _without_lease(task: TaskRecord) -> TaskRecord:
    """A submission can wait for its review in another project, but work in progress starts again."""
    submitted = task.status is Status.IN_REVIEW and task.stage not in (None, Stage.WORK)
    if task.status in UNDER_WAY and not submitted:
        task.status, task.stage = Status.PENDING, None
    task.original_requirements = task.original_requirements or task.requirements
    return task


async def _restore_attempts(tx: Transaction, attempts: Sequence[Attempt], new_tasks: set[str]) -> None:
    rows = {}
    attempts = [attempt for attempt in attempts if attempt.task_id in new_tasks]
    for attempt in attempts:
        values = dict(attempt)
        if attempt.outcome is Outcome.RUNNING:
            values |= {"outcome": Outcome.STOPPED, "ended_at": tx.now, "reason": "An import holds no lease."}
        rows[attempt.task_id, attempt.id] = leases.stored(uid=values.pop("id"), **values)
    await tx.run("plans/restore_attempts", rows=list(rows.values()))
    await history.record_all(tx, attempts)


async def _drop_unknown_sources(tx: Transaction, planned: Sequence[TaskRecord]) -> list[Repair]:
    repairs = []
    for kind, field in (("note", "notes"), ("subgraph", "subgraphs")):
        known = await task_writer.existing(tx, kind, (id for task in planned for id in getattr(task, field)))
        for task in planned:
            if unknown := [id for id in getattr(task, field) if id not in known]:
                repairs += [_dangling(task.id, f"task {task.id}", kind, id) for id in unknown]
                setattr(task, field, [id for id in getattr(task, field) if id in known])
    return repairs


def _dangling(task_id: str | None, owner: str, kind: str, id: str) -> Repair:
    message = f"Dropped the link from {owner} to {kind} {id}, which does not exist."
    return Repair(kind=RepairKind.DANGLING_LINK, task_id=task_id, message=message)


async def _compare(tx: Transaction, kind: str, planned: Sequence[R], editable: type[Record]) -> _Difference:
    rows = await tx.run(
        statement("plans/digests", label=task_writer.LABELS[kind]), ids=[record.id for record in planned]
    )
    earlier = {row["id"]: json.loads(row["digests"]) for row in rows}
    fields = editable.model_fields.keys() - {"id"}

    def compare() -> _Difference:
        difference = _Difference([], {}, [], {id for id, digests in earlier.items() if not digests})
        for record in planned:
            given = record.dump(include=fields & record.model_fields_set, by_alias=False)
            digests = {
                name: hashlib.blake2b(compact(it).encode(), digest_size=6).hexdigest()
                for name, it in given.items()
            }
            if record.id not in earlier:
                difference.new.append(record)
            elif changed := [
                name for name, digest in digests.items() if earlier[record.id].get(name) != digest
            ]:
                difference.changes[record.id] = {name: getattr(record, name) for name in changed}
            else:
                continue
            difference.digests.append((record.id, compact(digests)))
        return difference

    return await asyncio.to_thread(compare)


async def _remember(tx: Transaction, kind: str, difference: _Difference) -> None:
    await tx.run(statement("plans/set_digests", label=task_writer.LABELS[kind]), rows=difference.digests)


def _placed(tx: Transaction, records: Sequence[R]) -> list[R]:
    for record, position in zip(records, tx.positions([record.position for record in records]), strict=True):
        record.position, record.version = position, record.version or 1
    return list(records)


def _edited(records: Iterable[Subgraph], difference: _Difference) -> list[Subgraph]:
    pairs = ((record, record.patched(difference.changes[record.id])) for record in records)
    return [new.patched({"version": old.version + 1, "updated_at": None}) for old, new in pairs if new != old]

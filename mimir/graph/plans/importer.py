"""Brings a plan into a project, in one transaction.

Importing a file again is a three-way merge, from what that file gave last time. So it undoes neither progress nor
what was edited or deleted in Mimir.
"""

import asyncio
from collections.abc import Collection, Sequence
from typing import Any, TypeVar

from mimir.core.access.roles import AgentType
from mimir.core.base.errors import Code, Refused
from mimir.core.plans.extract_notes import extract_notes
from mimir.core.plans.identity import Identified, Stored, identify
from mimir.core.plans.imports import OWN_FORMAT, Imported, Origin
from mimir.core.plans.plan import FORMAT_VERSION, Conflict, ImportReport, Kind, Plan, Repair, RepairKind, Side
from mimir.core.plans.reimport import Reimport, deleted_here
from mimir.core.plans.repair import repair
from mimir.core.work.cycles import Links
from mimir.core.work.notes import NewNote, Note
from mimir.core.work.subgraphs import NewSubgraph, Subgraph
from mimir.core.work.tasks import SETTLED, UNDER_WAY, NewTask, Stage, Status, Task, TaskRecord
from mimir.core.work.workflow import Attempt, Outcome, moved, revised
from mimir.graph.access import projects
from mimir.graph.db.nodes.projects import MimirEvent
from mimir.graph.db.statements import statement
from mimir.graph.db.transaction import Transaction
from mimir.graph.history import attempts as history
from mimir.graph.plans import imports
from mimir.graph.plans.sections import SECTIONS
from mimir.graph.work import (
    cycle_check,
    files,
    leases,
    notes,
    revisions,
    spending,
    subgraphs,
    task_writer,
    tasks,
)
from mimir.graph.work.task_writer import Edit

R = TypeVar("R", Note, Subgraph, TaskRecord)


async def import_plan(
    tx: Transaction, plan: Plan, origin: Origin | None, prefer: Side | None, *, strict: bool
) -> ImportReport:
    if plan.format_version > FORMAT_VERSION:
        raise Refused(
            f"That plan is in format {plan.format_version}: upgrade Mimir to read it.", field="formatVersion"
        )
    rows, known = await tx.run("plans/links"), await imports.listed(tx)
    stored = {row["id"]: Stored(row["title"], Status(row["status"]), bool(row["isWorked"])) for row in rows}
    existing: dict[Kind, Collection[str]] = {Kind.TASK: stored}
    for kind in (Kind.NOTE, Kind.SUBGRAPH):
        existing[kind] = set(await tx.values(statement("plans/ids", label=task_writer.LABELS[kind])))
    if origin:
        found = await asyncio.to_thread(identify, plan, origin, known, stored, existing[Kind.NOTE])
    else:
        found = Identified(
            plan, next((it for it in known if it.format == OWN_FORMAT), Imported()), [], {}, []
        )

    run = _Import(tx, found.file, existing, prefer, found.repairs)
    await run.merge(
        found.plan, cycle_check.links_of(rows), {id for id, it in stored.items() if it.is_worked}, strict
    )
    if origin and origin.is_whole:
        await run.cancel(found.gone, origin)
    await imports.save(tx, [found.file, *(it for it in known if it is not found.file)])
    await _restore_history(tx, found.plan, run.report)

    given = {here: id for id, here in found.ids.items()}
    still_open = (it.id for it in found.plan.tasks if it.status is not Status.DONE)
    done = [
        id for id in still_open if id in stored and run.statuses.get(id, stored[id].status) is Status.DONE
    ]
    return run.report.patched({"finished": [given.get(id, id) for id in done]})


class _Import:
    def __init__(
        self,
        tx: Transaction,
        file: Imported,
        existing: dict[Kind, Collection[str]],
        prefer: Side | None,
        repairs: list[Repair],
    ) -> None:
        self.report = ImportReport(
            dry_run=tx.dry_run, created=[], updated=[], unchanged=0, notes=0, repairs=repairs
        )
        self.statuses: dict[str, Status] = {}  # of the tasks that it has changed
        self._tx, self._file, self._existing, self._prefer = tx, file, existing, prefer

    async def merge(self, plan: Plan, links: dict[str, Links], worked: set[str], strict: bool) -> None:
        tx, report = self._tx, self.report
        report.deleted = sorted(deleted := self._deleted(Kind.TASK, plan.tasks))
        plan, repairs = await asyncio.to_thread(repair, _without(plan, deleted), links, strict=strict)
        report.repairs += repairs
        planned_tasks, planned_notes = extract_notes(plan)

        if plan.project and tx.was_empty:
            await projects.save(tx, tx.settings.patched(plan.project.given()), tx.settings.version)
        await files.add(tx, plan.files, keep=True)
        saved_notes = await self._notes(planned_notes, planned_tasks)
        saved_subgraphs = await self._subgraphs(plan.subgraphs, planned_tasks)
        report.repairs += await _drop_unknown_sources(tx, planned_tasks)
        edits = await self._tasks(planned_tasks, links, worked)
        for rule in (
            it for it in saved_notes if it.created_at is None
        ):  # an export's may name a deleted task
            for id in set(rule.tasks) - await task_writer.existing(tx, "task", rule.tasks):
                message = f"The rule {rule.id} names the task {id}, which does not exist."
                report.repairs.append(Repair(kind=RepairKind.DANGLING_LINK, message=message))
        for subgraph in saved_subgraphs:
            for member in await subgraphs.set_members(tx, subgraph):
                report.repairs.append(_dangling(None, f"subgraph {subgraph.id}", member.kind, member.id))

        report.created = [edit.after.id for edit in edits if edit.before is None]
        report.updated = [edit.after.id for edit in edits if edit.before]
        report.unchanged, report.notes = len(planned_tasks) - len(edits), len(saved_notes)
        if edits or saved_notes or saved_subgraphs:
            tx.emit("plan_imported")

    async def cancel(self, gone: Sequence[str], origin: Origin) -> None:
        """The base says so too. A task that comes back to the file is then open again, and one retried here stays."""
        reason = f"It is no longer in {origin.path or 'the plan'}."
        bases = {
            it["id"]: it for key in gone if (it := self._file.records[key]).get("status") != Status.CANCELLED
        }
        for task in await tasks.find(self._tx, list(bases), AgentType.PM):
            if task.status not in SETTLED:
                bases[task.id]["status"] = Status.CANCELLED
                self.report.cancelled.append(task.id)
                if (
                    now := await tasks.get_unscoped(self._tx, task.id)
                ).status not in SETTLED:  # as with its parent
                    await tasks.revise(self._tx, "task_cancelled", now, moved(now, Status.CANCELLED), reason)

    def _deleted(self, kind: Kind, planned: Sequence[R]) -> set[str]:
        found = (
            [] if self._prefer is Side.FILE else deleted_here(self._file, kind, planned, self._existing[kind])
        )
        return {it.id for it in found}

    async def _start(self, kind: Kind, editable: Any, planned: Sequence[R]) -> Reimport[R]:
        return await asyncio.to_thread(
            lambda: Reimport(self._file, kind, editable, planned, self._existing[kind])
        )

    def _kept(self, kind: Kind, planned: Sequence[R], linking: Sequence[TaskRecord]) -> list[R]:
        """The notes or subgraphs that have not been deleted here. The plan's tasks lose their links to the others."""
        deleted, field = self._deleted(kind, planned), f"{kind}s"
        for task in (it for it in linking if deleted.intersection(getattr(it, field))):
            setattr(task, field, [id for id in getattr(task, field) if id not in deleted])
        return [it for it in planned if it.id not in deleted]

    async def _notes(self, planned: Sequence[Note], linking: Sequence[TaskRecord]) -> list[Note]:
        tx, merging = self._tx, await self._start(Kind.NOTE, NewNote, self._kept(Kind.NOTE, planned, linking))
        before = {it.id: it for it in await notes.find(tx, list(merging.changed))}
        changes = {id: found for id, it in before.items() if (found := merging.changes(it, self._prefer))}
        saved = _placed(tx, merging.new) + [before[id].revised(it, tx.now) for id, it in changes.items()]
        await notes.save(tx, saved)
        for note in saved:
            await notes.revise_bound(tx, before.get(note.id), note)
        self.report.conflicts += merging.conflicts
        return saved

    async def _subgraphs(self, planned: Sequence[Subgraph], linking: Sequence[TaskRecord]) -> list[Subgraph]:
        if len({subgraph.id for subgraph in planned}) < len(planned):
            raise Refused("Two subgraphs in the plan have the same id: rename one.", field="subgraphs")
        merging = await self._start(Kind.SUBGRAPH, NewSubgraph, self._kept(Kind.SUBGRAPH, planned, linking))
        saved = _placed(self._tx, merging.new)
        for old in await subgraphs.find(self._tx, list(merging.changed)):
            if changes := merging.changes(old, self._prefer):
                saved.append(old.patched(changes | {"version": old.version + 1, "updated_at": None}))
        await subgraphs.save(self._tx, saved)
        self.report.conflicts += merging.conflicts
        return saved

    async def _tasks(
        self, planned: Sequence[TaskRecord], links: dict[str, Links], worked: set[str]
    ) -> list[Edit]:
        tx, merging = self._tx, await self._start(Kind.TASK, NewTask, planned)
        if self._file.format == OWN_FORMAT:
            await _refuse_clashes(tx, [merging.changed[id] for id in merging.unknown])
        edits = [Edit(None, _without_lease(task)) for task in _placed(tx, merging.new)]
        unmerged = await tasks.unmerged(tx, list(merging.changed))
        for before in await tasks.find(tx, list(merging.changed), AgentType.PM):
            changes = merging.changes(before, self._prefer, worked)
            if "status" in changes and not _may_move(before, changes["status"], before.id in unmerged):
                sides = {"file": changes.pop("status"), "graph": before.status}
                merging.conflicts.append(Conflict(kind=Kind.TASK, id=before.id, field="status", **sides))
            if (after := revised(before, before.model_copy(update=changes))) != before:
                edits.append(Edit(before, after.model_copy(update={"version": before.version + 1})))
                task_writer.announce(tx, "task_updated", edits[-1])
                self.statuses[after.id] = after.status
        if links:  # links that the file left alone may have been changed here since
            cycle_check.refuse_cycles(links | {it.id: Links(it.parent, it.dependencies) for _, it in edits})
        await task_writer.save(tx, edits, checked=True)
        await tasks.withdraw_passes(tx, await revisions.of_tasks(tx, edits))
        self.report.conflicts += merging.conflicts
        return edits


def _without(plan: Plan, deleted: set[str]) -> Plan:
    def unlinked(task: TaskRecord) -> TaskRecord:
        update: dict[str, Any] = {"parent": None} if task.parent in deleted else {}
        if deleted.intersection(task.dependencies):
            update["dependencies"] = [id for id in task.dependencies if id not in deleted]
        return task.model_copy(update=update)

    return (
        plan.model_copy(update={"tasks": [unlinked(it) for it in plan.tasks if it.id not in deleted]})
        if deleted
        else plan
    )


def _may_move(task: Task, status: Status, is_unmerged: bool) -> bool:
    """No file takes a task from its agent, or has one done whose change is not merged."""
    return task.status not in UNDER_WAY and not (status is Status.DONE and is_unmerged)


async def _restore_history(tx: Transaction, plan: Plan, report: ImportReport) -> None:
    await _restore_attempts(tx, plan.attempts, set(report.created))
    for section in SECTIONS:
        await section.restore(tx, plan)
    await spending.link_transcripts(tx, plan.attempts)
    if plan.events and tx.was_empty:
        tx.replace_events(
            [MimirEvent.stored(**event.model_dump(exclude={"id"}, by_alias=False)) for event in plan.events]
        )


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


def _placed(tx: Transaction, records: Sequence[R]) -> list[R]:
    for record, position in zip(records, tx.positions([record.position for record in records]), strict=True):
        record.position, record.version = position, record.version or 1
    return list(records)

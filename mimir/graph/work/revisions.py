"""Records each change to the text that binds a task, on the tasks that were started under the old one."""

import asyncio
import json
from collections.abc import Iterable, Mapping, Sequence

from mimir.core.base.record import compact, distinct
from mimir.core.work.notes import Note, NoteKind
from mimir.core.work.revisions import Amendment, Difference, Outdated, OutdatedTask, net
from mimir.core.work.tasks import UNDER_WAY, Stage, Status
from mimir.graph.db.transaction import Graph, Transaction
from mimir.graph.work.task_writer import Edit

_TEXTS = {
    "title": "title",
    "description": "description",
    "requirements": "requirements",
    "verification_criteria": "criteria",
}
_LONGEST_CHAIN = 10_000

Changes = Mapping[str, Sequence[Difference]]  # by task


async def of_tasks(tx: Transaction, edits: Iterable[Edit]) -> list[str]:
    """A subtask is briefed with its parents' text, so it is revised with them. Gives the tasks whose pass is void."""
    changes: dict[str, list[Difference]] = {}
    for edit in (it for it in edits if it.before and it.changes(*_TEXTS)):
        id = edit.after.id
        own, inherited = await asyncio.to_thread(_differences, edit)
        if edit.after.status is not Status.DONE or not edit.changes(
            "status"
        ):  # else the PM calls it done as it is
            changes.setdefault(id, []).extend(own)
        for below in await tx.values("work/tasks/descendants", ids=[id]):
            changes.setdefault(below, []).extend(inherited)
    return await _amend(tx, changes)


async def of_rule(tx: Transaction, before: Note | None, after: Note | None) -> list[str]:
    """Either may be a note of another kind, which binds nothing. Gives the tasks whose pass is void."""
    old, new = [await _statements(tx, it) for it in (before, after)]
    note = before or after
    assert note
    pairs = {id: (old.get(id, ""), new.get(id, "")) for id in old | new}
    differences = {
        it: [Difference.of(f"rule {note.id}", *it)] for it in set(pairs.values()) if it[0] != it[1]
    }
    return await _amend(tx, {id: differences[pair] for id, pair in pairs.items() if pair in differences})


async def bound(graph: Graph, rule: Note, *, started: bool = False) -> list[str]:
    """The tasks that a rule binds, or only those that have been `started`. Another kind of note binds none."""
    if rule.kind is not NoteKind.RULE:
        return []
    scope = {"tasks": rule.tasks, "everywhere": not (rule.tasks or rule.paths), "byPath": bool(rule.paths)}
    rows = await graph.run("work/revisions/bound", id=rule.id, started=started, **scope)
    covered = (row["id"] for row in rows if row["below"] or rule.covers(row["paths"]))
    return distinct(await asyncio.to_thread(list, covered))


async def outdated(graph: Graph) -> Outdated:
    finished = []
    for row in await graph.run("work/revisions/outdated"):
        if changed := net(Amendment.model_validate(json.loads(it)) for it in row["amendments"]):
            finished.append(
                OutdatedTask(id=row["id"], title=row["title"], subjects=[it.subject for it in changed])
            )
    return Outdated(finished=finished, built_on=await built_on(graph, [it.id for it in finished]))


async def built_on(graph: Graph, ids: Sequence[str]) -> list[str]:
    return await graph.values("work/revisions/built_on", ids=list(ids), most=_LONGEST_CHAIN) if ids else []


def _differences(edit: Edit) -> tuple[list[Difference], list[Difference]]:
    """As the task itself is told of them, and as its subtasks are."""
    before, after = edit
    assert before
    own = [
        Difference.of(
            subject,
            getattr(before, name),
            getattr(after, name),
            hidden=name == "verification_criteria" and not (before.share_criteria and after.share_criteria),
        )
        for name, subject in _TEXTS.items()
        if edit.changes(name)
    ]
    return own, [it.patched({"subject": f"{it.subject} of task {after.id}"}) for it in own]


async def _statements(tx: Transaction, rule: Note | None) -> dict[str, str]:
    """What a rule says, for each started task that it binds."""
    return dict.fromkeys(await bound(tx, rule, started=True), rule.statement) if rule else {}


async def _amend(tx: Transaction, changes: Changes) -> list[str]:
    if not changes:
        return []
    places: dict[str, int] = {}  # most tasks get the same amendment, which is sent once
    rows = [
        {
            "id": id,
            "amendment": places.setdefault(compact(Amendment(differences=list(it)).dump()), len(places)),
        }
        for id, it in changes.items()
    ]
    amended = await tx.run("work/revisions/amend", rows=rows, amendments=list(places))
    tx.revised |= {row["id"]: row["status"] for row in amended}
    started = [row for row in amended if row["status"] in (*UNDER_WAY, Status.NEEDS_PM)]
    for row in started:
        tx.emit("task_revised", row["id"])
    return [row["id"] for row in started if row["stage"] in (Stage.APPROVAL, Stage.MERGE)]

"""Builds a planning agent's prompt, and works out how its reply would change the plan."""

import posixpath
import re
from collections.abc import Sequence
from difflib import get_close_matches
from functools import partial
from pathlib import PurePosixPath
from shlex import quote
from typing import NamedTuple

from mimir.core.base.errors import Refused
from mimir.core.base.record import compact, distinct
from mimir.core.briefings.cutting import cuttable
from mimir.core.plans.extract_notes import extract_notes
from mimir.core.plans.formats import NATIVE, parse_plan
from mimir.core.plans.formats.draft import Data
from mimir.core.plans.plan import Kind, Plan, PlanTask
from mimir.core.plans.snapshots import Key, Snapshot, document, faults, snapshot
from mimir.core.text.formatting import cut, fence, one_line
from mimir.core.text.packing import Item, Rendering, Section, pack
from mimir.core.text.tokens import DEFAULT_TOKENIZER
from mimir.core.work.notes import Note, NoteKind
from mimir.core.work.tasks import SETTLED, UNDER_WAY, Status, TaskRecord

_PLANNED = ["title", "description", "requirements", "verificationCriteria", "priority", "parent"]
_PLANNED += ["dependencies", "files", "workerRole"]
_SHOWN_FAULTS = 30
_FENCE_TOKENS = 10
_SECTIONS = [
    Section("instructions"),
    Section("spec", "## The spec"),
    Section("rules", "## The project's rules", separator="\n"),
    Section("notes", "## Research and decisions"),
    Section("code", "## The code"),
    Section("plan", "## The current plan"),
    Section("reply", "## Your last reply"),
    Section("faults", "## Why it was refused"),
]
_INSTRUCTIONS = """\
# Plan the work for a spec

Break the spec into tasks. Each goes to a coding agent that sees the task and the code but not the spec, and
its change is then checked against the task's criteria. Make each task one change that can be reviewed alone.

Change no file. Reply with one JSON object in this form, and nothing else:

{"tasks": [{"id": "a short new name", "title": "...", "requirements": "all that its worker must know",
  "verificationCriteria": "how a reviewer can tell that it is done", "files": ["each path that it changes"],
  "dependencies": ["ids of the tasks that must be done first"]}],
 "rules": [{"text": "what every worker must follow", "tasks": ["ids"], "paths": ["wildcards"]}],
 "notes": [{"id": "a short new name", "kind": "research, planning or decision", "title": "...", "text": "..."}]}

- A task may also have a "description", a "priority" (critical, high, medium or low) and a "parent" (an id).
  A parent waits for its subtasks: give no dependency between the two.
- Paths start at the root of the repository. Name the files exactly, since a worker is shown code from those.
  Tasks that share no file and no dependency run side by side.
- Workers never see research or notes. Put what they must follow into "rules". A rule with no tasks and no paths
  binds every task. Keep your reasons in "notes", and list the ids of those behind a task in its own "notes".
- To change a task of the current plan, give its id, its title and the fields to change. To drop one, add
  "status": "cancelled". A task that you leave out stays as it is.
- A task that is done, cancelled or under way cannot be changed: add a new one."""


class Spec(NamedTuple):
    """What is to be built, and the note that will hold it."""

    id: str
    title: str
    text: str


class Proposal(NamedTuple):
    """The plan as a reply would leave it. It cannot be stored unless `faults` is empty."""

    records: Snapshot
    kept: list[str]  # finished or under way, so left as they are although the reply changes them
    faults: list[str]


def prompt(spec: Spec, plan: Plan, outline: str, budget: int, reply: str, errors: list[str]) -> str:
    """The whole spec and the rules, then as much of a refused reply, the outline, the notes and the plan as fits."""
    items = [
        Item("instructions", "the instructions", [Rendering(_INSTRUCTIONS)], required=True),
        Item("spec", "the spec", [Rendering(fence(spec.text))], required=True),
    ]
    if errors:
        listed = "\n".join(f"- {one_line(error, 400)}" for error in errors[:_SHOWN_FAULTS])
        items += [
            Item("faults", "the errors", [Rendering(f"{listed}\n\nSend the whole reply again.")], True),
            Item("reply", "your last reply", [partial(_fenced, reply)], share=budget // 3),
        ]
    notes = [note for note in extract_notes(plan)[1] if note.id != spec.id]
    for rule in (note for note in notes if note.kind is NoteKind.RULE):
        said = {"id": rule.id, "text": rule.statement} | rule.dump(
            include={"tasks", "paths"}, exclude_defaults=True
        )
        items.append(Item("rules", f"rule {rule.id}", [Rendering(compact(said))], required=True))
    if outline:
        items.append(Item("code", "the code", [partial(_fenced, outline)], share=budget // 4))
    notes = [note for note in notes if note.kind is not NoteKind.RULE]
    research = [_note_item(note, share=max(budget // 3 // len(notes), 1)) for note in notes]
    return pack([*items, *research, *_task_items(spec, plan)], _SECTIONS, budget).text


def _note_item(note: Note, share: int) -> Item:
    heading = f"### {note.kind} {note.id}: {one_line(note.title)}"
    whole = cuttable(heading, note.text, DEFAULT_TOKENIZER, fenced=True)
    return Item("notes", note.id, [*whole, Rendering(heading, "title")], share=share)


def _fenced(text: str, tokens: int) -> Rendering:
    return Rendering(fence(cut(text, tokens - _FENCE_TOKENS)))


def _task_items(spec: Spec, plan: Plan) -> list[Item]:
    """The existing tasks as items for the prompt, this spec's first. A finished task shows only its title."""
    records = snapshot(plan)
    own, others = list[Item](), list[Item]()
    for place, task in enumerate(plan.tasks):
        record = records[Key(Kind.TASK, task.id)]
        brief = {"id": task.id, "title": task.title, "status": task.status}
        whole = brief | {name: record[name] for name in _PLANNED if name in record}
        details = [] if task.status in SETTLED else [Rendering(compact(whole))]
        ladder = [*details, Rendering(compact(brief), "title")]
        item = Item("plan", task.id, ladder, ask=f"mimir task show {quote(task.id)}", position=place)
        (own if spec.id in record.get("notes", []) else others).append(item)
    return own + others


def propose(spec: Spec, plan: Plan, reply: str) -> Proposal:
    records = snapshot(plan)
    try:
        tasks, notes = extract_notes(_plan_in(reply))
    except Refused as refusal:
        return Proposal(records, [], [str(refusal)])
    current = {task.id: task for task in plan.tasks}
    ids = _known_ids(spec, records, tasks)
    parents = {task.parent for task in tasks}
    kept, found, seen = [], [], set()
    for task in tasks:
        key = Key(Kind.TASK, ids.get(task.id, task.id))
        before = records.get(key, {})
        after = _revised(before, task, ids)
        if key in seen:
            found.append(f"two tasks have the id {key.id}")
        elif key.id not in current or current[key.id].status not in SETTLED | UNDER_WAY:
            records[key] = after | {"notes": sorted({*before.get("notes", []), *task.notes, spec.id})}
            found += [
                f"task {task.id} {lack}" for lack in _lacks(after, not before and task.id not in parents)
            ]
        elif spec.id not in before.get("notes", []) and after["title"] != before["title"]:
            found.append(f"the id {key.id} belongs to {before['title']!r}, which cannot change: use a new id")
        elif after != before:
            kept.append(key.id)
        seen.add(key)
    for written in notes:
        key = Key(Kind.NOTE, written.id)
        records[key] = _noted(records.get(key, {}), written, ids)
        found += [
            f"the rule {written.id} names the task {id}, which does not exist"
            for id in written.tasks
            if Key(Kind.TASK, ids.get(id, id)) not in records
        ]
    note = Key(Kind.NOTE, spec.id)
    records[note] = records.get(note, {"title": spec.title}) | {"text": spec.text}
    if not tasks and not plan.tasks:
        found.append("it holds no tasks")
    return Proposal(snapshot(Plan.parse(document(records))), kept, distinct(found + faults(records)))


def missing_paths(before: Snapshot, after: Snapshot, existing: Sequence[str]) -> dict[str, list[str]]:
    """Each newly planned path that is not there, with the nearest that are. It may be a new file, or a slip."""
    there = {*existing, *(str(folder) for path in existing for folder in PurePosixPath(path).parents)}
    planned = (
        path for key, record in after.items() for path in record.get("files", [])
        if path not in there and path not in before.get(key, {}).get("files", [])
    )  # fmt: skip
    by_name: dict[str, list[str]] = {}
    for path in existing:
        by_name.setdefault(posixpath.basename(path), []).append(path)

    def nearest(path: str) -> list[str]:
        names = get_close_matches(posixpath.basename(path), by_name, 5, 0.7)
        return get_close_matches(path, [it for name in names for it in by_name[name]], 3, 0)

    return {path: nearest(path) for path in distinct(list(planned))}


def _noted(before: Data, note: Note, ids: dict[str, str]) -> Data:
    """The agent may write a note, but not share one: the spec may be private."""
    given = note.dump(include={"kind", "title", "text", "tasks", "paths"}, exclude_defaults=True)
    return before | given | ({"tasks": [ids.get(id, id) for id in note.tasks]} if note.tasks else {})


def _plan_in(reply: str) -> Plan:
    """An agent may put the plan in a fence, or among other text."""
    blocks = [
        found[2] for found in re.finditer(r"^(`{3,})[\w ]*\n(.*?)^\1 *$", reply, re.MULTILINE | re.DOTALL)
    ]
    braced = re.findall(r'\{\s*"(?:tasks|rules|notes)"(?:.*\}|.*)', reply, re.DOTALL)
    planlike = [block for block in reversed(blocks) if re.search(r'(?m)^tasks:|"tasks"\s*:', block)]
    refusals = []
    for text in (*planlike, *braced, reply):
        try:
            return parse_plan(text, format=NATIVE).plan
        except Refused as refusal:
            refusals.append(refusal)
    raise refusals[0]


def _known_ids(spec: Spec, records: Snapshot, tasks: list[TaskRecord]) -> dict[str, str]:
    """Maps new ids in the reply to existing ones, where a task planned from this spec has the same title."""
    named = {task.id for task in tasks}
    by_title = {
        record["title"].casefold(): key.id
        for key, record in records.items()
        if spec.id in record.get("notes", []) and key.id not in named and record.get("status") != "cancelled"
    }
    new = (task for task in tasks if Key(Kind.TASK, task.id) not in records)
    return {task.id: id for task in new if (id := by_title.pop(task.title.casefold(), None))}


def _revised(before: Data, task: TaskRecord, ids: dict[str, str]) -> Data:
    given = {name: value for name, value in task.dump(exclude_unset=True).items() if name in _PLANNED}
    if task.parent:
        given["parent"] = ids.get(task.parent, task.parent)
    if task.dependencies:
        given["dependencies"] = [ids.get(other, other) for other in task.dependencies]
    if task.status is Status.CANCELLED:
        given["status"] = task.status.value
    defaults = PlanTask(id=task.id, title="-").dump(exclude={"title"})
    return {name: value for name, value in (before | given).items() if value != defaults.get(name)}


def _lacks(task: Data, needs_detail: bool) -> list[str]:
    missing = [name for name in ("requirements", "verificationCriteria") if not task.get(name, "").strip()]
    outside = [path for path in task.get("files", []) if re.match(r"/|~|\.\.(/|$)|\w:/", path)]
    return [f"has no {name}" for name in missing if needs_detail] + [
        f"names {path}, which is not a path from the repository's root" for path in outside
    ]

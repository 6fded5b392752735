"""What syncs have removed from a project or replaced in it, kept whole under the home so that it can come back."""

import time
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from mimir.client.clients import Client
from mimir.client.plans.apply_snapshot import apply, exported
from mimir.core.access.keys import digest
from mimir.core.base.errors import Code, Refused
from mimir.core.base.record import Record
from mimir.core.compositions.composition import OwnerKind
from mimir.core.plans.plan import Kind, Plan
from mimir.core.plans.snapshots import Change, Key, Snapshot, changes, snapshot, without_dangling
from mimir.core.text.redaction import MASK, redact_data
from mimir.core.work.tasks import NewTask
from mimir.local.files import write_private

_MOVES_ON = {"status", "priority"}  # a change of these alone loses nothing that a person wrote


class _Removal(Record):
    """One sync's. `history` has what hung on the deleted tasks and is not in a plan file."""

    changes: list[Change]
    history: Plan
    conversations: dict[str, str]  # the task that each was about


class Trash:
    def __init__(self, client: Client, home: Path) -> None:
        self._client = client
        self._home = home

    @cached_property
    def folder(self) -> Path:
        return self._home / "sync" / "removed" / digest(self._client.project().id)[:32]

    def apply(self, plan: Plan, before: Snapshot, after: Snapshot) -> Path | None:
        """Change the project as `apply` does. What that removes is kept first, in the file that this returns.

        `before` and `after` have credentials masked. What comes back from the trash is whole again.
        """
        kept = self._keep(plan, changes(before, after)) if plan.project else None
        arriving = [it for it in changes(before, after) if it.after is not None]
        new = {it.id for it in arriving if it.before is None and it.kind is Kind.TASK}
        masked = [it for it in arriving if MASK in str(it.after)]
        removals = list(self._removals()) if plan.project and (new or masked) else []
        after = dict(after)
        for change in masked:
            key = Key(change.kind, change.id)
            after[key] = after[key] | _unmasked(change, removals)
        self._apply(plan, before, after, removals)
        return kept

    def restore(self) -> list[Change]:
        """Bring back what the latest sync removed. A field that has been changed since stays as it is."""
        plan = exported(self._client)
        if not (files := sorted(self.folder.glob("*[0-9].json"))):
            raise Refused(
                "No sync from this machine has removed anything that is still to restore.", Code.NOT_FOUND
            )
        removal, now = _Removal.model_validate_json(files[-1].read_bytes()), snapshot(plan)
        wanted = dict(now)
        for change in removal.changes:
            key, old = Key(change.kind, change.id), change.before or {}
            if change.after is None:
                wanted.setdefault(key, old)
            elif key in now:
                undone = {
                    name: it
                    for name, it in old.items()
                    if redact_data(now[key].get(name)) == change.after[name]
                }
                wanted[key] = {name: it for name, it in (now[key] | undone).items() if it is not None}
        wanted = without_dangling(wanted)
        self._apply(plan, now, wanted, [removal])
        files[-1].rename(files[-1].with_suffix(".restored.json"))
        return changes(now, wanted)

    def keep_file(self, name: str, text: str) -> Path:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_private(path := self.folder / f"{time.time_ns()}-{name}", text)
        return path

    def _keep(self, plan: Plan, made: list[Change]) -> Path | None:
        whole, lost = snapshot(plan), []
        for change in made:
            if change.before is not None:
                record = whole[Key(change.kind, change.id)]
                lost.append(change.patched({"before": {name: record.get(name) for name in change.before}}))
        if not any(
            it is not None and name not in _MOVES_ON for c in lost for name, it in (c.before or {}).items()
        ):
            return None
        gone = {it.id for it in lost if it.after is None and it.kind is Kind.TASK}
        worked = [id for id in self._client.attempted_tasks() if id in gone] if gone else []
        history = Plan(
            tasks=[task.patched({"research": None}) for task in plan.tasks if task.id in gone],
            compositions=[
                it for it in plan.compositions if it.owner.kind is OwnerKind.TASK and it.owner.id in gone
            ],
            attempts=[it for id in worked for it in self._client.each(self._client.task_attempts, id)],
        )
        conversations = self._client.each(self._client.conversations) if gone else ()
        about = {it.id: it.task_id for it in conversations if it.task_id and it.task_id in gone}
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        path = self.folder / f"{time.time_ns()}.json"
        write_private(
            path, _Removal(changes=lost, history=history, conversations=about).model_dump_json(indent=1)
        )
        return path

    def _apply(self, plan: Plan, before: Snapshot, after: Snapshot, removals: list[_Removal]) -> None:
        """A task that has the id and the title of one that was removed is that task, and gets its history back."""
        returning: dict[str, _Removal] = {}
        for removal in removals:
            for task in removal.history.tasks:
                key = Key(Kind.TASK, task.id)
                if key not in before and after.get(key, {}).get("title") in (
                    task.title,
                    redact_data(task.title),
                ):
                    returning.setdefault(task.id, removal)

        def with_history(document: dict[str, Any]) -> dict[str, Any]:
            document |= {"compositions": [], "attempts": []}
            tasks = {task["id"]: task for task in document["tasks"]}
            for removal in removals:
                history = removal.history
                ids = {it.id for it in history.tasks if returning.get(it.id) is removal}
                for earlier in (it for it in history.tasks if it.id in ids):
                    tasks[earlier.id] |= earlier.dump(
                        exclude={*NewTask.model_fields, "stage", "question", "position"}
                    )
                document["compositions"] += [it.dump() for it in history.compositions if it.owner.id in ids]
                document["attempts"] += [it.dump() for it in history.attempts if it.task_id in ids]
            return document

        apply(self._client, plan, before, after, with_history)
        about = {
            conversation: id
            for removal in removals[::-1]
            for conversation, id in removal.conversations.items()
            if returning.get(id) is removal
        }
        for conversation in self._client.each(self._client.conversations) if about else ():
            if conversation.id in about and not conversation.task_id:
                self._client.conversation_save(conversation.id, task_id=about[conversation.id])

    def _removals(self) -> Iterator[_Removal]:
        """The latest first."""
        for file in sorted(self.folder.glob("*.json"), reverse=True):
            yield _Removal.model_validate_json(file.read_bytes())


def _unmasked(change: Change, removals: list[_Removal]) -> dict[str, Any]:
    """The fields of a change that are, but for their masks, what a sync once removed."""
    earlier = (
        it
        for removal in removals[::-1]
        for it in removal.changes
        if (it.kind, it.id) == (change.kind, change.id)
    )
    return {
        name: value
        for it in earlier
        for name, value in (it.before or {}).items()
        if value is not None and redact_data(value) == (change.after or {}).get(name)
    }

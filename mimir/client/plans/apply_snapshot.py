"""Makes a project hold what a snapshot holds."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from mimir.client.clients import Client
from mimir.core.access.projects import ProjectPatch
from mimir.core.base.errors import Code, Refused
from mimir.core.plans.extract_notes import extract_notes
from mimir.core.plans.formats.draft import Data
from mimir.core.plans.plan import Kind, Plan, Side
from mimir.core.plans.snapshots import LINKS, SETTINGS, Key, Snapshot, changes, document
from mimir.core.work.batches import Operation
from mimir.core.work.tasks import Status

_BATCH = 200  # few enough for one request's time limit


def exported(client: Client) -> Plan:
    """The project's plan without its history. It is empty before the project's first write."""
    try:
        return client.plan_export(history=False)
    except Refused as refusal:
        if refusal.code is Code.NOT_FOUND:
            return Plan()
        raise


def apply(
    client: Client, plan: Plan, before: Snapshot, after: Snapshot, complete: Callable[[Data], Data] = dict
) -> None:
    """Change the project, last seen as `plan`, wherever `after` differs from `before`.

    Links are taken away first and added last, so that no state in between dangles or has a circle. Cancelling
    a task changes its subtasks too, so that comes last of all, from the deepest up. A record that someone has
    changed since is refused. The new records are imported as a plan, which `complete` may add to.
    """
    tasks, notes = extract_notes(plan)
    stored = ((Kind.TASK, tasks), (Kind.NOTE, notes), (Kind.SUBGRAPH, plan.subgraphs))
    versions = {Key(kind, record.id): record.version for kind, records in stored for record in records}
    between = {key: _halfway(before[key], after[key]) for key in before if key in after}

    first = [*_updates(before, between, versions), *_deletions(before, after, versions)]
    last = list(_updates(between, after, versions))
    if new := {key: record for key, record in after.items() if key not in before}:
        _send(client, first)
        client.plan_import(complete(document(new)), prefer=Side.FILE)
        _send(client, last)
    else:
        _send(client, first + last)
    for change in changes({SETTINGS: before[SETTINGS]}, {SETTINGS: after[SETTINGS]}):
        client.project_update(ProjectPatch.parse(change.after))


def _halfway(old: Data, new: Data) -> Data:
    """The new record with only the links that both have, and not yet cancelled."""
    record = new | {"status": old.get("status")} if _is_cancelled(new) else dict(new)
    for name in new.keys() & {*LINKS, "members"}:
        if name == "parent":
            record[name] = new[name] if new[name] == old.get(name) else None
        else:
            record[name] = [target for target in new[name] if target in old.get(name, [])] or None
    return record


def _updates(before: Snapshot, after: Snapshot, versions: dict[Key, int]) -> Iterator[Operation]:
    patches = {Key(it.kind, it.id): it.after for it in changes(before, after) if it.before and it.after}
    cancelled = dict.fromkeys(_deepest_first(after, (key for key in patches if _is_cancelled(patches[key]))))
    for key in [*(key for key in patches if key not in cancelled and key != SETTINGS), *cancelled]:
        yield _operation(key, "Update", versions, patch=patches[key])
        versions[key] += 1


def _deletions(before: Snapshot, after: Snapshot, versions: Mapping[Key, int]) -> Iterator[Operation]:
    gone = _deepest_first(before, (key for key in before if key not in after))
    return (_operation(key, "Delete", versions) for key in gone)


def _deepest_first(records: Snapshot, keys: Iterable[Key]) -> list[Key]:
    def depth(key: Key) -> int:
        steps = 0
        while parent := records[key].get("parent"):
            key, steps = Key(Kind.TASK, parent), steps + 1
        return steps

    return sorted(keys, key=depth, reverse=True)


def _is_cancelled(record: Data) -> bool:
    return record.get("status") == Status.CANCELLED


def _operation(key: Key, verb: str, versions: Mapping[Key, int], **fields: Any) -> Operation:
    return Operation.parse({f"{key.kind}{verb}": {"id": key.id, "expectedVersion": versions[key], **fields}})


def _send(client: Client, operations: list[Operation]) -> None:
    for start in range(0, len(operations), _BATCH):
        client.batch_apply(operations[start : start + _BATCH])

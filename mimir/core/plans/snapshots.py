"""The part of a project that people write, as plain data that can be compared, merged and kept in git."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from mimir.core.access.projects import ProjectSettings
from mimir.core.base.errors import Refused
from mimir.core.base.record import Record
from mimir.core.plans.extract_notes import extract_notes
from mimir.core.plans.formats.draft import Data
from mimir.core.plans.plan import Kind, Plan
from mimir.core.text.redaction import redact_data
from mimir.core.work.cycles import Links, describe, find_cycle
from mimir.core.work.notes import NewNote
from mimir.core.work.subgraphs import NewSubgraph
from mimir.core.work.tasks import UNDER_WAY, NewTask


class Key(NamedTuple):
    kind: Kind
    id: str

    def __str__(self) -> str:
        return f"{self.kind} {self.id}"


# Each record's fields by their names in the plan format, without its id and without those at their default.
Snapshot = dict[Key, Data]

SETTINGS = Key(Kind.PROJECT, "settings")
LINKS = {"parent": Kind.TASK, "dependencies": Kind.TASK, "notes": Kind.NOTE, "subgraphs": Kind.SUBGRAPH}
_PROSE = {"title", "description", "requirements", "verificationCriteria", "text", "metadata"}


class Change(Record):
    """A record that is added, removed or edited. Of an edit, only the fields that differ are given."""

    kind: Kind
    id: str
    before: dict[str, Any] | None
    after: dict[str, Any] | None


def snapshot(plan: Plan) -> Snapshot:
    """The plan's records without leases, attempts, versions and times. A task under way counts as pending."""
    tasks, notes = extract_notes(plan)
    records: Snapshot = {SETTINGS: written(plan.project or ProjectSettings(), ProjectSettings)}
    for kind, model, members in (
        (Kind.TASK, NewTask, tasks),
        (Kind.NOTE, NewNote, notes),
        (Kind.SUBGRAPH, NewSubgraph, plan.subgraphs),
    ):
        for member in members:
            if (key := Key(kind, member.id)) in records:
                raise Refused(f"Two {kind}s have the id {member.id}: rename one.")
            records[key] = written(member, model)
    return records


def written(record: Record, model: type[Record]) -> Data:
    data = record.dump(include=model.model_fields.keys() - {"id"}, exclude_defaults=True)
    if data.get("status") in UNDER_WAY:
        del data["status"]
    for name in data.keys() & {"notes", "subgraphs"}:  # these have no order of their own
        data[name].sort()
    return data


def document(records: Snapshot) -> Data:
    """The records in the plan format, sorted by id, with 2 before 10."""
    data: Data = {"project": records[SETTINGS]} if records.get(SETTINGS) else {}
    data["tasks"] = []
    for key in sorted(records.keys() - {SETTINGS}, key=_rank):
        data.setdefault(f"{key.kind}s", []).append({"id": key.id} | _in_order(records[key]))
    return data


def _rank(key: Key) -> tuple[object, ...]:
    parts = re.split(r"([0-9]+)", key.id)
    return key.kind, [int(part) if index % 2 else part for index, part in enumerate(parts)], key.id


_FIELDS = ["kind", *(field.alias for field in NewTask.model_fields.values())]


def _in_order(record: Data) -> Data:
    """The record with its fields in a fixed order, so that git shows no change where there is none."""
    known = {name: record[name] for name in _FIELDS if name in record and name != "metadata"}
    return known | dict(sorted(record.items(), key=lambda item: (item[0] == "metadata", item[0])))


def redacted(records: Snapshot) -> Snapshot:
    return {
        key: {name: redact_data(value) if name in _PROSE else value for name, value in record.items()}
        for key, record in records.items()
    }


def changes(before: Snapshot, after: Snapshot) -> list[Change]:
    found = []
    for key in sorted((key for key in before | after if before.get(key) != after.get(key)), key=_rank):
        old, new = before.get(key), after.get(key)
        if old is not None and new is not None:
            names = [name for name in new | old if old.get(name) != new.get(name)]
            old, new = ({name: record.get(name) for name in names} for record in (old, new))
        found.append(Change(kind=key.kind, id=key.id, before=old, after=new))
    return found


def faults(records: Snapshot) -> list[str]:
    """Why these records could not be stored as they are: links to nothing, and a circle of waits."""
    found = [
        f"{key} names {target}, which does not exist"
        for key, record in records.items()
        for target in _targets(record)
        if target not in records
    ]
    tasks = ((key.id, record) for key, record in records.items() if key.kind is Kind.TASK)
    cycle = find_cycle({id: Links(task.get("parent"), task.get("dependencies", [])) for id, task in tasks})
    return [*found, f"these tasks wait in a circle: {describe(cycle)}"] if cycle else found


def without_dangling(records: Snapshot) -> Snapshot:
    """The records without their links to what is not among them."""

    def kept(name: str, value: Any) -> Any:
        if name == "parent":
            return value if Key(Kind.TASK, value) in records else None
        if name not in (*LINKS, "members"):
            return value
        return [it for it in value if all(target in records for target in _targets({name: [it]}))] or None

    return {
        key: {name: it for name, value in record.items() if (it := kept(name, value)) is not None}
        for key, record in records.items()
    }


def _targets(record: Data) -> Iterator[Key]:
    for name in LINKS.keys() & record.keys():
        yield from (Key(LINKS[name], id) for id in ([record[name]] if name == "parent" else record[name]))
    for member in record.get("members", []):
        if (kind := member.get("kind", Kind.TASK)) != "file":
            yield Key(Kind(kind), member["id"])

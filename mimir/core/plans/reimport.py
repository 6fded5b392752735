"""Merges what a file says now with what the graph holds, from what that file said when it was last imported."""

from collections.abc import Collection, Iterable, Sequence
from typing import Any, Generic, TypeVar

from pydantic.alias_generators import to_camel, to_snake

from mimir.core.base.record import Record
from mimir.core.plans.imports import OWN_FORMAT, Data, Imported, base_of, fields_of
from mimir.core.plans.plan import Conflict, Kind, Side
from mimir.core.plans.snapshots import Key, written
from mimir.core.plans.three_way_merge import merge
from mimir.core.work.notes import Note
from mimir.core.work.subgraphs import Subgraph
from mimir.core.work.tasks import UNDER_WAY, TaskRecord

R = TypeVar("R", Note, Subgraph, TaskRecord)


class Reimport(Generic[R]):
    """The plan's records of one kind. The file's bases are brought up to date as they are gone through."""

    def __init__(
        self,
        file: Imported,
        kind: Kind,
        editable: type[Record],
        planned: Sequence[R],
        existing: Collection[str],
    ) -> None:
        self.new: list[R] = []
        self.changed: dict[str, R] = {}  # in the file, since its last import
        self.unknown: set[str] = set()  # of those, the ones that it has not given before
        self.conflicts: list[Conflict] = []
        self._file, self._kind, self._editable = file, kind, editable
        self._keys = {base["id"]: key for key, base in file.records.items() if key.startswith(f"{kind} ")}
        self._filed: dict[str, Data] = {}
        for record in planned:
            key = self._keys.setdefault(record.id, f"{kind} {record.id}")
            base, filed = file.records.get(key, {}), written(record, editable)
            if record.id not in existing:
                self.new.append(record)
                file.records[key] = {"id": record.id} | base_of(filed)
            elif len(base) <= 1 or self._next_base(record, base, filed) != base:
                self.changed[record.id], self._filed[record.id] = record, filed
                self.unknown |= {record.id} if len(base) <= 1 else set()

    def changes(self, stored: R, prefer: Side | None, worked: Collection[str] = ()) -> dict[str, Any]:
        """The fields to change in a stored record. In a conflict it keeps its own, and the base stays."""
        record, filed, key = self.changed[stored.id], self._filed[stored.id], Key(self._kind, stored.id)
        here, left_out = written(stored, self._editable), self._left_out(record)
        if isinstance(stored, TaskRecord) and stored.status in UNDER_WAY:
            here["status"] = stored.status
        base = self._file.records.get(self._keys[stored.id], {})
        if (
            stored.id in self.unknown
        ):  # a plan of Mimir's own then simply edits it, unless it is an old export
            edits = self._file.format == OWN_FORMAT and not 0 < record.version < stored.version
            base = {"id": stored.id} | base_of(here if edits else {})
        old = fields_of(base, filed, here)
        theirs = {name: it for name, it in old.items() if name in left_out} | filed
        merged = merge({key: old}, {key: theirs}, {key: here}, worked, prefer)
        self.conflicts += merged.conflicts

        unsettled = {name for it in merged.conflicts for name in (it.field, f"#{it.field}")}
        following = {
            name: it for name, it in self._next_base(record, base, filed).items() if name not in unsettled
        }
        self._file.records[self._keys[stored.id]] = following | {
            name: base[name] for name in base.keys() & unsettled
        }
        result = merged.graph[key]
        differing = {name for name in result | here if result.get(name) != here.get(name)}
        parsed = self._editable.parse(
            {"title": stored.title} | {name: result[name] for name in differing & result.keys()}
        )
        return {name: getattr(parsed, name) for name in map(to_snake, differing)}

    def _left_out(self, record: R) -> set[str]:
        """In Mimir's own format, a key that the file leaves out stays. In another, it has been taken away."""
        if self._file.format != OWN_FORMAT:
            return set()
        return set(map(to_camel, self._editable.model_fields.keys() - record.model_fields_set))

    def _next_base(self, record: R, base: Data, filed: Data) -> Data:
        left_out = self._left_out(record)
        return (
            {name: it for name, it in base.items() if name.lstrip("#") in left_out}
            | {"id": record.id}
            | base_of(filed)
        )


def deleted_here(file: Imported, kind: Kind, planned: Iterable[R], existing: Collection[str]) -> list[R]:
    """The records that the file gave before, and that have been deleted since. An export brings its own back."""
    given = {base["id"] for key, base in file.records.items() if key.startswith(f"{kind} ") and len(base) > 1}
    return [it for it in planned if it.id in given and it.id not in existing and not it.version]

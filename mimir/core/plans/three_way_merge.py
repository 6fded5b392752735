"""A three-way merge of two snapshots, field by field. Two different changes to one field are a conflict."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from mimir.core.plans.formats.draft import Data
from mimir.core.plans.plan import Conflict, Kind, Side
from mimir.core.plans.snapshots import Key, Snapshot
from mimir.core.text.redaction import MASK
from mimir.core.work.tasks import Status

_SETS = {"dependencies", "files", "notes", "subgraphs", "members", "sharedWith", "privateFiles"}


@dataclass
class Merged:
    """The merged file, the merged graph and the next base. A field in conflict keeps its old value in each."""

    base: Snapshot = field(default_factory=dict)
    file: Snapshot = field(default_factory=dict)
    graph: Snapshot = field(default_factory=dict)
    conflicts: list[Conflict] = field(default_factory=list)


def merge(
    base: Snapshot,
    file: Snapshot,
    graph: Snapshot,
    worked: Collection[str] = (),
    prefer: Side | None = None,
    masked: Collection[tuple[Key, str]] = (),
) -> Merged:
    """Bring each side's changes since `base` to the other.

    Checking out an old commit makes the file seem to delete and reopen tasks. For those that were `worked`
    on in the graph, that is a conflict. So is an edit around the mask in a field that is `masked` here and whole
    in the graph, as it would put the mask in the credential's place.
    """
    merged = Merged()

    def settle(key: Key, name: str | None, old: Any, filed: Any, stored: Any) -> tuple[Any, Any, Any]:
        undoes_work = key.kind is Kind.TASK and key.id in worked and _undoes(name, filed, stored)
        loses_text = (key, name) in masked and MASK in str(filed)
        if filed in (stored, old):
            return stored, stored, stored
        if stored == old and not (undoes_work or loses_text):
            return filed, filed, filed
        if name in _SETS:
            both = _merge_lists(old or [], filed or [], stored or [], name) or None
            return both, both, both
        if prefer:
            chosen = filed if prefer is Side.FILE else stored
            return chosen, chosen, chosen
        merged.conflicts.append(Conflict(kind=key.kind, id=key.id, field=name, file=filed, graph=stored))
        return old, filed, stored

    for key in graph | file:
        records = base.get(key), file.get(key), graph.get(key)
        if _comparable(*records):
            old, filed, stored = (record or {} for record in records)
            fields = {
                name: settle(key, name, old.get(name), filed.get(name), stored.get(name))
                for name in stored | filed
            }
            results = [{name: it[n] for name, it in fields.items() if it[n] is not None} for n in range(3)]
        else:
            results = list(settle(key, None, *records))
        for side, record in zip((merged.base, merged.file, merged.graph), results, strict=True):
            if record is not None:
                side[key] = record
    return merged


def _comparable(old: Data | None, filed: Data | None, stored: Data | None) -> bool:
    """Whether a record should be merged field by field. Two new ones with one id and different titles are not."""
    if filed is None or stored is None or filed == stored:
        return False
    return old is not None or filed.get("title") == stored.get("title")


def _undoes(name: str | None, filed: Any, stored: Any) -> bool:
    return filed is None if name is None else name == "status" and stored == Status.DONE


def _merge_lists(old: list[Any], filed: list[Any], stored: list[Any], name: str | None) -> list[Any]:
    kept = [item for item in stored if item in filed or item not in old]
    both = kept + [item for item in filed if item not in old and item not in stored]
    return sorted(both) if name in ("notes", "subgraphs") else both

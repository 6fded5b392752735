"""Which files a task, a conversation or a preset shows."""

import asyncio
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from mimir.core.access.roles import PLANNERS
from mimir.core.base.errors import Code, Refused
from mimir.core.base.record import compact, distinct
from mimir.core.code.index import IndexedFile
from mimir.core.compositions import selections
from mimir.core.compositions.composition import (
    Composition,
    CompositionChange,
    FileViews,
    Owner,
    OwnerKind,
    SavedComposition,
    Selection,
    Slice,
)
from mimir.core.compositions.presets import ViewPreset, check_paths
from mimir.core.compositions.views import Document, Size
from mimir.core.plans.plan import Plan
from mimir.core.text.packing import Packed, pack
from mimir.graph.code import index
from mimir.graph.compositions import sizes
from mimir.graph.conversations import conversations
from mimir.graph.db.connection import Row
from mimir.graph.db.statements import Statement, statement
from mimir.graph.db.transaction import Graph, Transaction, decoded, not_found
from mimir.graph.work import files

_LABELS = {
    OwnerKind.TASK: "MimirTask",
    OwnerKind.CONVERSATION: "MimirConversation",
    OwnerKind.PRESET: "MimirPreset",
}


class Chosen(NamedTuple):
    selection: Selection
    inherited_from: str | None


async def chosen(graph: Graph, owner: Owner) -> list[Chosen]:
    """The owner's files, then those that it inherits. The nearest choice of a file holds."""
    await _check_readable(graph, owner)
    for rows in await graph.values(_statement("get", owner.kind), id=owner.id):
        nearest: dict[str, Chosen] = {}
        for row in rows:
            source = row.pop("inheritedFrom")
            nearest.setdefault(row["path"], Chosen(selection_from(row), source))
        return list(nearest.values())
    raise not_found(owner.kind, owner.id, graph.project, "owner")


async def documents(graph: Graph, paths: Iterable[str]) -> dict[str, Document]:
    """Those of the files that are on the whitelist."""
    paths = distinct(list(paths))
    return as_documents((await index.files(graph, paths)).values()) if paths else {}


def as_documents(indexed: Iterable[IndexedFile]) -> dict[str, Document]:
    return {file.path: Document(file.path, file.text, file.parsed) for file in indexed}


async def document(graph: Graph, path: str) -> Document:
    return selections.indexed(path, await documents(graph, [path]))


async def get(graph: Graph, owner: Owner) -> Composition:
    found = await chosen(graph, owner)
    composed = await sizes.measured(graph, found)
    total = Size.total([file.size for file in composed])
    return Composition(owner=owner, files=composed, total=total, version=selections.version(_own(found)))


async def text(graph: Graph, owner: Owner, budget: int) -> Packed:
    found = [each.selection for each in await chosen(graph, owner)]
    texts = await documents(graph, (each.path for each in found))
    items = (selections.item(selections.CHOSEN.name, each, texts.get(each.path)) for each in found)
    return await asyncio.to_thread(pack, items, [selections.CHOSEN], budget)


async def views(graph: Graph, path: str) -> FileViews:
    return await asyncio.to_thread(selections.file_views, await document(graph, path))


async def update(
    tx: Transaction, owner: Owner, change: CompositionChange, presets: Sequence[ViewPreset]
) -> None:
    await _check_writable(tx, owner)
    found = await chosen(tx, owner)
    own, inherited = _own(found), [selection for selection, source in found if source]
    if change.expected_version not in (None, selections.version(own)):
        message = f"The files of {owner.id!r} have changed since you read them: read them again, then retry."
        raise Refused(message, Code.VERSION_CONFLICT, "expectedVersion")
    if change.restore is not None:
        check_paths(change.restore, "The composition to restore")
        own = await anchored(tx, change.restore)
    texts = await documents(tx, [*(new.path for new in change.put), *(move.to for move in change.move)])
    edited = await asyncio.to_thread(
        selections.changed, own, change, texts, presets, tx.settings.default_view, inherited
    )
    await replace(tx, owner, edited)


async def replace(tx: Transaction, owner: Owner, shown: Sequence[Selection]) -> None:
    await _check_writable(tx, owner)
    await _store(tx, owner, shown)
    if owner.kind is OwnerKind.TASK:
        tx.emit("task_composed", owner.id)


async def anchored(graph: Graph, shown: Sequence[Selection]) -> list[Selection]:
    """The selections with their slices placed afresh on the files as they are now."""
    texts = await documents(graph, (each.path for each in shown if each.slices))
    return await asyncio.to_thread(list, (selections.followed(each, texts.get(each.path)) for each in shown))


def selection_from(row: Row) -> Selection:
    return Selection.model_validate(decoded(row, "slices"))


def stored_slices(slices: Sequence[Slice]) -> str:
    return compact([each.dump(exclude_defaults=True) for each in slices])


async def export(graph: Graph, plan: Plan) -> None:
    plan.compositions = [
        SavedComposition(
            owner=Owner(kind=kind, id=row["id"]), files=[selection_from(it) for it in row["files"]]
        )
        for kind in (OwnerKind.TASK, OwnerKind.CONVERSATION)
        for row in await graph.run(_statement("all", kind))
    ]


async def restore(tx: Transaction, plan: Plan) -> None:
    """An owner that has files of its own keeps them: an import undoes no edit."""
    for saved in plan.compositions:
        check_paths(saved.files, f"The composition of {saved.owner.id}")
        found = await tx.values(_statement("get", saved.owner.kind), id=saved.owner.id)
        if not found:
            raise not_found(saved.owner.kind, saved.owner.id, tx.project, "compositions")
        if all(row["inheritedFrom"] for row in found[0]):
            await _store(tx, saved.owner, await anchored(tx, saved.files))


def _own(found: Iterable[Chosen]) -> list[Selection]:
    return [selection for selection, source in found if source is None]


async def _store(tx: Transaction, owner: Owner, shown: Sequence[Selection]) -> None:
    rows = [
        each.dump(exclude={"slices"}) | {"slices": stored_slices(each.slices), "position": position}
        for position, each in enumerate(shown)
    ]
    await files.add(tx, (each.path for each in shown))
    for before in await tx.values(_statement("set", owner.kind), id=owner.id, rows=rows):
        return await files.prune(tx, before)
    raise not_found(owner.kind, owner.id, tx.project, "owner")


async def _check_readable(graph: Graph, owner: Owner) -> None:
    if owner.kind is OwnerKind.CONVERSATION:
        await conversations.get(graph, owner.id)
    elif owner.kind is OwnerKind.PRESET:
        _check_planner(graph, "see a preset")


async def _check_writable(tx: Transaction, owner: Owner) -> None:
    if owner.kind is OwnerKind.CONVERSATION:
        await conversations.owned(tx, owner.id)
    else:
        _check_planner(tx, f"change the files of a {owner.kind}")


def _check_planner(graph: Graph, action: str) -> None:
    if graph.caller.role not in PLANNERS:
        raise Refused(f"A {graph.caller.role} key cannot {action}: ask the PM.", Code.FORBIDDEN, "owner")


def _statement(name: str, kind: OwnerKind) -> Statement:
    return statement(f"compositions/{name}", label=_LABELS[kind])

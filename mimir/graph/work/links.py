"""Adding and removing one link, as a change to the task or saved subgraph that it starts from."""

from typing import TypeVar

from mimir.core.base.errors import Code, Refused
from mimir.core.work.subgraphs import Link, LinkType, NodeKind, NodeRef, SubgraphPatch
from mimir.core.work.tasks import TaskPatch
from mimir.graph.db.transaction import Transaction
from mimir.graph.work import subgraphs, tasks

T = TypeVar("T")

# The field of a task that holds each kind of link. The first kind listed for a type is its default.
_FIELDS = {
    LinkType.DEPENDS_ON: {NodeKind.TASK: "dependencies"},
    LinkType.SUBTASK_OF: {NodeKind.TASK: "parent"},
    LinkType.TOUCHES: {NodeKind.FILE: "files"},
    LinkType.INFORMED_BY: {NodeKind.NOTE: "notes", NodeKind.SUBGRAPH: "subgraphs"},
}


async def create(tx: Transaction, link: Link) -> None:
    await _change(tx, link, wanted=True)


async def delete(tx: Transaction, link: Link) -> None:
    await _change(tx, link, wanted=False)


async def _change(tx: Transaction, link: Link, wanted: bool) -> None:
    if link.type is LinkType.INCLUDES:
        members = (await subgraphs.get(tx, link.source)).members
        member = NodeRef(kind=link.target_kind or NodeKind.TASK, id=link.target)
        if (changed := _toggled(members, member, wanted, link)) != members:
            await subgraphs.update(tx, link.source, SubgraphPatch.parse({"members": changed}).given())
        return

    fields = _FIELDS[link.type]
    field = fields.get(link.target_kind or next(iter(fields)))
    if field is None:
        raise Refused(f"{link.type} cannot point at a {link.target_kind}.", field="targetKind")
    current = getattr(await tasks.get_unscoped(tx, link.source), field)
    if field == "parent":
        kept = _toggled([current], link.target, wanted, link)
        value = kept[-1] if kept else None
    else:
        (target,) = getattr(TaskPatch.parse({field: [link.target]}), field)
        value = _toggled(current, target, wanted, link)
    if value != current:
        await tasks.update(tx, link.source, TaskPatch.parse({field: value}).given())


def _toggled(items: list[T], item: T, wanted: bool, link: Link) -> list[T]:
    if wanted:
        return items if item in items else [*items, item]
    if item not in items:
        raise Refused(f"There is no link {link.source} {link.type} {link.target}.", Code.NOT_FOUND, "target")
    return [other for other in items if other != item]

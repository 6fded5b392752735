"""Applies several changes in one transaction."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Any

from pydantic.alias_generators import to_camel

from mimir.core.base.errors import Refused
from mimir.core.work.batches import Operation
from mimir.core.work.revisions import Touched
from mimir.core.work.tasks import SETTLED, NewTask, Status
from mimir.graph.db.transaction import Transaction
from mimir.graph.work import cycle_check, files, links, notes, revisions, subgraphs, tasks


async def apply(tx: Transaction, operations: Sequence[Operation]) -> list[str]:
    """Carry the operations out in order, and return the id that each acted on.

    Cycles are looked for once, at the end. One is blamed on the last operation that relinked a task in it.
    """
    ids = []
    relinked_by: dict[str, int] = {}
    for index, operation in enumerate(operations):
        name, argument = _given(operation)
        try:
            with cycle_check.postponed() as relinked:
                made = await _ACTIONS[name](tx, argument)
        except Refused as refusal:
            raise _placed(refusal, operations, index) from None
        relinked_by |= dict.fromkeys(relinked, index)
        ids.append(made if isinstance(made, str) else _subject(argument))
    if cycle := await cycle_check.find(tx, relinked_by):
        last = max(relinked_by.get(wait.task, 0) for wait in cycle)
        raise _placed(cycle_check.refusal(cycle), operations, last)
    return ids


async def preview(tx: Transaction, operations: Sequence[Operation]) -> Touched:
    """Carry the operations out, see which started tasks they revise, and take it all back."""
    tx.dry_run = True
    await apply(tx, operations)
    finished = [id for id, status in tx.revised.items() if status == Status.DONE]
    under_way = [id for id, status in tx.revised.items() if status not in SETTLED]
    built_on = [id for id in await revisions.built_on(tx, finished) if id not in tx.revised]
    return Touched(finished=finished, under_way=under_way, built_on=built_on)


def _given(operation: Operation) -> tuple[str, Any]:
    return next((name, value) for name, value in operation if value is not None)


def _placed(refusal: Refused, operations: Sequence[Operation], index: int) -> Refused:
    place = f"operations[{index}].{to_camel(_given(operations[index])[0])}"
    return Refused(f"{place}: {refusal}", refusal.code, place)


def _subject(argument: Any) -> str:
    return argument if isinstance(argument, str) else getattr(argument, "id", None) or argument.source


async def _create_task(tx: Transaction, task: NewTask) -> str:
    return (await tasks.create(tx, [task]))[0]


_ACTIONS: dict[str, Callable[[Transaction, Any], Awaitable[object]]] = {
    "task_create": _create_task,
    "task_update": lambda tx, it: tasks.update(tx, it.id, it.patch.given(), it.expected_version),
    "task_delete": lambda tx, it: tasks.delete(tx, it.id, it.expected_version),
    "note_create": notes.create,
    "note_update": lambda tx, it: notes.update(tx, it.id, it.patch.given(), it.expected_version),
    "note_delete": lambda tx, it: notes.delete(tx, it.id, it.expected_version),
    "subgraph_create": subgraphs.create,
    "subgraph_update": lambda tx, it: subgraphs.update(tx, it.id, it.patch.given(), it.expected_version),
    "subgraph_delete": lambda tx, it: subgraphs.delete(tx, it.id, it.expected_version),
    "file_create": files.create,
    "file_delete": files.delete,
    "link_create": links.create,
    "link_delete": links.delete,
}

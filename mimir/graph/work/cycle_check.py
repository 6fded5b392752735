"""Refuses links that would make tasks wait in a circle."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from mimir.core.base.errors import Code, Refused
from mimir.core.work.cycles import Links, Wait, describe, find_cycle
from mimir.graph.db.connection import Row
from mimir.graph.db.transaction import Transaction

_postponed: ContextVar[list[str] | None] = ContextVar("postponed", default=None)


@contextmanager
def postponed() -> Iterator[list[str]]:
    """Collect the tasks that `check` is given, so that the caller can `find` a cycle among them all at once."""
    ids: list[str] = []
    token = _postponed.set(ids)
    try:
        yield ids
    finally:
        _postponed.reset(token)


async def check(tx: Transaction, ids: Sequence[str], moved: Sequence[str]) -> None:
    """Check tasks whose links were written, of which the `moved` have a new parent.

    A task below itself is refused at once, since other statements rely on subtasks forming a tree.
    """
    later = _postponed.get()
    if later is not None and not (moved and set(moved) & set(await _descendants(tx, moved))):
        later += ids
    elif cycle := await find(tx, ids):
        raise refusal(cycle)


async def find(tx: Transaction, ids: Iterable[str]) -> list[Wait]:
    """Read just the part of the plan that these tasks wait for, and look for a cycle in it."""
    links: dict[str, Links] = {}
    finished = set(ids)  # whoever waits for a task to finish waits for its subtasks too
    started = set(finished)
    expanded: set[str] = set()
    while started or finished:
        expanded |= finished
        started |= set(await _descendants(tx, finished))
        unread = [id for id in started if id not in links]
        found = links_of(await tx.run("work/tasks/awaited", ids=unread)) if unread else {}
        links |= found
        finished = {id for it in found.values() for id in it.dependencies if id not in expanded}
        parents = (it.parent for it in found.values() if it.parent)
        started = {id for id in (*finished, *parents) if id not in links}
    return find_cycle(links)


def refuse_cycles(links: Mapping[str, Links]) -> None:
    if cycle := find_cycle(links):
        raise refusal(cycle)


def refusal(cycle: Sequence[Wait]) -> Refused:
    message = f"That would close a cycle, so remove one of these links first: {describe(cycle)}."
    return Refused(message, Code.CYCLE, "dependencies")


def links_of(rows: Iterable[Row]) -> dict[str, Links]:
    return {row["id"]: Links(row["parent"], row["dependencies"]) for row in rows}


async def _descendants(tx: Transaction, ids: Iterable[str]) -> list[str]:
    return await tx.values("work/tasks/descendants", ids=list(ids))

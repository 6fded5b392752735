"""`Graph` reads one project as one caller, and `Transaction` writes it under the project's lock."""

import json
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter

from mimir.core.access.keys import Key, digest
from mimir.core.access.projects import Project
from mimir.core.base import limits
from mimir.core.base.errors import Code, Refused
from mimir.core.base.record import Page
from mimir.graph.db.connection import Database, Row, Run
from mimir.graph.db.migrations import known, outdated
from mimir.graph.db.statements import Statement, statement

T = TypeVar("T")


@dataclass
class Graph:
    """One project as one caller sees it. Every statement gets `$project`, `$actor`, `$identity` and `$view`."""

    database: Database
    project: str
    caller: Key
    request: str | None = None  # a secret that is the same each time a client repeats this very mutation

    async def run(self, name: str, /, **parameters: Any) -> list[Row]:
        """Run cypher/NAME.cypher, or a statement that is already loaded."""
        cypher = name if isinstance(name, Statement) else statement(name)
        caller = {
            "actor": self.caller.name,
            "identity": self.caller.identity,
            "view": self.caller.role.agent_type,
        }
        return await self._run(cypher, {"project": self.project} | caller | parameters)

    async def values(self, name: str, /, **parameters: Any) -> list[Any]:
        """The first column of a statement."""
        return [next(iter(row.values())) for row in await self.run(name, **parameters)]

    def unlocked(self) -> "Graph":
        """For statements that write without the project's lock, such as those on keys. `run` alone only reads."""
        return _Unlocked(self.database, self.project, self.caller, self.request)

    async def write(
        self,
        work: Callable[["Transaction"], Awaitable[T]],
        returns: Any = None,
        seconds: float = limits.QUERY_SECONDS,
    ) -> T:
        """Run `work` in one transaction that holds the project's lock, making the project if need be.

        Given the type that it `returns`, a repeated request gets its first result and changes nothing.
        """
        receipt = digest(self.request) if self.request and returns else None

        async def locked(run: Run) -> T:
            parameters = {
                "project": self.project,
                "receipt": receipt,
                "view": "PM",
                "migration": max(known()),
            }
            (row,) = await run(statement("access/projects/lock"), parameters)
            if row["newerRelease"]:
                raise outdated(row["newerRelease"])
            if row["result"] is not None:
                raise _Abandon(_adapter(returns).validate_json(row["result"]))
            tx = Transaction(
                self.database, self.project, self.caller, self.request, _execute=run, _locked=row
            )
            result = await work(tx)
            if tx.dry_run:
                raise _Abandon(result)
            remember = receipt is not None and result is not None
            await tx.flush(receipt, _adapter(returns).dump_json(result).decode() if remember else None)
            return result

        try:
            return await self.database.transact(locked, self.project, seconds)
        except _Abandon as abandoned:
            return abandoned.args[0]  # type: ignore[no-any-return]

    def in_turn(self) -> "Graph":
        """For a statement that takes the project's lock itself, and is a whole write: never use it within `write`."""
        return _InTurn(self.database, self.project, self.caller, self.request)

    async def _run(self, cypher: Statement, parameters: Row) -> list[Row]:
        return await self.database.read(cypher, parameters)


class _Unlocked(Graph):
    async def _run(self, cypher: Statement, parameters: Row) -> list[Row]:
        return await self.database.write(cypher, parameters)


class _InTurn(Graph):
    async def _run(self, cypher: Statement, parameters: Row) -> list[Row]:
        return await self.database.transact(
            lambda run: run(cypher, parameters), self.project, limits.QUERY_SECONDS
        )


@dataclass(kw_only=True)
class Transaction(Graph):
    """A write. Nothing else writes to the project until it ends, so what it reads stays true.

    Statements also get `$now`, the database's time when the lock was taken.
    """

    _execute: Run
    _locked: Row
    _events: list[Row] = field(default_factory=list)
    revised: dict[str, str] = field(default_factory=dict)  # the status of each task that got a new revision
    dry_run: bool = False

    def __post_init__(self) -> None:
        self.settings = Project.model_validate(decoded(self._locked["project"], "metadata"))
        self.now = datetime.fromtimestamp(self._locked["now"] / 1000, UTC)
        self.counters: dict[str, int] = dict(self._locked["counters"])
        self.is_new: bool = self._locked["isNew"]
        self.was_empty = not self.counters["lastPosition"]

    def emit(self, kind: str, task_id: str | None = None, subject: str | None = None, **details: Any) -> None:
        """Add an event to the feed. It may name things, but must not quote their text."""
        self._events.append({"kind": kind, "taskId": task_id, "subject": subject, **details})

    def replace_events(self, events: Sequence[Row]) -> None:
        """Record a restored history in place of the events that restoring it caused."""
        self._events = list(events)

    def positions(self, wanted: Sequence[int]) -> list[int]:
        """Places in the order of creation. An empty project keeps those of an export."""
        last = self.counters["lastPosition"]
        if not (self.was_empty and all(wanted) and len(set(wanted)) == len(wanted)):
            wanted = range(last + 1, last + 1 + len(wanted))
        self.counters["lastPosition"] = max([last, *wanted])
        return list(wanted)

    async def flush(self, receipt: str | None, result: str | None) -> None:
        events = [event | {"id": id} for id, event in enumerate(self._events, self.counters["lastEvent"] + 1)]
        self.counters["lastEvent"] += len(events)
        if result is not None or self.counters != self._locked["counters"]:
            await self.run(
                "access/projects/flush", counters=self.counters, events=events, receipt=receipt, result=result
            )

    async def _run(self, cypher: Statement, parameters: Row) -> list[Row]:
        return await self._execute(cypher, {"now": self.now} | parameters)


class _Abandon(Exception):
    """Rolls a transaction back, and carries its result out."""


@cache
def _adapter(returns: Any) -> TypeAdapter[Any]:
    return TypeAdapter(returns)


def decoded(row: Row, *names: str) -> Row:
    """A projection without its nulls, and with the named properties read from the JSON that they hold."""
    return {
        name: json.loads(value) if name in names else value
        for name, value in row.items()
        if value is not None
    }


def page(items: Sequence[T], first: int, cursor: Callable[[T], object]) -> Page[T]:
    """A page from up to `first` + 1 items. The extra one shows that there is more."""
    more = len(items) > first
    return Page[Any](items=list(items[:first]), cursor=str(cursor(items[first - 1])) if more else None)


async def pages(fetch: Callable[[int, str | None], Awaitable[Page[T]]]) -> AsyncIterator[list[T]]:
    page = await fetch(limits.PAGE_SIZE, None)
    yield page.items
    while page.cursor:
        page = await fetch(limits.PAGE_SIZE, page.cursor)
        yield page.items


async def every(fetch: Callable[[int, str | None], Awaitable[Page[T]]]) -> list[T]:
    """All the items of a paged list."""
    return [item async for items in pages(fetch) for item in items]


def not_found(kind: str, id: str, project: str, field: str = "id") -> Refused:
    return Refused(f"There is no {kind} {id!r} in the project {project!r}.", Code.NOT_FOUND, field)


def already_exists(kind: str, id: str) -> Refused:
    return Refused(
        f"The {kind} {id!r} exists already: update it, or use another id.", Code.ALREADY_EXISTS, "id"
    )


def check_version(kind: str, id: str, version: int, expected: int | None) -> None:
    if expected is not None and version != expected:
        message = f"The {kind} {id!r} is at version {version}, not {expected}: read it again, then retry."
        raise Refused(message, Code.VERSION_CONFLICT, "expectedVersion")

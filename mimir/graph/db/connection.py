"""The connection to Neo4j. The driver's errors are translated here, and nowhere else."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager
from typing import Any, Self, TypeVar
from weakref import WeakValueDictionary

import neo4j
from neo4j import exceptions

from mimir.core.base import limits
from mimir.core.base.connection import Connection
from mimir.core.base.errors import Busy, Code, MimirError, Refused, Unavailable
from mimir.graph.db.statements import Statement, statement

T = TypeVar("T")
Row = dict[str, Any]
Run = Callable[[Statement, Mapping[str, Any]], Awaitable[list[Row]]]

_SUSPICIOUS_SECONDS = 2
_PROBE_SECONDS = 6
_FIRST_PROBE_SECONDS = 60
_WRITERS_PER_LOCK = 4  # the rest wait here, and hold no connection meanwhile
_LATE = "The database took too long, and nothing was written: retry."
_DOWN = "The database is not answering: check that Neo4j is running, then retry."
_SILENT = "The database is not answering yet, though it is there: the machine may be busy, so wait and retry."


class Database:
    """A Neo4j database. Every statement goes to a cluster's leader, so that no server reads stale data."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._name = connection.database
        with self._translated():
            self._driver = self._connect()
            self._probe_driver = self._connect()  # its own pool, which busy requests cannot exhaust
        # Bookmarks cover a change of leader. One server has no need of them, and they would make every
        # request wait while it applies a large import.
        is_routed = connection.uri.startswith("neo4j")
        self._bookmarks = self._driver.execute_query_bookmark_manager if is_routed else None
        self._probe: asyncio.Task[Unavailable | None] | None = None
        self._pinging: asyncio.Task[bool] | None = None
        self._turns: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
        self._replies = 0
        self._patience: float = _FIRST_PROBE_SECONDS
        # Neo4j refuses a write in a read transaction, but a cluster would send that to a follower.
        self._reading = neo4j.RoutingControl.WRITE if is_routed else neo4j.RoutingControl.READ
        self.outdated: Unavailable | None = (
            None  # set while the store is one that a newer release has migrated
        )

    async def __aenter__(self) -> Self:
        try:
            (row,) = await self.read(statement("db/database_name"), {})
        except BaseException as error:
            await self.__aexit__()
            if isinstance(error, Unavailable):
                raise Unavailable(
                    f"Neo4j is not answering at {self._connection.uri}: is it running?"
                ) from None
            raise
        await self.answers()  # signing in is slow, so the probe's connection is opened ahead of need
        self._name = row["name"]  # naming the home database spares the driver from asking for it each time
        return self

    async def __aexit__(self, *_: object) -> None:
        if self._pinging:
            self._pinging.cancel()
        await self._driver.close()
        await self._probe_driver.close()

    async def read(self, cypher: Statement, parameters: Mapping[str, Any]) -> list[Row]:
        """Run a statement that must not write, in a transaction of its own."""
        return await self._run(cypher, parameters, limits.QUERY_SECONDS, self._reading)

    async def write(
        self, cypher: Statement, parameters: Mapping[str, Any], seconds: float = limits.QUERY_SECONDS
    ) -> list[Row]:
        """Run a statement that writes what no project's lock covers, in a transaction of its own."""
        return await self._run(cypher, parameters, seconds, neo4j.RoutingControl.WRITE)

    async def _run(
        self, cypher: Statement, parameters: Mapping[str, Any], seconds: float, routing: neo4j.RoutingControl
    ) -> list[Row]:
        return await self._watched(
            self._driver.execute_query(
                neo4j.Query(cypher, timeout=seconds),
                dict(parameters),
                routing_=routing,
                database_=self._name,
                bookmark_manager_=self._bookmarks,
                result_transformer_=self._rows,
            )
        )

    async def transact(self, work: Callable[[Run], Awaitable[T]], lock: str, seconds: float) -> T:
        """Run `work`, which takes this `lock`, in one transaction. After a passing fault it is run again."""

        @neo4j.unit_of_work(timeout=seconds)
        async def attempt(tx: neo4j.AsyncManagedTransaction) -> T:
            async def run(cypher: Statement, parameters: Mapping[str, Any]) -> list[Row]:
                return await self._rows(await tx.run(cypher, dict(parameters)))

            return await work(run)

        async def in_session() -> T:
            async with (
                self._turn(lock, seconds),
                self._driver.session(database=self._name, bookmark_manager=self._bookmarks) as session,
            ):
                return await session.execute_write(attempt)

        return await self._watched(in_session())

    async def answers(self) -> bool:
        """Whether Neo4j answers at all."""
        return await self._trouble() is None

    async def _trouble(self) -> Unavailable | None:
        """Callers that ask at the same time share one probe."""
        if self._probe is None or self._probe.done():
            self._probe = asyncio.create_task(self._wait_for_ping())
        return await asyncio.shield(self._probe)

    @asynccontextmanager
    async def _turn(self, lock: str, seconds: float) -> AsyncIterator[None]:
        turns = self._turns.setdefault(lock, asyncio.Semaphore(_WRITERS_PER_LOCK))
        try:
            async with asyncio.timeout(seconds):
                await turns.acquire()
        except TimeoutError:
            raise Unavailable(_LATE) from None
        try:
            yield
        finally:
            turns.release()

    async def _wait_for_ping(self) -> Unavailable | None:
        """A ping that fails shows that Neo4j is gone. One that is late shows only that it is busy, or frozen."""
        replies = self._replies
        if self._pinging is None or self._pinging.done():
            self._pinging = asyncio.create_task(self._ping())
        # Ticks and not a deadline, so that a stall of this process is not held against Neo4j.
        for _ in range(int(self._patience * 10)):
            if (await asyncio.wait([self._pinging], timeout=0.1))[0]:
                return None if self._pinging.result() else Unavailable(_DOWN)
        return None if self._replies > replies else Busy(_SILENT)

    async def _ping(self) -> bool:
        """The longer this one takes, the longer the next is waited for."""
        started = time.monotonic()
        try:
            async with asyncio.timeout(limits.LONG_QUERY_SECONDS):
                await self._probe_driver.execute_query(
                    statement("db/ping"), database_=self._name, bookmark_manager_=None
                )
        except (exceptions.Neo4jError, exceptions.DriverError, OSError):
            return False
        self._patience = min(max(2 * (time.monotonic() - started), _PROBE_SECONDS), _FIRST_PROBE_SECONDS)
        return True

    async def _rows(self, result: neo4j.AsyncResult) -> list[Row]:
        rows = [dict(record) async for record in result]
        self._replies += 1
        return rows

    async def _watched(self, work: Coroutine[Any, Any, T]) -> T:
        """A frozen server hangs a connection whatever its timeouts. Slow work goes on while Neo4j answers."""
        task = asyncio.ensure_future(work)
        try:
            while not (await asyncio.wait([task], timeout=_SUSPICIOUS_SECONDS))[0]:
                if (trouble := await self._trouble()) and not task.done():
                    raise type(trouble)(*trouble.args)
        finally:
            task.cancel()
        with self._translated():
            return task.result()

    def _connect(self) -> neo4j.AsyncDriver:
        return neo4j.AsyncGraphDatabase.driver(
            self._connection.uri,
            auth=(self._connection.user, self._connection.password),
            max_transaction_retry_time=0.5,
            connection_timeout=_FIRST_PROBE_SECONDS,
            notifications_min_severity="OFF",
            telemetry_disabled=True,
            fetch_size=-1,
        )

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except exceptions.AuthError:
            raise MimirError(
                "Neo4j refused the sign-in: check MIMIR_NEO4J_USER and MIMIR_NEO4J_PASSWORD."
            ) from None
        except exceptions.ConfigurationError as error:
            raise MimirError(f"MIMIR_NEO4J_URI is not a Neo4j address: {error}.") from None
        except exceptions.Neo4jError as error:
            code = error.code or ""
            if code.endswith("DatabaseNotFound"):
                raise MimirError(
                    f"Neo4j has no database {self._name!r}: check MIMIR_NEO4J_DATABASE."
                ) from None
            if "OutOfMemory" in code:
                message = (
                    "That needs more memory than Neo4j has: send it in parts, or give Neo4j a larger heap."
                )
                raise Refused(message, Code.TOO_LARGE) from None
            if "TransactionTimedOut" in code or "LockClientStopped" in code:
                raise Unavailable(_LATE) from None
            if isinstance(error, exceptions.TransientError) or error.is_retryable() or "Terminated" in code:
                raise Unavailable(_DOWN) from None
            raise
        except (exceptions.DriverError, OSError):
            raise Unavailable(_DOWN) from None

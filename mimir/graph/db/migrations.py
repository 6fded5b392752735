"""Applies the numbered files in schema/, and records them in the database.

Each statement of a migration must be safe to repeat. That alone lets two servers migrate at once,
and lets one carry on after a crash.
"""

import asyncio
import re
from itertools import count
from pathlib import Path

from neo4j.exceptions import ClientError

import mimir
from mimir.core.base import limits
from mimir.core.base.errors import MimirError, Unavailable
from mimir.core.base.resources import folder
from mimir.graph.db.connection import Database
from mimir.graph.db.statements import Statement, statement

_TRIES = 8


def known() -> dict[int, Path]:
    return {int(path.name[:4]): path for path in sorted(folder("schema").glob("[0-9]*.cypher"))}


async def pending(database: Database) -> list[int]:
    """The migrations still to apply. A database that a newer Mimir migrated is refused."""
    applied = {row["id"]: row["release"] for row in await database.run(statement("db/applied"), {})}
    if unknown := applied.keys() - known().keys():
        raise MimirError(
            f"This database belongs to a newer Mimir ({applied[max(unknown)]}, migration {max(unknown)}): "
            f"upgrade from {mimir.__version__} to open it."
        )
    return [number for number in known() if number not in applied]


async def migrate(database: Database) -> list[int]:
    """Bring the database up to date, and return the migrations that it lacked."""
    numbers = await pending(database)
    for number in numbers:
        for cypher in re.split(r";\s*$", known()[number].read_text("utf-8"), flags=re.MULTILINE):
            if cypher.strip():
                await _apply(database, Statement(cypher))
        while await database.run(statement("db/populating"), {}):
            await asyncio.sleep(0.1)
        await database.run(statement("db/record"), {"id": number, "release": mimir.__version__})
    return numbers


async def _apply(database: Database, cypher: Statement) -> None:
    """Two servers that make one index at once can deadlock, or find that it exists after all."""
    for tries in count(1):
        try:
            await database.run(cypher, {}, limits.LONG_QUERY_SECONDS)
            return
        except (Unavailable, ClientError) as error:
            if isinstance(error, ClientError) and ".Schema." not in (error.code or ""):
                raise MimirError(
                    f"Neo4j refused a migration, which needs version 5.26 or later: {error}"
                ) from None
            if tries == _TRIES:
                raise MimirError(f"A migration kept failing: {error}") from None
            await asyncio.sleep(0.1 * tries)

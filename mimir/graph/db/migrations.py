"""Applies the numbered files in schema/, and records them in the database.

A `.cypher` file is a list of statements. A `.py` file has a function `migrate(tx)`, which is called for each
project, under its lock, for what only Python can work out. Each step must be safe to repeat. That alone lets
two servers migrate at once, and lets one carry on after a crash.
"""

import asyncio
import re
import runpy
from functools import cache
from itertools import count
from pathlib import Path

from neo4j.exceptions import ClientError

import mimir
from mimir.core.access.keys import ADMIN
from mimir.core.base import limits
from mimir.core.base.errors import MimirError, Unavailable
from mimir.core.base.resources import folder
from mimir.graph.db.connection import Database
from mimir.graph.db.statements import Statement, statement

_TRIES = 8


@cache
def known() -> dict[int, Path]:
    return {int(path.name[:4]): path for path in sorted(folder("schema").glob("[0-9]*.*"))}


def outdated(release: str) -> Unavailable:
    return Unavailable(
        f"This database belongs to a newer Mimir ({release}): upgrade this server from {mimir.__version__}."
    )


async def pending(database: Database) -> list[int]:
    """The migrations still to apply. A database that a newer Mimir has begun to migrate is refused."""
    rows = await database.read(statement("db/applied"), {})
    newer = [row["release"] for row in rows if row["id"] > max(known())]
    database.outdated = outdated(newer[-1]) if newer else None
    if database.outdated:
        raise database.outdated
    return sorted(known().keys() - {row["id"] for row in rows if row["done"]})


async def migrate(database: Database) -> list[int]:
    """Bring the database up to date, and return the migrations that it lacked."""
    numbers = await pending(database)
    for number in numbers:
        record = {"id": number, "release": mimir.__version__}
        if (
            number > 1
        ):  # older servers stop at the sight of this; the first makes the constraint that it needs
            await database.write(statement("db/record"), record | {"done": False})
        await (_run_python if known()[number].suffix == ".py" else _run_cypher)(database, known()[number])
        await database.write(statement("db/record"), record | {"done": True})
    return numbers


async def _run_cypher(database: Database, file: Path) -> None:
    for cypher in re.split(r";\s*$", file.read_text("utf-8"), flags=re.MULTILINE):
        if cypher.strip():
            await _apply(database, Statement(cypher))
    while await database.read(statement("db/populating"), {}):
        await asyncio.sleep(0.1)


async def _run_python(database: Database, file: Path) -> None:
    from mimir.graph.db.transaction import Graph  # which imports this module

    step = runpy.run_path(str(file))["migrate"]
    for row in await database.read(statement("db/projects"), {}):
        await Graph(database, row["id"], ADMIN).write(step, seconds=limits.LONG_QUERY_SECONDS)


async def _apply(database: Database, cypher: Statement) -> None:
    """Two servers that make one index at once can deadlock, or find that it exists after all."""
    for tries in count(1):
        try:
            await database.write(cypher, {}, limits.LONG_QUERY_SECONDS)
            return
        except (Unavailable, ClientError) as error:
            if isinstance(error, ClientError) and ".Schema." not in (error.code or ""):
                raise MimirError(
                    f"Neo4j refused a migration, which needs version 5.26 or later: {error}"
                ) from None
            if tries == _TRIES:
                raise MimirError(f"A migration kept failing: {error}") from None
            await asyncio.sleep(0.1 * tries)

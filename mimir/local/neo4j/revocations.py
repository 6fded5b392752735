"""Keeps revoked keys revoked when a backup from before their revocation is restored."""

import json
from pathlib import Path
from typing import Any

from mimir.core.base.connection import Connection
from mimir.core.base.errors import MimirError
from mimir.local.files import write_private
from mimir.local.neo4j.database import LocalDatabase


def remember(database: LocalDatabase) -> bool:
    """Save the ids of the revoked keys, before a restore.

    Returns False if they cannot be read. Every key in the backup will then be revoked.
    """
    ids, _ = _read(database.home)
    try:
        ids |= (
            {row["id"] for row in _run(database.start(), "access/keys/revoked")} if database.exists else set()
        )
        readable = True
    except MimirError:
        readable = False
    write_private(
        _file(database.home), json.dumps({"ids": sorted(ids), "due": "listed" if readable else "all"})
    )
    return readable


def apply(home: Path, connection: Connection) -> None:
    """Revoke the saved keys in a restored database, before it is served. The list is kept for later restores."""
    ids, due = _read(home)
    if due:
        _run(connection, "access/keys/revoke_again", ids=sorted(ids) if due == "listed" else None)
        write_private(_file(home), json.dumps({"ids": sorted(ids), "due": None}))


def _file(home: Path) -> Path:
    return home / "revoked.json"


def _read(home: Path) -> tuple[set[str], str | None]:
    noted = json.loads(_file(home).read_bytes()) if _file(home).exists() else {"ids": [], "due": None}
    return set(noted["ids"]), noted["due"]


def _run(connection: Connection, name: str, **parameters: Any) -> list[dict[str, Any]]:
    import asyncio

    from mimir.graph.db.connection import Database
    from mimir.graph.db.statements import statement

    async def run() -> list[dict[str, Any]]:
        async with Database(connection) as database:
            return await database.write(statement(name), parameters)

    return asyncio.run(run())

"""What each server does by itself: ends leases that have run out, and forgets what has expired."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

from mimir.api.server import authentication, telemetry
from mimir.core.access.keys import Key
from mimir.core.access.roles import Role
from mimir.core.base.errors import MimirError
from mimir.graph.db import migrations
from mimir.graph.db.connection import Database
from mimir.graph.db.statements import statement
from mimir.graph.db.transaction import Graph
from mimir.graph.work import leases

_MIMIR = Key(id="mimir", name="mimir", identity="mimir", role=Role.ADMIN)
_SWEEPS_PER_PRUNING = 60

log = logging.getLogger(__name__)


async def sweep_forever(database: Database) -> None:
    """Any number of servers may do this at once, as each lapse is checked under its project's lock."""
    for sweep in count(1):
        await asyncio.sleep(1)
        with _surviving():
            await migrations.pending(database)  # notices a newer release
            for row in await database.read(statement("work/workflow/projects_with_lapses"), {}):
                with _surviving():
                    graph = Graph(database, row["project"], _MIMIR)
                    telemetry.LAPSED_LEASES.inc(await graph.write(leases.lapse))
            if sweep % _SWEEPS_PER_PRUNING == 0:
                authentication.forget_keys()
                await database.write(statement("access/projects/prune_receipts"), {})
                await database.write(statement("access/keys/prune"), {})


@contextmanager
def _surviving() -> Iterator[None]:
    """One failure stops neither the other projects' sweep nor the next."""
    try:
        yield
    except MimirError:
        pass  # requests and /health report a database that is down
    except Exception:
        log.exception("A sweep failed")

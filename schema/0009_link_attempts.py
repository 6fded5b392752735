"""Links the attempts that are already stored to their commits, and gives them search terms."""

from mimir.graph.db.transaction import Transaction
from mimir.graph.history import attempts
from mimir.graph.work.progress import attempt_from


async def migrate(tx: Transaction) -> None:
    await attempts.record_all(tx, [attempt_from(row) for row in await tx.values("plans/attempts")])

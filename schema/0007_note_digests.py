"""Gives each private note the digest by which the index knows a file with its text."""

from mimir.graph.db.transaction import Transaction
from mimir.graph.plans.rewriting import rewrite_notes


async def migrate(tx: Transaction) -> None:
    await rewrite_notes(tx)

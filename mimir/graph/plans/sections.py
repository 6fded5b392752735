"""The parts of a plan that belong to capabilities other than tasks and notes."""

from typing import Protocol

from mimir.core.plans.plan import Plan
from mimir.graph import memory
from mimir.graph.code import index
from mimir.graph.compositions import compositions, presets
from mimir.graph.conversations import conversations, cuts
from mimir.graph.db.transaction import Transaction
from mimir.graph.plans import imports


class Section(Protocol):
    """A module that stores something of its own, and has fields in `Plan` for it."""

    async def export(self, tx: Transaction, plan: Plan) -> None:
        """Fill in its fields of the plan."""

    async def restore(self, tx: Transaction, plan: Plan) -> None:
        """Store its fields of the plan, whose tasks exist by now. Repeating that must change nothing."""


SECTIONS: list[Section] = [index, conversations, cuts, memory, presets, compositions, imports]

"""What compaction took out of conversations, kept so that it can be fetched back."""

import asyncio
from collections.abc import Iterable

from mimir.core.conversations.records import Cut
from mimir.core.conversations.stored import Conversation, CutPart, CutRecord
from mimir.core.plans.plan import Plan
from mimir.core.text.formatting import head
from mimir.core.text.redaction import redact
from mimir.graph.db.nodes.memory import MimirCut
from mimir.graph.db.transaction import Graph, Transaction, not_found


async def save(tx: Transaction, cuts: Iterable[Cut], conversation: Conversation | None = None) -> None:
    owner, id = (conversation.owner, conversation.id) if conversation else (tx.caller.identity, None)
    await _store(
        tx, [CutRecord.model_construct(**dict(cut), owner=owner, conversation_id=id) for cut in cuts]
    )


async def read(graph: Graph, reference: str, offset: int, budget: int | None) -> CutPart:
    for row in await graph.run("conversations/cuts/get", id=reference):
        text = await asyncio.to_thread(redact, row["text"]) if row["shared"] else row["text"]
        rest = text[offset:]
        part = (await asyncio.to_thread(head, rest, budget) or rest[:1]) if budget else rest
        return CutPart(text=part, next_offset=offset + len(part) if len(part) < len(rest) else None)
    raise not_found("cut", reference, graph.project, "reference")


async def export(tx: Transaction, plan: Plan) -> None:
    plan.cuts = [CutRecord.model_validate(row) for row in await tx.values("conversations/cuts/all")]


async def restore(tx: Transaction, plan: Plan) -> None:
    await _store(tx, plan.cuts)


async def _store(tx: Transaction, cuts: Iterable[CutRecord]) -> None:
    rows = [
        MimirCut.stored(
            uid=cut.reference,
            holder=f"conversation {cut.conversation_id}" if cut.conversation_id else f"agent {cut.owner}",
            owner=cut.owner,
            conversation_id=cut.conversation_id,
            text=cut.text,
        )
        for cut in cuts
    ]
    await tx.run("conversations/cuts/save", rows=rows)

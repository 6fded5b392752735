"""Checkpoints, archives and compacts a stored conversation. No other write waits while that is worked out."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from mimir.core.base.errors import Code, Refused
from mimir.core.conversations import checkpoints
from mimir.core.conversations.checkpoints import Revision
from mimir.core.conversations.records import Trigger
from mimir.core.conversations.settings import CompactionSettings
from mimir.core.conversations.stored import (
    CheckpointItems,
    Conversation,
    NewMessage,
    StoredMessage,
    UsageKind,
)
from mimir.graph.conversations import conversations, messages
from mimir.graph.db.transaction import Graph, Transaction

_TRIES = 5

Reviser = Callable[[Conversation, Sequence[StoredMessage]], Revision]


class _Draft(NamedTuple):
    basis: Conversation
    revision: Revision
    counts: list[int]


async def append(graph: Graph, id: str, new: Sequence[NewMessage], prompt_tokens: int | None) -> Conversation:
    """Append, and then take a checkpoint if one is due. One that loses a race is left to the later append."""
    appended = await graph.write(lambda tx: conversations.append(tx, id, new, prompt_tokens), Conversation)
    if not appended.wants_checkpoint:
        return appended
    graph = replace(graph, request=graph.request and f"{graph.request} checkpoint")  # a receipt of its own
    draft = await _draft(graph, appended, checkpoints.checkpoint)

    async def store(tx: Transaction) -> Conversation:
        if await conversations.find(tx, id) != draft.basis:
            return appended
        return await _store(tx, UsageKind.CHECKPOINT, draft)

    return await graph.write(store, Conversation)


async def checkpoint(graph: Graph, id: str, given: CheckpointItems | None) -> Conversation:
    return await _revise(graph, id, UsageKind.CHECKPOINT, partial(checkpoints.checkpoint, given=given))


async def archive(graph: Graph, id: str, keep: int | None) -> Conversation:
    def set_aside(conversation: Conversation, live: Sequence[StoredMessage]) -> Revision:
        kept = conversation.keep_iterations if keep is None else keep
        return checkpoints.archive(live, conversation.iteration - kept)

    return await _revise(graph, id, UsageKind.ARCHIVE, set_aside)


async def make_smaller(
    graph: Graph, id: str, settings: CompactionSettings, trigger: Trigger, budget: int | None
) -> Conversation:
    compact = partial(checkpoints.compact, settings=settings, trigger=trigger, budget=budget)
    return await _revise(graph, id, UsageKind.COMPACTION, compact)


async def _revise(graph: Graph, id: str, kind: UsageKind, reviser: Reviser) -> Conversation:
    """The first write only reads the conversation, or gives a repeated request its first result."""
    seen: list[Conversation] = []

    async def store(draft: _Draft | None, tx: Transaction) -> Conversation | None:
        seen.append(await conversations.owned(tx, id))
        return await _store(tx, kind, draft) if draft and draft.basis == seen[-1] else None

    for tried in range(1 + _TRIES):
        draft = await _draft(graph, seen[-1], reviser) if tried else None
        if revised := await graph.write(partial(store, draft), Conversation):
            return revised
    problem = f"The conversation {id!r} keeps changing, so it was left as it is: retry between appends."
    raise Refused(problem, Code.VERSION_CONFLICT, "id")


async def _draft(graph: Graph, basis: Conversation, reviser: Reviser) -> _Draft:
    revision = await asyncio.to_thread(reviser, basis, await messages.live(graph, basis.id))
    return _Draft(basis, revision, await conversations.count(basis, [it.message for it in revision.added]))


async def _store(tx: Transaction, kind: UsageKind, draft: _Draft) -> Conversation:
    """A copy is changed, since a transaction may be run again."""
    return await conversations.revise(tx, draft.basis.model_copy(), kind, draft.revision, draft.counts)

"""Conversations: fitting one, storing one, checkpoints and cuts."""

import asyncio
from typing import Annotated, Any

from pydantic import Field, ValidationError

from mimir.api.schema.fields import mutation, query
from mimir.core.access.roles import EVERYONE
from mimir.core.base import limits
from mimir.core.base.errors import invalid
from mimir.core.base.record import Count, Cursor, Id, Metadata, Page, PageSize, Text
from mimir.core.conversations.counting import Counter
from mimir.core.conversations.fitting import fit_messages, reachable, sent_beside
from mimir.core.conversations.records import Cut, Fit, Trigger
from mimir.core.conversations.settings import CompactionSettings
from mimir.core.conversations.stored import (
    RECENT_MESSAGES,
    CheckpointItems,
    Conversation,
    ConversationOptions,
    CutPart,
    NewMessage,
    Resumption,
    StoredMessage,
    Usage,
)
from mimir.core.text.llm_models import ModelSettings, Tokens, resolve_budget
from mimir.graph.conversations import conversations as store
from mimir.graph.conversations import cuts as cut_store
from mimir.graph.conversations import messages as message_store
from mimir.graph.conversations import revising
from mimir.graph.db.transaction import Graph, Transaction


@query(EVERYONE)
async def conversation(graph: Graph, id: Id) -> Conversation:
    """One conversation. Workers and QC see only their own, and those shared with their role."""
    return await store.get(graph, id)


@query(EVERYONE)
async def conversations(
    graph: Graph, task_id: Id | None = None, first: PageSize = 50, after: Cursor | None = None
) -> Page[Conversation]:
    """The project's conversations, or those about one task, oldest first."""
    return await store.listed(graph, task_id, first, after)


@query(EVERYONE)
async def conversation_history(
    graph: Graph, id: Id, first: PageSize = 200, after: Cursor | None = None
) -> Page[Usage]:
    """A conversation's usage over time: what was done to it, and its size after each."""
    await store.get(graph, id)
    return await message_store.history(graph, id, first, after)


@query(EVERYONE)
async def conversation_messages(
    graph: Graph, id: Id, archived: bool | None = None, first: PageSize = 50, after: Cursor | None = None
) -> Page[StoredMessage]:
    """A conversation's messages in the order of storing: the archived, the others, or all."""
    await store.get(graph, id)
    return await message_store.listed(graph, id, archived, first, after)


@query(EVERYONE)
async def conversation_recent(graph: Graph, id: Id, last: PageSize = RECENT_MESSAGES) -> list[StoredMessage]:
    """Short-term memory: the last messages appended, oldest first. A new channel has none."""
    return await message_store.recent(graph, id, last) if await store.find(graph, id) else []


@query(EVERYONE)
async def conversation_resume(graph: Graph, id: Id, budget: Tokens | None = None) -> Resumption:
    """The messages to carry on from, within the conversation's budget or another."""
    return await store.resume(graph, id, budget)


@query(EVERYONE)
async def cut(graph: Graph, reference: Id, offset: Count = 0, budget: Tokens | None = None) -> CutPart:
    """What compaction took out, by the reference left in its place: all of it, or `budget` tokens."""
    return await cut_store.read(graph, reference, offset, budget)


@mutation(EVERYONE)
async def conversation_fit(
    graph: Graph,
    messages: list[Metadata],
    budget: Tokens | None = None,
    model: Id | None = None,
    system: Text = "",
    tools: list[Metadata] | None = None,
    memory: Text = "",
    trigger: Trigger = Trigger.TURN,
    settings: Metadata | None = None,
) -> Fit:
    """Fit messages that you keep yourself, storing only what is cut. `settings` are those of [compaction]."""
    allowed, options = resolve_budget(budget, model, ModelSettings()), _settings(settings)
    counter = Counter(allowed.tokenizer, heuristic=options.counting == "heuristic")
    beside = await asyncio.to_thread(sent_beside, system, tools or [], memory, counter)
    fit, work = await asyncio.to_thread(
        fit_messages, messages, allowed, options, counter, trigger=trigger, beside=beside, storing=True
    )
    if made := reachable(work.cuts.values(), fit.messages):
        await graph.write(lambda tx: cut_store.save(tx, made))
    return fit


@mutation(EVERYONE)
async def conversation_save(tx: Transaction, id: Id, options: ConversationOptions) -> Conversation:
    """Start a conversation, or change its options."""
    return await store.save(tx, id, options.given())


@mutation(EVERYONE)
async def conversation_append(
    graph: Graph,
    id: Id,
    messages: Annotated[list[NewMessage], Field(min_length=1, max_length=limits.APPENDED_MESSAGES)],
    prompt_tokens: Annotated[int, Field(ge=0, lt=2**30)] | None = None,
) -> Conversation:
    """Add one iteration, starting the conversation if need be. `promptTokens` is the provider's own total."""
    return await revising.append(graph, id, messages, prompt_tokens)


@mutation(EVERYONE)
async def conversation_checkpoint(graph: Graph, id: Id, items: CheckpointItems | None = None) -> Conversation:
    """Put a summary in the place of the old iterations. Without `items`, they are drawn from the messages."""
    return await revising.checkpoint(graph, id, items)


@mutation(EVERYONE)
async def conversation_compact(
    graph: Graph,
    id: Id,
    budget: Tokens | None = None,
    trigger: Trigger = Trigger.MANUAL,
    settings: Metadata | None = None,
) -> Conversation:
    """Make a stored conversation smaller. `settings` are those of [compaction]."""
    return await revising.make_smaller(graph, id, _settings(settings), trigger, budget)


@mutation(EVERYONE)
async def conversation_archive(graph: Graph, id: Id, keep: Count | None = None) -> Conversation:
    """Set all but the last `keep` iterations aside. They can still be read, and no longer count."""
    return await revising.archive(graph, id, keep)


@mutation(EVERYONE)
async def conversation_delete(tx: Transaction, id: Id) -> str:
    """Delete a conversation with its messages, history and cuts."""
    await store.delete(tx, id)
    return id


@mutation(EVERYONE)
async def cut_save(
    tx: Transaction, cuts: Annotated[list[Cut], Field(max_length=limits.APPENDED_MESSAGES)]
) -> int:
    """Keep what your own compaction took out."""
    await cut_store.save(tx, cuts)
    return len(cuts)


@mutation(EVERYONE)
async def cut_clear(tx: Transaction) -> int:
    """Delete your cuts that belong to no stored conversation, and count them."""
    return int((await tx.values("conversations/cuts/delete"))[0])


def _settings(values: dict[str, Any] | None) -> CompactionSettings:
    try:
        return CompactionSettings.model_validate(values or {})
    except ValidationError as error:
        raise invalid(error, "settings") from None

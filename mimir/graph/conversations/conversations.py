"""Stored conversations. Each change to one adds to its usage, and archives rather than deletes."""

import asyncio
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from mimir.core.access.roles import PLANNERS
from mimir.core.base.errors import Code, Refused
from mimir.core.base.record import Page, compact
from mimir.core.conversations import checkpoints
from mimir.core.conversations.checkpoints import Revision
from mimir.core.conversations.counting import PER_REPLY, Counter
from mimir.core.conversations.messages import read_all
from mimir.core.conversations.stored import (
    DEFAULT_BUDGET,
    Checkpoint,
    Conversation,
    ConversationRecord,
    NewMessage,
    Resumption,
    StoredMessage,
    Usage,
    UsageKind,
)
from mimir.core.plans.plan import Plan
from mimir.core.text.llm_models import ModelSettings, model_budget, resolve_budget
from mimir.graph.conversations import cuts, messages
from mimir.graph.db.connection import Row
from mimir.graph.db.nodes.memory import MimirConversation
from mimir.graph.db.transaction import Graph, Transaction, decoded, every, not_found, page
from mimir.graph.work import files, tasks

_PLAIN = Conversation.model_fields.keys() - {
    "id",
    "task_id",
    "latest",
    "utilization",
    "level",
    "checkpoint_due",
}


async def find(graph: Graph, id: str, *, anyones: bool = False) -> Conversation | None:
    rows = await graph.values("conversations/get", id=id, **({"view": "PM"} if anyones else {}))
    return from_row(rows[0]) if rows else None


async def get(graph: Graph, id: str) -> Conversation:
    """To a caller that may not see it, a conversation does not exist."""
    if found := await find(graph, id):
        return found
    raise not_found("conversation", id, graph.project)


async def owned(graph: Graph, id: str) -> Conversation:
    """A conversation that the caller may change."""
    return _writable(graph, await get(graph, id))


async def listed(graph: Graph, task_id: str | None, first: int, after: str | None) -> Page[Conversation]:
    rows = await graph.values("conversations/list", taskId=task_id, after=int(after or 0), limit=first + 1)
    return page([from_row(row) for row in rows], first, lambda conversation: conversation.position)


async def save(tx: Transaction, id: str, options: Mapping[str, Any]) -> Conversation:
    conversation = (await _owned_or_new(tx, id)).patched(options)
    if options.get("task_id"):
        await tasks.get(tx, options["task_id"])
    if options.keys() & {"model", "budget"}:
        model = conversation.model
        budget = model_budget(model, ModelSettings()) if model else resolve_budget(DEFAULT_BUDGET)
        conversation.budget = options.get("budget") or budget.tokens
        conversation.assumptions = budget.assumptions if conversation.budget == budget.tokens else []
        if not conversation.messages_stored:  # counts that are stored must stay comparable
            conversation.tokenizer = budget.tokenizer
    return await _store(tx, conversation.patched({"updated_at": tx.now}))


async def create(
    tx: Transaction, id: str, owner: str, title: str, task_id: str, new: Sequence[NewMessage]
) -> None:
    """Store a whole conversation for an owner other than the caller."""
    conversation = Conversation(
        id=id, owner=owner, title=title, task_id=task_id, iteration=1, position=tx.positions([0])[0]
    )
    conversation.created_at = tx.now
    added = await _appended(tx, conversation, new)
    await _record(tx, conversation, UsageKind.APPEND, added, Revision(()))


async def append(
    tx: Transaction, id: str, new: Sequence[NewMessage], prompt_tokens: int | None
) -> Conversation:
    conversation = await _owned_or_new(tx, id)
    conversation.iteration += 1
    overhead = conversation.overhead
    added = await _appended(tx, conversation, new)
    if prompt_tokens is not None:
        counted = _tokens_after(conversation, added, ()) - overhead
        conversation.overhead = max(prompt_tokens - counted, 0)
    return await _record(
        tx, conversation, UsageKind.APPEND, added, Revision(()), conversation.overhead - overhead
    )


async def revise(
    tx: Transaction, conversation: Conversation, kind: UsageKind, revision: Revision, counts: Sequence[int]
) -> Conversation:
    """Store a revision of the conversation as it is now, given the tokens of each message that it adds."""
    if kind is UsageKind.CHECKPOINT:
        conversation = conversation.model_copy(update={"checkpoint_iteration": conversation.iteration})
    if revision.cuts:
        await cuts.save(tx, revision.cuts, conversation)
    new = [each._asdict() | {"derived": True} for each in revision.added]
    return await _record(tx, conversation, kind, _numbered(tx, conversation, new, counts), revision)


async def count(conversation: Conversation, new: Sequence[Row]) -> list[int]:
    """The tokens of each message."""
    counter = Counter(conversation.tokenizer)
    return await asyncio.to_thread(lambda: [counter.message(it) for it in read_all(new)])


async def resume(graph: Graph, id: str, budget: int | None) -> Resumption:
    conversation = await get(graph, id)
    live, latest = await messages.live(graph, id), await messages.checkpoint(graph, id)
    return await asyncio.to_thread(checkpoints.resume, conversation, live, latest, budget)


async def delete(tx: Transaction, id: str) -> None:
    await owned(tx, id)
    (paths,) = await tx.values("conversations/delete", id=id)
    await files.prune(tx, paths)


async def export(tx: Transaction, plan: Plan) -> None:
    plan.conversations = [
        ConversationRecord(
            **dict(conversation),
            checkpoint=await messages.checkpoint(tx, conversation.id),
            messages=await every(partial(messages.listed, tx, conversation.id, None)),
            history=await every(partial(messages.history, tx, conversation.id)),
        )
        for conversation in await every(partial(listed, tx, None))
    ]


async def restore(tx: Transaction, plan: Plan) -> None:
    """A conversation that is here already has its own history, and stays as it is."""
    new = {record.id: record for record in plan.conversations if not await find(tx, record.id)}
    positions = tx.positions([record.position for record in new.values()])
    for record, position in zip(new.values(), positions, strict=True):
        if not record.is_whole():
            problem = (
                f"The conversation {record.id!r} lacks some of its messages or history, or repeats them."
            )
            raise Refused(problem, field="conversations")
        await _store(tx, record.patched({"position": position}), record.checkpoint)
        await messages.record(tx, record.id, record.messages, record.history)


def from_row(row: Row) -> Conversation:
    return Conversation.model_validate(decoded(row, "latest")).weighed()


async def _owned_or_new(tx: Transaction, id: str) -> Conversation:
    if found := await find(tx, id, anyones=True):
        return _writable(tx, found)
    return Conversation(id=id, owner=tx.caller.identity, position=tx.positions([0])[0], created_at=tx.now)


def _writable(graph: Graph, conversation: Conversation) -> Conversation:
    if conversation.owner != graph.caller.identity and graph.caller.role not in PLANNERS:
        problem = f"The id {conversation.id!r} belongs to another agent: start a conversation of your own."
        raise Refused(problem, Code.FORBIDDEN, "id")
    return conversation


async def _appended(
    tx: Transaction, conversation: Conversation, new: Sequence[NewMessage]
) -> list[StoredMessage]:
    counts = await count(conversation, [it.message for it in new])
    return _numbered(tx, conversation, [dict(it) for it in new], counts)


def _numbered(
    tx: Transaction, conversation: Conversation, new: Sequence[Row], counts: Sequence[int]
) -> list[StoredMessage]:
    return [
        StoredMessage(
            **{"iteration": conversation.iteration, "position": id} | fields, id=id, tokens=tokens, at=tx.now
        )
        for id, (fields, tokens) in enumerate(zip(new, counts, strict=True), conversation.messages_stored + 1)
    ]


def _tokens_after(
    conversation: Conversation, added: Sequence[StoredMessage], gone: Sequence[StoredMessage]
) -> int:
    return (conversation.tokens or PER_REPLY) + sum(it.tokens for it in added) - sum(it.tokens for it in gone)


async def _record(
    tx: Transaction,
    conversation: Conversation,
    kind: UsageKind,
    added: Sequence[StoredMessage],
    revision: Revision,
    more_overhead: int = 0,
) -> Conversation:
    tokens = _tokens_after(conversation, added, revision.archived) + more_overhead
    usage = Usage(
        id=conversation.latest.id + 1 if conversation.latest else 1,
        iteration=conversation.iteration,
        kind=kind,
        tokens=tokens,
        change=tokens - conversation.tokens,
        steps=list(revision.steps),
        at=tx.now,
    )
    conversation.tokens, conversation.latest, conversation.updated_at = tokens, usage, tx.now
    conversation.messages_stored += len(added)
    conversation.messages_archived += len(revision.archived)
    conversation.tokens_saved += 0 if kind is UsageKind.APPEND else max(-usage.change, 0)
    conversation = await _store(tx, conversation, revision.checkpoint)
    await messages.record(tx, conversation.id, added, [usage], [each.id for each in revision.archived])
    return conversation


async def _store(
    tx: Transaction, conversation: Conversation, taken: Checkpoint | None = None
) -> Conversation:
    conversation = conversation.weighed()
    nested = {"latest": conversation.latest, "checkpoint": taken}
    values = {name: getattr(conversation, name) for name in _PLAIN}
    values |= {name: compact(value.dump()) for name, value in nested.items() if value}
    properties = MimirConversation.stored(**values)
    await tx.run("conversations/save", id=conversation.id, taskId=conversation.task_id, properties=properties)
    return conversation

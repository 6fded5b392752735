"""Memory: remembering, finding, recalling and forgetting."""

from functools import partial
from typing import Annotated

from pydantic import Field

from mimir.api.schema.fields import mutation, query
from mimir.core.access.roles import EVERYONE
from mimir.core.base import limits
from mimir.core.base.record import Cursor, Id, Page, PageSize, Text
from mimir.core.conversations.stored import Author, StoredMessage
from mimir.core.memory.recall import DEFAULT_BUDGET, EPISODES, Recaller, Turn
from mimir.core.memory.records import Memory, MemoryKind, NewMemory, Recollection, Remembered
from mimir.core.text.llm_models import Tokens
from mimir.graph import memory as store
from mimir.graph.conversations import conversations, messages
from mimir.graph.db.transaction import Graph, Transaction
from mimir.graph.memory import Reader


@query(EVERYONE)
async def memories(
    graph: Graph,
    kind: MemoryKind | None = None,
    about: Id | None = None,
    everyone: bool = False,
    first: PageSize = 50,
    after: Cursor | None = None,
) -> Page[Memory]:
    """Your current memories and those shared with your role, latest first. A PM can ask for everyone's."""
    return await store.listed(Reader.of(graph, everyone=everyone), kind, about, first, after)


@query(EVERYONE)
async def memory_search(
    graph: Graph, text: Text, kind: MemoryKind | None = None, first: PageSize = EPISODES
) -> list[Memory]:
    """The memories most relevant to a text."""
    return await store.search(Reader.of(graph), text, kind, first)


@query(EVERYONE)
async def memory_profiles(
    graph: Graph, ids: Annotated[list[Id], Field(max_length=limits.PARTICIPANTS)]
) -> list[Memory]:
    """The procedural memories about these users or agents, and those about nobody in particular."""
    return await store.profiles(Reader.of(graph), ids)


@query(EVERYONE)
async def memory_history(
    graph: Graph, key: Id, about: Id | None = None, first: PageSize = 50, after: Cursor | None = None
) -> Page[Memory]:
    """Every value that a key has had, oldest first."""
    return await store.history(Reader.of(graph), key, about, first, after)


@query(EVERYONE)
async def recall(
    graph: Graph,
    text: Text = "",
    channel: Id | None = None,
    author: Author | None = None,
    budget: Tokens = DEFAULT_BUDGET,
) -> Recollection:
    """What to know before answering `text`: text for the system prompt, and a conversation's last messages."""
    reader = Reader.of(graph)

    async def recent(turn: Turn) -> list[StoredMessage]:
        found = await conversations.find(graph, channel) if channel else None
        return await messages.recent(graph, found.id, turn.limit) if found else []

    async def episodes(turn: Turn) -> list[Memory]:
        return await store.search(reader, turn.text, MemoryKind.EPISODIC, EPISODES)

    recaller = Recaller(recent, partial(store.profiles, reader), episodes)
    return await recaller(text, channel=channel, author=author, budget=budget)


@mutation(EVERYONE)
async def memory_remember(tx: Transaction, memory: NewMemory) -> Remembered:
    """Store a memory. A duplicate merges, and a new value under a key supersedes the old."""
    return await store.remember(tx, memory)


@mutation(EVERYONE)
async def memory_forget(tx: Transaction, id: Id) -> list[str]:
    """Delete a memory, with the earlier values under its key."""
    return await store.forget(tx, id)

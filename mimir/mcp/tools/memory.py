"""The tools for what must outlast an agent: memories, checkpoints and stored conversations."""

from typing import Annotated, Literal

from pydantic import Field

from mimir.core.access.roles import AgentType
from mimir.core.base.record import Count, Id
from mimir.core.conversations.messages import as_json
from mimir.core.conversations.stored import CheckpointItems
from mimir.core.memory.records import MemoryKind
from mimir.core.text.formatting import one_line
from mimir.mcp.agents import Agent
from mimir.mcp.tools.declaration import TEXT_TOKENS, tool

_RECALL_TOKENS = 3_000


@tool(*AgentType)
async def remember(
    agent: Agent,
    text: str,
    key: Annotated[str | None, Field(description="Replaces the memory with this key")] = None,
    files: tuple[str, ...] = (),
    always: Annotated[bool, Field(description="A rule for every briefing")] = False,
    share: Annotated[bool, Field(description="With the whole team")] = False,
) -> str:
    """Keep a lesson for later tasks."""
    stored = await agent.client.memory_remember(
        text,
        kind=MemoryKind.PROCEDURAL if always else MemoryKind.EPISODIC,
        key=key or None,
        files=files,
        shared_with=list(AgentType) if share else [],
    )
    return str(stored)


@tool(*AgentType, read_only=True)
async def recall(agent: Agent, text: str) -> str:
    """Find memories that bear on text."""
    found = await agent.client.recall(text, budget=_RECALL_TOKENS)
    return "\n".join([found.system.strip(), *map(str, found.failures)])


@tool(*AgentType)
async def forget(agent: Agent, id: Id) -> str:
    """Delete a memory."""
    return f"Forgot {', '.join(await agent.client.memory_forget(id))}."


@tool(*AgentType)
async def checkpoint(
    agent: Agent,
    task_id: Id,
    completed: tuple[str, ...] = (),
    in_progress: tuple[str, ...] = (),
    pending: tuple[str, ...] = (),
    errors: tuple[str, ...] = (),
) -> str:
    """Save where a long task stands. Whoever next takes it in your role is briefed with this."""
    items = CheckpointItems.parse(
        {"completed": completed, "in_progress": in_progress, "pending": pending, "errors": errors}
    )
    id = f"{one_line((await agent.client.me()).name, 60)}/{one_line(task_id, 130)}"
    await agent.client.conversation_save(id, task_id=task_id, shared_with=[agent.role])
    await agent.client.conversation_checkpoint(id, **dict(items))
    return f"Saved in the conversation {id}."


@tool(*AgentType)
async def conversation(
    agent: Agent, action: Literal["stats", "compact", "resume", "fetch"], id: Id, offset: Count = 0
) -> str:
    """Act on a stored conversation, or fetch what a cut-… reference stands for."""
    if action == "fetch":
        part = await agent.client.cut(id, offset=offset, budget=TEXT_TOKENS)
        return part.text + (
            f"\nThere is more: call again with offset={part.next_offset}." if part.next_offset else ""
        )
    if action == "resume":  # JSON takes more tokens than the text in it
        return as_json((await agent.client.conversation_resume(id, budget=TEXT_TOKENS * 2 // 3)).messages)
    act = agent.client.conversation_compact if action == "compact" else agent.client.conversation
    return str(await act(id))

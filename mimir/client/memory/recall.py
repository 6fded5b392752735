"""`Recall`: one call that gathers what an agent should know before it answers."""

from typing import Any

from mimir.client.clients import AsyncClient
from mimir.core.conversations.stored import RECENT_MESSAGES, StoredMessage
from mimir.core.memory.recall import (
    EPISODES,
    EpisodeProvider,
    ErrorHook,
    MessageProvider,
    ProfileProvider,
    Recaller,
    Turn,
)
from mimir.core.memory.records import Memory, MemoryKind


class Recall(Recaller):
    """`await Recall()(message)` gives text for the system prompt and the recent messages.

    Each provider is an async function, and by default reads from Mimir. One that raises, or takes over
    `timeout` seconds, is passed to `on_error(name, error)` and named in the result.
    """

    def __init__(
        self,
        client: AsyncClient | None = None,
        *,
        messages: MessageProvider | None = None,
        profiles: ProfileProvider | None = None,
        episodes: EpisodeProvider | None = None,
        on_error: ErrorHook | None = None,
        timeout: float = 5,
        recent: int = RECENT_MESSAGES,
    ) -> None:
        self.client = client or AsyncClient()
        super().__init__(
            messages or self._stored_messages,
            profiles or self.client.memory_profiles,
            episodes or self._stored_episodes,
            on_error,
            timeout,
            recent,
        )

    @staticmethod
    async def discord_history(turn: Turn) -> list[Any]:
        """A provider of messages that reads a discord.py message's channel, so that none need be stored."""
        latest_first = [each async for each in turn.source.channel.history(limit=turn.limit)]
        return latest_first[::-1]

    async def _stored_messages(self, turn: Turn) -> list[StoredMessage]:
        return await self.client.conversation_recent(turn.channel, turn.limit) if turn.channel else []

    async def _stored_episodes(self, turn: Turn) -> list[Memory]:
        return await self.client.memory_search(turn.text, kind=MemoryKind.EPISODIC, first=EPISODES)

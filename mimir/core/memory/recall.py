"""Asks the providers of memory concurrently. One that fails is reported, and the others are still used."""

import asyncio
import inspect
import logging
import re
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, TypeVar

from mimir.core.base import limits
from mimir.core.base.errors import MimirError
from mimir.core.base.record import distinct
from mimir.core.conversations.chat import is_discord, new_message
from mimir.core.conversations.messages import read
from mimir.core.conversations.stored import RECENT_MESSAGES, Author, NewMessage
from mimir.core.memory.prompt import compose
from mimir.core.memory.records import NewMemory, ProviderFailure, Recollection
from mimir.core.text.llm_models import resolve_budget

T = TypeVar("T")

log = logging.getLogger(__name__)

DEFAULT_BUDGET = 4_000
EPISODES = 10

_MENTION = re.compile(r"\[([\w.@-]{2,64})\]|<@!?(\d{1,20})>")


@dataclass(frozen=True)
class Turn:
    """What providers are told: the message that is being answered, and where."""

    text: str
    channel: str | None
    author: Author | None
    limit: int  # of recent messages
    source: Any  # as the caller gave it


MessageProvider = Callable[[Turn], Awaitable[Iterable[Any]]]
ProfileProvider = Callable[[list[str]], Awaitable[Iterable[Any]]]
EpisodeProvider = Callable[[Turn], Awaitable[Iterable[Any]]]
ErrorHook = Callable[[str, Exception], object]


@dataclass
class Recaller:
    messages: MessageProvider
    profiles: ProfileProvider
    episodes: EpisodeProvider
    on_error: ErrorHook | None = None
    timeout: float = 5
    recent: int = RECENT_MESSAGES

    async def __call__(
        self,
        message: Any = "",
        *,
        channel: str | None = None,
        author: Author | str | None = None,
        budget: int = DEFAULT_BUDGET,
    ) -> Recollection:
        """What to know before answering `message`: some text, or a message of any shape, discord.py's too."""
        budget = resolve_budget(budget).tokens
        current = new_message({"role": "user", "content": message} if isinstance(message, str) else message)
        if author:
            current.author = author if isinstance(author, Author) else Author.parse({"id": str(author)})
        name = channel
        if is_discord(message):
            channel = channel or str(message.channel.id)
            name = getattr(message.channel, "name", None) or channel
        turn = Turn(read(current.message).text, channel, current.author, self.recent, message)
        failures: list[ProviderFailure] = []
        async with asyncio.TaskGroup() as group:
            people = group.create_task(self._people(turn, current, failures))
            episodes = group.create_task(
                self._ask("episodes", lambda: self.episodes(turn), _memory, failures)
            )
        messages, participants, profiles = people.result()
        return await asyncio.to_thread(
            compose,
            channel=name,
            now=datetime.now(UTC),
            participants=participants,
            messages=messages,
            profiles=profiles,
            episodes=episodes.result(),
            failures=sorted(failures, key=lambda failure: failure.provider),
            budget=budget,
        )

    async def _people(
        self, turn: Turn, current: NewMessage, failures: list[ProviderFailure]
    ) -> tuple[list[NewMessage], list[Author], list[NewMemory]]:
        """The recent messages, their participants, and the participants' profiles."""
        messages = await self._ask("messages", lambda: self.messages(turn), _message, failures)
        if current.message.get("content") and not _is_among(current, messages):
            messages.append(current)
        messages = messages[-self.recent :]
        latest_first = [current, *reversed(messages)]
        named = {it.author.id: it.author.name for it in (*messages, current) if it.author and it.author.name}
        authors = distinct([it.author.id for it in latest_first if it.author])
        mentions = (found for it in latest_first for found in _MENTION.finditer(read(it.message).text))
        ids = distinct([*authors, *(found[1] or found[2] for found in mentions)])[: limits.PARTICIPANTS]
        profiles = await self._ask("profiles", lambda: self.profiles(ids), _memory, failures)
        order = {id: place for place, id in enumerate([*ids[:1], None, *ids[1:]])}
        profiles.sort(key=lambda memory: order.get(memory.about, len(order)))
        # An id that was only typed counts if the caller knows someone by it.
        known = {*authors, *(memory.about for memory in profiles)}
        return messages, [Author(id=id, name=named.get(id, "")) for id in ids if id in known], profiles

    async def _ask(
        self,
        provider: str,
        call: Callable[[], Awaitable[Iterable[Any]]],
        convert: Callable[[Any], T],
        failures: list[ProviderFailure],
    ) -> list[T]:
        try:
            async with asyncio.timeout(self.timeout):
                return [convert(each) for each in await call()]
        except Exception as error:
            reason = str(error) if isinstance(error, MimirError) else f"It raised {type(error).__name__}."
            failures.append(
                ProviderFailure(
                    provider=provider, reason="It timed out." if isinstance(error, TimeoutError) else reason
                )
            )
            await self._report(provider, error)
            return []

    async def _report(self, provider: str, error: Exception) -> None:
        if self.on_error is None:
            log.warning("The provider of %s failed: %r", provider, error)
            return
        try:
            if inspect.isawaitable(pending := self.on_error(provider, error)):
                await asyncio.wait_for(pending, self.timeout)
        except Exception:
            log.exception("The error hook failed.")


def _message(source: Any) -> NewMessage:
    message = new_message(source)
    read(message.message)  # one that cannot be read is its provider's failure
    return message


def _memory(source: Any) -> NewMemory:
    if isinstance(source, NewMemory):
        return source
    return NewMemory.parse({"text": source} if isinstance(source, str) else source)


def _is_among(current: NewMessage, messages: Sequence[NewMessage]) -> bool:
    if current.external_id:
        return any(each.external_id == current.external_id for each in messages)
    return any(
        last.message == current.message
        and (not (current.author and last.author) or last.author.id == current.author.id)
        for last in messages[-1:]
    )

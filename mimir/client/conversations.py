"""Stored conversations, their checkpoints, and cuts."""

from collections.abc import Mapping, Sequence
from typing import Any

from mimir.client.transport.operations import Call, operation
from mimir.core.base.record import Page
from mimir.core.conversations.chat import new_message
from mimir.core.conversations.records import Cut, Fit, Trigger
from mimir.core.conversations.stored import (
    CheckpointItems,
    Conversation,
    ConversationOptions,
    CutPart,
    Resumption,
    StoredMessage,
    Usage,
)


class ConversationOperations:
    @operation
    def conversation(self, id: str) -> Call[Conversation]:
        return Call("conversation", Conversation, id=id)

    @operation
    def conversations(
        self, *, task_id: str | None = None, first: int | None = None, after: str | None = None
    ) -> Call[Page[Conversation]]:
        return Call("conversations", Page[Conversation], task_id=task_id, first=first, after=after)

    @operation
    def conversation_history(
        self, id: str, *, first: int | None = None, after: str | None = None
    ) -> Call[Page[Usage]]:
        return Call("conversationHistory", Page[Usage], id=id, first=first, after=after)

    @operation
    def conversation_messages(
        self, id: str, *, archived: bool | None = None, first: int | None = None, after: str | None = None
    ) -> Call[Page[StoredMessage]]:
        return Call(
            "conversationMessages", Page[StoredMessage], id=id, archived=archived, first=first, after=after
        )

    @operation
    def conversation_recent(self, id: str, last: int | None = None) -> Call[list[StoredMessage]]:
        return Call("conversationRecent", list[StoredMessage], id=id, last=last)

    @operation
    def conversation_resume(self, id: str, *, budget: int | None = None) -> Call[Resumption]:
        return Call("conversationResume", Resumption, id=id, budget=budget)

    @operation
    def conversation_fit(
        self,
        messages: Sequence[Mapping[str, Any]],
        *,
        budget: int | None = None,
        model: str | None = None,
        system: str | None = None,
        tools: Sequence[Mapping[str, Any]] | None = None,
        memory: str | None = None,
        trigger: Trigger | str | None = None,
        settings: Mapping[str, Any] | None = None,
    ) -> Call[Fit]:
        """Fit on the server. `ContextWindow` does the same here, and is quicker from turn to turn."""
        beside = {"system": system, "tools": tools, "memory": memory}
        limit = {"budget": budget, "model": model}
        return Call(
            "conversationFit", Fit, messages=messages, **limit, **beside, trigger=trigger, settings=settings
        )

    @operation
    def conversation_save(self, /, id: str, **options: Any) -> Call[Conversation]:
        """The options are the fields of `ConversationOptions`, such as `task_id`, `model` and `shared_with`."""
        return Call("conversationSave", Conversation, id=id, options=ConversationOptions.parse(options))

    @operation
    def conversation_append(
        self, id: str, messages: Sequence[Any], *, prompt_tokens: int | None = None
    ) -> Call[Conversation]:
        """Messages may be OpenAI's, Anthropic's, LangChain's or discord.py's, or `{"message", "author"}`."""
        new = [new_message(message) for message in messages]
        return Call("conversationAppend", Conversation, id=id, messages=new, prompt_tokens=prompt_tokens)

    @operation
    def conversation_checkpoint(self, /, id: str, **items: Sequence[str]) -> Call[Conversation]:
        """Give `completed`, `in_progress`, `pending` and `errors`, or none to have them drawn from the messages."""
        return Call(
            "conversationCheckpoint",
            Conversation,
            id=id,
            items=CheckpointItems.parse(items) if items else None,
        )

    @operation
    def conversation_compact(
        self, /, id: str, *, budget: int | None = None, trigger: Trigger | str | None = None, **settings: Any
    ) -> Call[Conversation]:
        """Further arguments are settings of `[compaction]`, such as `strategy`."""
        return Call(
            "conversationCompact", Conversation, id=id, budget=budget, trigger=trigger, settings=settings
        )

    @operation
    def conversation_archive(self, id: str, *, keep: int | None = None) -> Call[Conversation]:
        return Call("conversationArchive", Conversation, id=id, keep=keep)

    @operation
    def conversation_delete(self, id: str) -> Call[str]:
        return Call("conversationDelete", str, id=id)

    @operation
    def cut(self, reference: str, *, offset: int | None = None, budget: int | None = None) -> Call[CutPart]:
        return Call("cut", CutPart, reference=reference, offset=offset, budget=budget)

    @operation
    def cut_save(self, cuts: Sequence[Cut]) -> Call[int]:
        return Call("cutSave", int, cuts=cuts)

    @operation
    def cut_clear(self) -> Call[int]:
        return Call("cutClear", int)

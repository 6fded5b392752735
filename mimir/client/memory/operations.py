"""Remembering, finding, recalling and forgetting."""

from collections.abc import Sequence
from typing import Any

from mimir.client.transport.operations import Call, operation
from mimir.core.base.record import Page
from mimir.core.conversations.stored import Author
from mimir.core.memory.records import Memory, MemoryKind, NewMemory, Recollection, Remembered


class MemoryOperations:
    @operation
    def memories(
        self,
        *,
        kind: MemoryKind | None = None,
        about: str | None = None,
        everyone: bool = False,
        first: int | None = None,
        after: str | None = None,
    ) -> Call[Page[Memory]]:
        return Call(
            "memories", Page[Memory], kind=kind, about=about, everyone=everyone, first=first, after=after
        )

    @operation
    def memory_search(
        self, text: str, *, kind: MemoryKind | None = None, first: int | None = None
    ) -> Call[list[Memory]]:
        return Call("memorySearch", list[Memory], text=text, kind=kind, first=first)

    @operation
    def memory_profiles(self, ids: Sequence[str]) -> Call[list[Memory]]:
        return Call("memoryProfiles", list[Memory], ids=ids)

    @operation
    def memory_history(
        self, key: str, *, about: str | None = None, first: int | None = None, after: str | None = None
    ) -> Call[Page[Memory]]:
        return Call("memoryHistory", Page[Memory], key=key, about=about, first=first, after=after)

    @operation
    def recall(
        self,
        text: str = "",
        *,
        channel: str | None = None,
        author: str | None = None,
        budget: int | None = None,
    ) -> Call[Recollection]:
        """Recall on the server, in one request. `mimir.Recall` takes providers of your own."""
        who = Author.parse({"id": author}) if author else None
        return Call("recall", Recollection, text=text, channel=channel, author=who, budget=budget)

    @operation
    def memory_remember(self, /, text: str, **fields: Any) -> Call[Remembered]:
        """Further arguments are the fields of `NewMemory`, such as `kind`, `key`, `about` and `shared_with`."""
        return Call("memoryRemember", Remembered, memory=NewMemory.parse({"text": text, **fields}))

    @operation
    def memory_forget(self, id: str) -> Call[list[str]]:
        return Call("memoryForget", list[str], id=id)

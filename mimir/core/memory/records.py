"""Memories, and what recalling them gives."""

import hashlib
import unicodedata
from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import AfterValidator, Field

from mimir.core.access.roles import AgentType
from mimir.core.base import limits
from mimir.core.base.record import Choice, Count, FilePath, Id, Record, Title, compact, distinct
from mimir.core.conversations.stored import Author, Line
from mimir.core.text.packing import Omission

if TYPE_CHECKING:
    from langchain_core.messages import BaseMessage


class MemoryKind(Choice):
    """Procedural: background and preferences, always recalled. Episodic: events and lessons, when relevant."""

    PROCEDURAL = "procedural"
    EPISODIC = "episodic"


class NewMemory(Record):
    """Something to remember."""

    text: Title
    kind: MemoryKind = MemoryKind.EPISODIC
    about: Id | None = Field(None, description="The id of the user or agent that it concerns.")
    key: Id | None = Field(
        None, description="A later memory with this key, about the same one, supersedes it."
    )
    source: Line = Field("", description="Where it was learned.")
    task_id: Id | None = None
    files: Annotated[list[FilePath], Field(max_length=limits.BATCH_SIZE), AfterValidator(distinct)] = []
    shared_with: list[AgentType] = Field(
        [], description="The roles that recall it too; all three for the project."
    )

    @property
    def gist(self) -> str:
        """A hash for finding duplicates. It ignores case, spacing and a final full stop."""
        text = " ".join(unicodedata.normalize("NFKC", self.text).casefold().split()).removesuffix(".")
        return hashlib.sha256(compact([self.about, text]).encode()).hexdigest()[:32]


class Memory(NewMemory):
    """Something remembered."""

    id: Id
    owner: Id
    times: Count = Field(1, description="How often it was stored.")
    position: Count = Field(0, description="Its place in the order in which memories were last stored.")
    created_at: datetime
    superseded_at: datetime | None = None


class Remembered(Record):
    """What storing a memory did. It holds no text, so that none outlasts forgetting."""

    id: str
    merged: bool = Field(description="It was known already.")
    supersedes: str | None = Field(None, description="The memory that had its key.")

    def __str__(self) -> str:
        ending = f", in place of {self.supersedes}." if self.supersedes else "."
        return f"{'Merged with' if self.merged else 'Remembered as'} {self.id}{ending}"


class ProviderFailure(Record):
    """A source of memory that failed or timed out."""

    provider: str
    reason: str

    def __str__(self) -> str:
        return f"The {self.provider} are missing. {self.reason}"


class Recollection(Record):
    """Text for the system prompt, and the recent messages, oldest first. Together they fit the budget."""

    system: str
    messages: list[dict[str, Any]]
    participants: list[Author]
    tokens: int
    left_out: list[Omission]
    failures: list[ProviderFailure]

    def langchain_messages(self) -> "list[BaseMessage]":
        """The messages as LangChain's own, which needs the extra `langchain`."""
        from langchain_core.messages import convert_to_messages

        return convert_to_messages(self.messages)

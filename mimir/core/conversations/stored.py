"""A conversation that the server keeps: its messages, its usage over time and its checkpoint."""

from datetime import datetime
from typing import Annotated, Any

from pydantic import Field

from mimir.core.access.roles import AgentType
from mimir.core.base import limits
from mimir.core.base.record import Choice, Count, Id, Metadata, Record
from mimir.core.conversations.records import CompactionStep, Cut
from mimir.core.conversations.settings import Share
from mimir.core.text.llm_models import Tokens
from mimir.core.text.tokens import DEFAULT_TOKENIZER, Tokenizer

DEFAULT_BUDGET = 120_000
RECENT_MESSAGES = 15

Line = Annotated[str, Field(max_length=limits.TITLE_CHARACTERS)]
Lines = Annotated[list[Line], Field(max_length=limits.BATCH_SIZE)]
Iterations = Annotated[int, Field(ge=1, lt=2**31)]


class ConversationOptions(Record):
    """How a conversation is kept. On one that exists, an option that is left out stays as it is."""

    title: Line = ""
    task_id: Id | None = Field(None, description="The task whose briefing resumes from it.")
    shared_with: list[AgentType] = Field([], description="The roles that may read it, besides its owner.")
    model: Id | None = None
    budget: Tokens | None = Field(None, description="Else the model's, else 120,000 tokens.")
    warn_at: Share = 0.8
    critical_at: Share = 0.95
    checkpoint_at: Share = Field(0.7, description="Past this share of the budget, a checkpoint is due.")
    auto_checkpoint: bool = Field(False, description="Take a checkpoint that is due without being asked.")
    checkpoint_every: Iterations | None = Field(None, description="Also take one every so many iterations.")
    keep_iterations: Iterations = Field(5, description="The iterations that a checkpoint keeps whole.")


class UsageLevel(Choice):
    """How near a conversation is to its budget."""

    OK = "ok"
    WARNING = "warning"
    CRITICAL = "critical"


class UsageKind(Choice):
    """What changed a conversation's size."""

    APPEND = "append"
    COMPACTION = "compaction"
    CHECKPOINT = "checkpoint"
    ARCHIVE = "archive"


class Usage(Record):
    """One thing that was done to a conversation, and its size after that."""

    id: Count
    iteration: Count
    kind: UsageKind
    tokens: Count
    change: int = Field(description="The tokens that it added, or if negative saved.")
    steps: list[CompactionStep] = []
    at: datetime


class Conversation(ConversationOptions):
    """A stored conversation. Each append is an iteration."""

    id: Id
    owner: Id
    budget: Tokens = DEFAULT_BUDGET
    tokenizer: Tokenizer = DEFAULT_TOKENIZER
    assumptions: list[str] = Field([], description="What was assumed about the model.")
    iteration: Count = 0
    tokens: Count = Field(0, description="What its messages take, but for the archived, with the overhead.")
    overhead: Count = Field(0, description="What the provider last counted beyond the messages.")
    utilization: float = Field(0, description="The share of the budget that is taken.")
    level: UsageLevel = UsageLevel.OK
    checkpoint_due: bool = False
    checkpoint_iteration: Count | None = Field(None, description="When the latest checkpoint was taken.")
    messages_stored: Count = 0
    messages_archived: Count = 0
    peak_tokens: Count = 0
    tokens_saved: int = 0
    latest: Usage | None = None
    position: Count = Field(0, description="Its place in the order of creation.")
    created_at: datetime | None = None
    updated_at: datetime | None = None

    def __str__(self) -> str:
        due = " A checkpoint is due." if self.checkpoint_due else ""
        size = f"{self.tokens:,} of {self.budget:,} tokens ({self.utilization:.0%}, {self.level})"
        return f"Conversation {self.id} is at iteration {self.iteration:,}, with {size}.{due}"

    def weighed(self) -> "Conversation":
        """A copy with `utilization`, `level`, `checkpoint_due` and `peak_tokens` worked out from its tokens."""
        share = self.tokens / self.budget
        warning = UsageLevel.WARNING if share >= self.warn_at else UsageLevel.OK
        derived = {
            "utilization": round(share, 4),
            "level": UsageLevel.CRITICAL if share >= self.critical_at else warning,
            "checkpoint_due": share > self.checkpoint_at and self.checkpoint_iteration != self.iteration,
            "peak_tokens": max(self.peak_tokens, self.tokens),
        }
        return self.model_copy(update=derived)

    @property
    def wants_checkpoint(self) -> bool:
        since = self.iteration - (self.checkpoint_iteration or 0)
        return (self.auto_checkpoint and self.checkpoint_due) or since >= (self.checkpoint_every or 2**31)


class Author(Record):
    """Who wrote a message: a user or an agent."""

    id: Id
    name: Line = ""


class NewMessage(Record):
    """A message to store."""

    message: Metadata = Field(description="In OpenAI's or Anthropic's shape. It comes back as it is.")
    author: Author | None = None
    external_id: Id | None = Field(None, description="Its id where it came from, such as a chat service.")


class StoredMessage(NewMessage):
    """A message in a conversation."""

    id: Count
    iteration: Count
    position: Count = Field(
        description="Its place in the conversation: its id, or that of one it stands for."
    )
    tokens: Count
    derived: bool = Field(False, description="Mimir wrote it: a summary, or a copy with its output pruned.")
    archived: bool = False
    archived_by: Count | None = Field(None, description="The entry of the history that archived it.")
    at: datetime


class CheckpointItems(Record):
    """Where some work stands."""

    completed: Lines = []
    in_progress: Lines = []
    pending: Lines = []
    errors: Lines = []


class Checkpoint(CheckpointItems):
    """Where the work stood at one iteration, and the text of the message that says so."""

    iteration: Count
    text: str


class Resumption(Record):
    """What a fresh agent starts from: the goal, the checkpoint's message and the iterations kept since."""

    messages: list[dict[str, Any]]
    tokens: int
    checkpoint: Checkpoint | None
    warnings: list[str]


class CutPart(Record):
    """Some of a text that was cut."""

    text: str
    next_offset: int | None = Field(description="Where the rest starts, if there is more.")


class ConversationRecord(Conversation):
    """A conversation in an export."""

    checkpoint: Checkpoint | None = None
    messages: list[StoredMessage] = []
    history: list[Usage] = []

    def is_whole(self) -> bool:
        """Whether its messages and usage are numbered with no gaps, and its total covers its live messages."""
        live = sum(message.tokens for message in self.messages if not message.archived)
        return (
            [message.id for message in self.messages] == list(range(1, self.messages_stored + 1))
            and [usage.id for usage in self.history]
            == list(range(1, (self.latest.id if self.latest else 0) + 1))
            and self.tokens >= live + self.overhead
        )


class CutRecord(Cut):
    """A cut in an export."""

    owner: Id
    conversation_id: Id | None = None

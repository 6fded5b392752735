"""What fitting a conversation reports."""

import hashlib
from datetime import datetime
from typing import Any

from pydantic import Field

from mimir.core.base.record import Choice, Count, Id, Record, Text
from mimir.core.text.decoding import repair_surrogates
from mimir.core.text.llm_models import Budget


class Trigger(Choice):
    """Why a conversation is fitted. `manual` and `overflow` compact it even below the threshold."""

    TURN = "turn"
    TOOL_CALL = "tool_call"
    MANUAL = "manual"
    OVERFLOW = "overflow"


class Ledger(Record):
    """Tokens by segment."""

    system: int = 0
    tools: int = 0
    memory: int = 0
    history: int = 0
    tool_output: int = 0

    @property
    def total(self) -> int:
        return self.system + self.tools + self.memory + self.history + self.tool_output


class CompactionStep(Record):
    """One thing that was done to a conversation, or tried."""

    name: Id
    tokens_before: Count
    tokens_after: Count
    undone: bool = Field(False, description="It gained too little to be kept.")


class Cut(Record):
    """Text that was taken out of a conversation, and the reference left in its place."""

    reference: Id
    text: Text

    @classmethod
    def of(cls, text: str) -> "Cut":
        text = repair_surrogates(text)
        return cls.model_construct(
            reference=f"cut-{hashlib.sha256(text.encode()).hexdigest()[:12]}", text=text
        )


class Snapshot(Record):
    """What crossed to the model in one call. Equal hashes mean an equal request."""

    at: datetime
    trigger: Trigger
    model: str | None
    messages: int
    tools: int
    messages_hash: str
    system_hash: str
    tools_hash: str
    tokens: int
    utilization: float
    ledger: Ledger
    steps: list[CompactionStep]


class Fit(Record):
    """The messages to send, in the shape that they came in."""

    messages: list[Any]
    sources: list[int] = Field(description="For each message, the index of the one whose place it has.")
    changed: bool
    tokens_before: int
    tokens_after: int
    tokens_saved: int
    utilization: float = Field(description="The share of the budget that is taken, from 0 to 1.")
    warnings: list[str]
    ledger: Ledger
    budget: Budget
    steps: list[CompactionStep]


class WindowStats(Record):
    """Totals over every call to one window."""

    calls: int = 0
    compactions: int = 0
    tokens_saved: int = 0
    peak_tokens: int = 0
    mismatches: int = Field(0, description="Heuristic totals that were off by more than the tolerance.")

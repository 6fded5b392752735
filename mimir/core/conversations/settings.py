"""The settings of compaction, and of the file that monitors it."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from mimir.core.base.record import Choice
from mimir.core.base.settings import Section
from mimir.core.text.llm_models import Tokens

Share = Annotated[float, Field(gt=0, le=1)]


class Strategy(Choice):
    """How a conversation is made smaller. `smart` prunes, then summarizes, and truncates only if it must."""

    SMART = "smart"
    TRUNCATE = "truncate"
    SLIDING_WINDOW = "sliding_window"
    PRUNE_TOOL_OUTPUTS = "prune_tool_outputs"
    SUMMARIZE = "summarize"


class CompactionSettings(Section):
    """When and how a conversation is compacted."""

    table = "compaction"

    strategy: Strategy = Strategy.SMART
    threshold: Share = Field(0.8, description="The share of the budget at which compaction starts.")
    target: Share | None = Field(None, description="The share that it aims for; else 7/8 of the threshold.")
    min_gain: float = Field(0.05, ge=0, lt=1, description="A step that saves a smaller share is undone.")
    max_attempts: int = Field(3, ge=1, le=100, description="How often a strategy's steps are tried.")
    keep_recent: int = Field(10, ge=0, description="The messages that the first attempt leaves alone.")
    window_messages: int = Field(20, ge=1, description="The messages that the sliding window keeps.")
    summary_tokens: Tokens | None = Field(
        None, description="The most that a summary may take. Unset: 1,000, or more to hold the user's words."
    )
    tool_output_tokens: Tokens = Field(10_000, description="The most that one tool output may take.")
    tool_budgets: dict[str, Tokens] = Field({}, description="The same, for tools by name.")
    protected_tools: list[str] = Field([], description="Tools whose output is never pruned.")
    counting: Literal["exact", "heuristic"] = "exact"
    validate_counts: bool = Field(False, description="Check each heuristic total against the exact one.")
    tolerance: float = Field(0.1, ge=0, description="A heuristic total further off than this is logged.")

    @property
    def aim(self) -> float:
        return min(self.target or self.threshold * 7 / 8, self.threshold)


class MonitorSettings(Section):
    """The file that records what is sent to the model."""

    table = "monitor"

    path: Path | None = Field(None, description="The file to append to; else nothing is written.")
    format: Literal["human", "json"] = "human"
    background: bool = Field(False, description="Write from another thread, so that no call waits.")

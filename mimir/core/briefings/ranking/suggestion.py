"""What the ranking returns."""

from pydantic import Field

from mimir.core.base.record import Record


class Suggestion(Record):
    """Lines that a task is likely to need, and why."""

    path: str
    start_line: int
    end_line: int
    symbol: str = Field("", description="The definition or heading that the lines belong to.")
    score: float
    reasons: list[str] = []
    tokens: int = Field(0, description="What the lines cost in o200k_base, without a header.")

"""What an attempt's agent used, and what attempts cost together. An unknown price is never taken for 0."""

from collections.abc import Iterable
from typing import Annotated, Self

from pydantic import Field

from mimir.core.base.record import Id, Long, Record

TokenCount = Annotated[Long, Field(ge=0, lt=2**53)]
Dollars = Annotated[float, Field(ge=0, allow_inf_nan=False)]

UNKNOWN_MODEL = "unknown"


class ModelUsage(Record):
    """The tokens that one model took and gave."""

    model: Id = UNKNOWN_MODEL
    input_tokens: TokenCount = Field(Long(0), description="With those that were cached.")
    cached_tokens: TokenCount = Field(Long(0), description="The input that was read from a cache.")
    output_tokens: TokenCount = Field(Long(0), description="With those of its reasoning.")
    cost_usd: Dollars | None = Field(None, description="None if its price is not known.")


class AgentRun(Record):
    """What ran under a lease. With no models it cost nothing, as when the tests alone reviewed."""

    program: Id | None = None
    models: Annotated[list[ModelUsage], Field(max_length=100)] = []
    conversation_id: Id | None = Field(None, description="Of its transcript. The server sets it.")


class Spending(Record):
    """The tokens and the known costs of some attempts."""

    input_tokens: Long = Long(0)
    cached_tokens: Long = Long(0)
    output_tokens: Long = Long(0)
    cost_usd: float | None = Field(0, description="The sum of the known costs. None if no cost is known.")
    unpriced_attempts: int = Field(0, description="Those whose cost is not in the sum, or not all of it.")

    @classmethod
    def of(cls, attempts: Iterable[list[ModelUsage]]) -> Self:
        attempts = list(attempts)
        models = [it for attempt in attempts for it in attempt]
        known = [it.cost_usd for it in models if it.cost_usd is not None]
        return cls(
            input_tokens=Long(sum(it.input_tokens for it in models)),
            cached_tokens=Long(sum(it.cached_tokens for it in models)),
            output_tokens=Long(sum(it.output_tokens for it in models)),
            cost_usd=round(sum(known), 8) if known or not models else None,
            unpriced_attempts=sum(any(it.cost_usd is None for it in attempt) for attempt in attempts),
        )

    def __str__(self) -> str:
        cost = "unknown" if self.cost_usd is None else dollars(self.cost_usd)
        return f"{cost} ({self.unpriced_attempts:,} unpriced)" if self.unpriced_attempts else cost


def dollars(amount: float) -> str:
    return f"${amount:,.2f}" if amount >= 0.1 or not amount else f"${amount:.4f}"

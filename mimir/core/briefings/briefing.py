"""A briefing: the text for an agent's prompt, inside a token budget."""

from pydantic import Field

from mimir.core.access.roles import AgentType
from mimir.core.base.record import Count, Id, Record
from mimir.core.text.llm_models import Budget, Tokens, resolve_budget
from mimir.core.text.packing import Packed
from mimir.core.text.tokens import Tokenizer

DEFAULT_BUDGET = 8_000


class BriefingOptions(Record):
    """How large a briefing may be. With a budget and a model, the smaller holds."""

    budget: Tokens | None = None
    model: Id | None = None
    tokenizer: Tokenizer | None = None
    max_files: Count | None = None
    max_file_tokens: Tokens | None = None

    @property
    def is_lean(self) -> bool:
        """With no size named there is none to fill: it shows little code, and stays under the default budget."""
        return self.budget is None and self.model is None

    def resolved(self) -> Budget:
        budget = resolve_budget(self.budget or (None if self.model else DEFAULT_BUDGET), self.model)
        return budget.model_copy(update={"tokenizer": self.tokenizer or budget.tokenizer})


class Briefing(Packed):
    """The text to put in a prompt, and its ledger."""

    task_id: str
    agent_type: AgentType
    assumptions: list[str] = Field([], description="What was assumed about the model.")

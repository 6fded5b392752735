"""Briefings: the text for an agent's prompt, inside a token budget."""

from mimir.api.schema.fields import query
from mimir.core.access.roles import EVERYONE, AgentType
from mimir.core.base.record import Count, Id
from mimir.core.briefings.briefing import Briefing, BriefingOptions
from mimir.core.text.llm_models import Tokens
from mimir.core.text.tokens import Tokenizer
from mimir.graph.briefings import briefing
from mimir.graph.db.transaction import Graph


@query(EVERYONE)
async def task_briefing(
    graph: Graph,
    task_id: Id,
    agent_type: AgentType | None = None,
    budget: Tokens | None = None,
    model: Id | None = None,
    tokenizer: Tokenizer | None = None,
    max_files: Count | None = None,
    max_file_tokens: Tokens | None = None,
) -> Briefing:
    """What one role needs for a task, by default the key's own, with a ledger of what was left out.

    It shows only the likeliest code, in at most 8,000 tokens beside the rules. Given a `budget` or a `model`,
    for a reader that cannot look things up, it fills that with code.
    `tokenizer` is o200k_base or cl100k_base; else the model's, else the first.
    """
    options = BriefingOptions(
        budget=budget, model=model, tokenizer=tokenizer, max_files=max_files, max_file_tokens=max_file_tokens
    )
    return await briefing.get(graph, task_id, agent_type, options)

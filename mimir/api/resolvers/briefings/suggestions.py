"""The code that a task is most likely to need."""

from mimir.api.schema.fields import query
from mimir.core.access.roles import EVERYONE
from mimir.core.base.record import Id, PageSize
from mimir.core.briefings.ranking.suggestion import Suggestion
from mimir.graph.briefings import suggestions
from mimir.graph.db.transaction import Graph
from mimir.graph.work import tasks

_TOKENS_A_SUGGESTION = 400


@query(EVERYONE)
async def task_suggestions(graph: Graph, task_id: Id, first: PageSize = 20) -> list[Suggestion]:
    """The code that best matches a task's text, with the reasons, in the order that a briefing takes it."""
    asked = await suggestions.query_of(await tasks.get(graph, task_id))
    ranking = await suggestions.rank(graph, asked, first * _TOKENS_A_SUGGESTION)
    return ranking.suggestions[:first]

"""Full-text search of tasks and notes. It matches only text that the caller may see."""

from mimir.core.access.roles import AgentType
from mimir.core.base.record import Page, distinct
from mimir.core.text.words import words
from mimir.core.work.search import SearchHit
from mimir.core.work.subgraphs import NodeKind
from mimir.graph.db.properties import audience
from mimir.graph.db.transaction import Graph, page

_MOST_WORDS = 300  # each is a clause in up to three fields, and Lucene takes 1,024


async def search(
    graph: Graph, text: str, kind: NodeKind | None, first: int, after: str | None
) -> Page[SearchHit]:
    terms = " ".join(distinct(words(text[:100_000]))[:_MOST_WORDS])
    if not terms:
        return Page[SearchHit](items=[])
    view = graph.caller.role.agent_type
    fields = [f"titleTerms:({terms})^2", f"terms:({terms})"]
    if view is not AgentType.WORKER:
        fields.append(f"reviewTerms:({terms})")
    marks = [f"+audience:{audience(graph.project, mark)}^0" for mark in (view, kind) if mark]
    skip = int(after or 0)
    rows = await graph.run(
        "work/search/find", query=f"{' '.join(marks)} +({' '.join(fields)})", skip=skip, limit=first + 1
    )
    return page([SearchHit.model_validate(row) for row in rows], first, lambda _: skip + first)

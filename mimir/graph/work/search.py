"""Full-text search. It matches only text that the caller may see."""

from mimir.core.access.roles import AgentType
from mimir.core.base import limits
from mimir.core.base.record import Page, distinct
from mimir.core.text.formatting import one_line
from mimir.core.text.redaction import redact
from mimir.core.text.words import words
from mimir.core.work.search import SearchHit
from mimir.core.work.subgraphs import NodeKind
from mimir.core.work.workflow import Verdict
from mimir.graph import memory
from mimir.graph.code import search as code
from mimir.graph.db.connection import Row
from mimir.graph.db.properties import audience
from mimir.graph.db.transaction import Graph, page

_MOST_WORDS = 300  # each is a clause in up to three fields, and Lucene takes 1,024
_EXCERPT_CHARACTERS = 500


async def search(
    graph: Graph, text: str, kind: NodeKind | None, first: int, after: str | None, prefix: bool = False
) -> Page[SearchHit]:
    """With no `kind`, tasks and notes. Code and memories are ranked from the top, so only the best are paged."""
    skip = int(after or 0)
    ranked = min(skip + first + 1, limits.PAGE_SIZE)
    if kind is NodeKind.CODE:
        hits = (await code.definitions(graph, text, ranked))[skip:]
    elif kind is NodeKind.MEMORY:
        hits = (await _memories(graph, text, ranked))[skip:]
    elif not (query := _query(graph, text, kind, prefix)):
        hits = []
    elif kind in (NodeKind.ATTEMPT, NodeKind.COMMIT):
        rows = await graph.values("history/search", query=query, skip=skip, limit=first + 1)
        hits = list(map(_attempt if kind is NodeKind.ATTEMPT else _commit, rows))
    else:
        rows = await graph.run("work/search/find", query=query, skip=skip, limit=first + 1)
        hits = [SearchHit.model_validate(row) for row in rows]
    return page(hits, first, lambda _: skip + first)


def _query(graph: Graph, text: str, kind: NodeKind | None, prefix: bool) -> str:
    typed = words(text[:100_000])
    started = [f"{word}*" for word in typed[-1:] if prefix]
    terms = " ".join([*distinct(typed)[:_MOST_WORDS], *started])
    view = graph.caller.role.agent_type
    fields = [f"titleTerms:({terms})^2", f"terms:({terms})"]
    if view is not AgentType.WORKER:
        fields.append(f"reviewTerms:({terms})")
    marks = [f"+audience:{audience(graph.project, mark)}^0" for mark in (view, kind) if mark]
    return terms and f"{' '.join(marks)} +({' '.join(fields)})"


async def _memories(graph: Graph, text: str, most: int) -> list[SearchHit]:
    return [
        SearchHit(
            kind=NodeKind.MEMORY,
            id=it.id,
            title=it.key or it.kind,
            excerpt=it.text[:_EXCERPT_CHARACTERS],
            task_id=it.task_id,
        )
        for it in await memory.search(memory.Reader.of(graph), text, None, most)
    ]


def _attempt(row: Row) -> SearchHit:
    said = (
        Verdict.model_validate_json(row["verdict"]).text if row["verdict"] else row["reason"] or row["output"]
    )
    return SearchHit(
        kind=NodeKind.ATTEMPT,
        id=f"{row['taskId']}#{row['id']}",
        title=f"{one_line(row['title'])} (try {row['attemptNumber']}, {row['outcome']})",
        excerpt=redact((said or "")[: 10 * _EXCERPT_CHARACTERS])[:_EXCERPT_CHARACTERS],
        task_id=row["taskId"],
    )


def _commit(row: Row) -> SearchHit:
    subject, _, body = row["message"].partition("\n")
    excerpt = body.strip()[:_EXCERPT_CHARACTERS]
    return SearchHit(
        kind=NodeKind.COMMIT, id=row["id"], title=subject, excerpt=excerpt, task_id=row["taskId"]
    )

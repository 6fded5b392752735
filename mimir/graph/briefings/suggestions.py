"""Finds the code that a task needs: Neo4j picks the files, and `core.ranking` the lines."""

import asyncio

from mimir.core.base.record import distinct
from mimir.core.briefings.assembly import feedback_text
from mimir.core.briefings.ranking import rank as ranking
from mimir.core.briefings.ranking.pool import Candidate, Found
from mimir.core.briefings.ranking.query import Query
from mimir.core.briefings.ranking.rank import Ranking
from mimir.core.work.tasks import Task
from mimir.graph.code import index
from mimir.graph.code.index_writer import scope_of
from mimir.graph.db.connection import Row
from mimir.graph.db.transaction import Graph

FEWEST_FILES, MOST_FILES, TOKENS_A_FILE = 20, 200, 500
MOST_TOUCHED_FILES = 40
SPARE = 1.5  # the packer passes over what does not fit, and wants something to take in its place


async def rank(graph: Graph, task: Task, tokens: int) -> Ranking:
    """More than `tokens` of suggestions, from the parts of a task that every role sees."""
    text = "\n".join([task.description, task.requirements, feedback_text(task.error_context)])
    query = await asyncio.to_thread(Query, task.title, text, task.files[:MOST_TOUCHED_FILES])
    return await rank_for(graph, query, tokens)


async def rank_for(graph: Graph, query: Query, tokens: int) -> Ranking:
    clauses, scope = query.clauses(), scope_of(graph.project)
    searches = [
        {"search": f"+scope:{scope} +{field}:{term}", "weight": weight, "inText": field == "terms"}
        for field, term, weight in clauses
    ]
    standings = {purpose.value: standing for purpose, standing in query.standings.items()}
    limit = max(FEWEST_FILES, min(tokens // TOKENS_A_FILE, MOST_FILES))
    rows = await graph.run("briefings/suggestions/files", clauses=searches, standings=standings, limit=limit)
    hits: Row = rows[0] if rows else {"files": 0, "holders": [], "paths": []}
    if not (wanted := distinct([*query.paths, *hits["paths"]])):
        return Ranking([], {})
    candidates = await graph.run("briefings/suggestions/candidates", paths=wanted)
    candidates.sort(key=lambda row: wanted.index(row["path"]))

    def order() -> Ranking:
        found = Found(
            [Candidate(index.file_of(row), row["terms"], row["imports"]) for row in candidates],
            {clauses[at].term: count for at, count in hits["holders"] if clauses[at].field == "terms"},
            hits["files"],
        )
        return ranking.rank(query, found, int(tokens * SPARE))

    return await asyncio.to_thread(order)

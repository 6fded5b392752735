"""Finds the code that a task needs: Neo4j picks the files, and `core.ranking` the lines."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mimir.core.base.record import distinct
from mimir.core.briefings.material import feedback_text
from mimir.core.briefings.ranking import rank as ranking
from mimir.core.briefings.ranking.pool import Candidate, Found
from mimir.core.briefings.ranking.query import Query
from mimir.core.briefings.ranking.shortlist import Shortlist, shortlist
from mimir.core.briefings.ranking.suggestion import Suggestion
from mimir.core.briefings.ranking.test_files import likely_tests
from mimir.core.code.index import IndexedFile
from mimir.core.code.outline import Lines
from mimir.core.work.tasks import Task
from mimir.graph.code import index
from mimir.graph.code.index_writer import scope_of
from mimir.graph.db.connection import Row
from mimir.graph.db.transaction import Graph

FEWEST_FILES, MOST_FILES, TOKENS_A_FILE = 30, 200, 500
_TEST_FILES, _TESTED_FILES, _MOST_USES = 30, 2, 1_000
MOST_TOUCHED_FILES = 40
SPARE = 1.5  # the packer passes over what does not fit, and wants something to take in its place


class Ranking(NamedTuple):
    """Suggestions, best first and never overlapping, with the files that they are in."""

    suggestions: list[Suggestion]
    files: Mapping[str, IndexedFile]


class Lean(NamedTuple):
    code: Shortlist
    tests: list[str]
    files: Mapping[str, IndexedFile]


async def query_of(task: Task) -> Query:
    """From the parts of a task that every role sees."""
    text = "\n".join([task.description, task.requirements, feedback_text(task.error_context)])
    return await asyncio.to_thread(Query, task.title, text, task.files[:MOST_TOUCHED_FILES])


async def rank(graph: Graph, query: Query, tokens: int) -> Ranking:
    """More than `tokens` of suggestions."""
    odds, _ = await _weigh(graph, query, max(FEWEST_FILES, min(tokens // TOKENS_A_FILE, MOST_FILES)))
    found = await asyncio.to_thread(ranking.rank, odds, int(tokens * SPARE))
    return Ranking(found, {it.path: odds.files[it.path] for it in found})


async def lean(graph: Graph, query: Query, withheld: Mapping[str, Sequence[Lines]]) -> Lean:
    """The code and the tests of a briefing that has no budget to fill."""
    odds, matching = await _weigh(graph, query, FEWEST_FILES)
    code = await asyncio.to_thread(shortlist, odds, query.paths, withheld)
    targets = [{"path": path, "names": names} for path, names in code.names.items()][:_TESTED_FILES]
    reaching = (
        await graph.values("briefings/suggestions/tests", targets=targets, limit=_MOST_USES)
        if targets
        else []
    )
    return Lean(code, likely_tests(matching, reaching, code.chances), odds.files)


async def _weigh(graph: Graph, query: Query, limit: int) -> tuple[ranking.Odds, dict[str, float]]:
    """The odds of the pieces of the best files, and the scores of the best test files."""
    clauses, scope = query.clauses(), scope_of(graph.project)
    searches = [
        {"search": f"+scope:{scope} +{field}:{term}", "weight": weight, "inText": field == "terms"}
        for field, term, weight in clauses
    ]
    standings = {purpose.value: standing for purpose, standing in query.standings.items()}
    rows = await graph.run(
        "briefings/suggestions/files", clauses=searches, standings=standings, limit=limit, tests=_TEST_FILES
    )
    hits: Row = rows[0] if rows else {"files": 0, "holders": [], "paths": [], "tests": []}
    wanted = distinct([*query.paths, *hits["paths"]])
    candidates = await graph.run("briefings/suggestions/candidates", paths=wanted) if wanted else []
    candidates.sort(key=lambda row: wanted.index(row["path"]))

    def weigh() -> ranking.Odds:
        found = Found(
            [Candidate(index.file_of(row), row["terms"], row["imports"]) for row in candidates],
            {clauses[at].term: count for at, count in hits["holders"] if clauses[at].field == "terms"},
            hits["files"],
        )
        return ranking.weigh(query, found)

    return await asyncio.to_thread(weigh), dict(hits["tests"])

"""The floor for requests over HTTP: a Strawberry app that runs the worker's statement and nothing else."""

import os

import neo4j
import strawberry
from strawberry.asgi import GraphQL
from strawberry.extensions import ParserCache, ValidationCache
from strawberry.scalars import JSON

from mimir import ContextOptions
from mimir.graph.db.statements import statement

_CYPHER = str(statement("contexts/worker"))
_OPTIONS = {"maxNodes": 200, **ContextOptions().dump()}
_driver = neo4j.AsyncGraphDatabase.driver(
    os.environ["BARE_URI"], auth=("neo4j", os.environ["BARE_PASSWORD"]), notifications_min_severity="OFF"
)


@strawberry.type
class Query:
    @strawberry.field
    async def context(self, project: str, id: str) -> JSON:
        result = await _driver.execute_query(
            _CYPHER, _OPTIONS, project=project, taskIds=[id], database_="neo4j"
        )
        return dict(result.records[0])


app = GraphQL(strawberry.Schema(Query, extensions=[ParserCache, ValidationCache]))

"""Neo4j itself checks every statement, and the migrations against the declared nodes."""

import asyncio
import re
from dataclasses import replace

import pytest
from neo4j.exceptions import ClientError

from mimir.core.access.keys import ADMIN
from mimir.core.base.resources import folder
from mimir.graph.db import nodes
from mimir.graph.db.connection import Database
from mimir.graph.db.statements import statement
from mimir.graph.db.transaction import Graph

FILES = sorted(path for path in folder("cypher").rglob("*.cypher") if path.parent.name != "browser")
IDENTIFIERS = {"label": "MimirNote", "type": "DEPENDS_ON", "second": "id", "last": "id"}


def name_of(path):
    return path.relative_to(folder("cypher")).with_suffix("").as_posix()


def operators(plan):
    yield plan["operatorType"].split("@")[0]
    for child in plan.get("children", ()):
        yield from operators(child)


def test_every_statement_is_explained_in_a_comment():
    assert [name_of(path) for path in FILES if not path.read_text().startswith("// ")] == []


def test_every_hint_asks_for_a_seek():
    """Just after an import the statistics still call an index empty, and the planner would scan it."""
    assert [name_of(path) for path in FILES if re.search("USING INDEX (?!SEEK)", path.read_text())] == []


@pytest.mark.slow
def test_every_statement_plans_and_none_reaches_other_peoples_nodes(bolt):
    for name in (name_of(path) for path in FILES if not path.name.startswith("_")):
        placeholders = re.findall(r"`<(\w+)>`", statement(name))
        cypher = statement(name, **{it: IDENTIFIERS.get(it, "MimirExample") for it in placeholders})
        summary = bolt(f"EXPLAIN {cypher}").summary
        assert "AllNodesScan" not in set(operators(summary.plan)), name


def test_neo4j_refuses_a_statement_that_is_run_as_a_read_and_writes(neo4j, server, project):
    """Every other test thereby checks each statement that it runs outside a transaction."""

    async def run():
        async with Database(replace(neo4j, uri=re.sub("^neo4j", "bolt", neo4j.uri))) as database:
            await Graph(database, project, ADMIN).run("access/projects/reserve")

    with pytest.raises(ClientError, match="read access mode"):
        asyncio.run(run())


def test_the_migrations_give_the_declared_constraints_and_indexes(bolt):
    declared = {kind.__name__: kind for kind in nodes.declared()}

    def found(cypher):
        rows = bolt(f"{cypher} AND name STARTS WITH 'mimir_' AND entityType = 'NODE'").records
        return {(row["labelsOrTypes"][0], tuple(row["properties"])) for row in rows}

    assert found("SHOW CONSTRAINTS WHERE type CONTAINS 'UNIQUENESS'") == {
        (label, key) for label, kind in declared.items() for key in kind.unique
    }
    assert found("SHOW INDEXES WHERE type = 'RANGE' AND owningConstraint IS NULL") == {
        (label, key) for label, kind in declared.items() for key in kind.indexed
    }

"""The work that Neo4j does for the common requests must not grow with the project, counted in database hits."""

import uuid

import neo4j as driver
import pytest

from mimir import Client, ContextOptions, NewNote, NotePatch
from mimir.graph.db.statements import statement
from mimir.testing.server import ADMIN_KEY
from tests.benchmarks import plans

CONTEXT = {"maxNodes": 200, **ContextOptions().dump()}
CLAIM = {
    "stage": "work",
    "role": None,
    "seconds": 60,
    "token": "t",
    "agentToken": "u",
    "agentKey": "v",
    "event": {"kind": "task_claimed"},
    "receipt": None,
    "migration": 10_000,
    "actor": "w",
    "key": "k",
}
REQUESTS = {
    "a context": ("contexts/worker", CONTEXT | {"taskIds": ["t107"]}),
    "a context beside a hub": ("contexts/worker", CONTEXT | {"taskIds": ["t101"]}),
    "a hub's context": ("contexts/worker", CONTEXT | {"taskIds": ["epic"]}),
    "claim the next": ("work/workflow/claim_next", CLAIM),
    "a page": ("work/tasks/list", {"filter": {}, "after": 100, "limit": 50, "view": "PM"}),
}


@pytest.fixture(scope="module")
def projects(server):
    """Two projects, both with hubs of more neighbours than a subgraph holds."""
    clients = [Client(server.url, ADMIN_KEY, f"cost-{uuid.uuid4().hex}") for _ in range(2)]
    for client, count in zip(clients, (2_200, 8_800), strict=True):
        client.plan_import({"tasks": plans.tasks(count, words=4)})
    return clients


@pytest.fixture(scope="module")
def hits(neo4j):
    def total(profile):
        return profile["dbHits"] + sum(map(total, profile.get("children", ())))

    def count(client, name, parameters):
        with connected.session(database=neo4j.database) as session, session.begin_transaction() as tx:
            summary = tx.run(
                f"PROFILE {statement(name)}", parameters, project=client.settings.project
            ).consume()
            tx.rollback()
        return total(summary.profile)

    with driver.GraphDatabase.driver(
        neo4j.uri, auth=(neo4j.user, neo4j.password), notifications_min_severity="OFF"
    ) as connected:
        yield count


@pytest.mark.parametrize("name", REQUESTS)
def test_four_times_the_tasks_cost_no_more(name, projects, hits):
    small, large = (hits(client, *REQUESTS[name]) for client in projects)
    assert 0 < large <= 1.25 * small + 20


def test_long_research_costs_no_more_than_short(projects, hits):
    client = projects[0]
    client.note_create(NewNote(id="n", title="N", text="word " * 200), ["t107"])
    short = hits(client, *REQUESTS["a context"])
    client.note_update("n", NotePatch(text="word " * 200_000))
    assert hits(client, *REQUESTS["a context"]) == short

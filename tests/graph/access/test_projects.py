import asyncio
import uuid

import httpx
import pytest
from neo4j.exceptions import CypherTypeError

from mimir import Client, MimirError, NewNote, NewTask, ProjectPatch, ProjectSettings, Unavailable
from mimir.core.access.keys import ADMIN
from mimir.graph.db import migrations
from mimir.graph.db.connection import Database
from mimir.graph.db.transaction import Graph
from mimir.graph.plans import rewriting
from mimir.local.process import wait_until
from tests.support.helpers import ids, refused


def test_a_project_is_made_changed_and_listed(admin, pm, project):
    with refused("NOT_FOUND", "no project"):
        admin.project()
    made = admin.project_create(ProjectSettings(title="Shop"))
    with refused("ALREADY_EXISTS"):
        admin.project_create()
    changed = pm.project_update(ProjectPatch(review=False), expected_version=1)
    assert changed == made.model_copy(update={"review": False, "version": 2})
    assert ids(pm.projects()) == [project]


def test_a_bad_project_name_is_refused(connect):
    with refused("INVALID", "cannot name a project"):
        connect(project="a/b\n").tasks()


def test_deleting_a_project_leaves_nothing_of_it_and_all_of_other_peoples(
    admin, pm, add, worker, bolt, project
):
    mark = uuid.uuid4().hex
    theirs = "(:Task {id: 'a', project: $project, mark: $mark})"
    bolt(f"CREATE {theirs}-[:DEPENDS_ON]->{theirs}", project=project, mark=mark)
    add("a", files=["a.py"])
    pm.note_create(NewNote(title="N"), ["a"])
    worker.task_claim()
    assert pm.task("a").dependencies == []

    with refused("INVALID", "not 'other'"):
        admin.project_delete("other")
    admin.project_delete(project)
    left = bolt(
        "MATCH (n) WHERE $project IN [n.project, n.id] RETURN n.mark AS mark", project=project
    ).records
    assert [row["mark"] for row in left] == [mark, mark]


def migrate(neo4j, servers=1):
    async def one():
        async with Database(neo4j) as database:
            return await migrations.migrate(database)

    async def together():
        return await asyncio.gather(*(one() for _ in range(servers)))

    return asyncio.run(together())


@pytest.mark.slow
def test_migrations_are_safe_to_repeat_from_two_servers_at_once(neo4j, bolt, pm, add):
    add("a")
    bolt("MATCH (m:MimirMigration) DELETE m")
    bolt("DROP INDEX mimir_subgraph_position")
    assert max(migrate(neo4j, servers=2), key=len) == list(migrations.known())
    assert migrate(neo4j) == [[]]
    assert len(bolt("MATCH (m:MimirMigration) RETURN m").records) == len(migrations.known())
    assert bolt("SHOW INDEXES WHERE name = 'mimir_subgraph_position'").records[0]["state"] == "ONLINE"
    assert ids(pm.tasks()) == ["a"]


def test_a_database_from_a_newer_mimir_is_refused_untouched(neo4j, bolt, server):
    bolt("MATCH (m:MimirMigration {id: 1}) SET m.id = 9999, m.release = '9.0'")
    try:
        with pytest.raises(MimirError, match=r"newer Mimir \(9.0\)"):
            migrate(neo4j)
        assert bolt("MATCH (m:MimirMigration {id: 1}) RETURN m").records == []
    finally:
        bolt("MATCH (m:MimirMigration {id: 9999}) SET m.id = 1")
        assert wait_until(lambda: httpx.get(f"{server.url}/health").is_success, 30)


def test_a_running_server_stops_once_a_newer_release_has_begun_to_migrate(server, bolt, project):
    client = Client(server.url, server.admin_key, project, retry_seconds=0)
    client.task_create(NewTask(id="a", title="A"))
    bolt("CREATE (:MimirMigration {id: 9999, release: '9.0'})")
    try:
        with pytest.raises(Unavailable, match=r"newer Mimir \(9.0\): upgrade this server"):
            client.task_delete("a")
        assert wait_until(lambda: httpx.get(f"{server.url}/health").status_code == 503, 30)
        with pytest.raises(Unavailable):
            client.key_create("late", "worker")
    finally:
        bolt("MATCH (m:MimirMigration {id: 9999}) DELETE m")
    assert wait_until(lambda: httpx.get(f"{server.url}/health").is_success, 30) and ids(client.tasks()) == [
        "a"
    ]


def test_the_write_that_release_0_1_starts_with_fails(bolt, add, project):
    add("a")
    with pytest.raises(CypherTypeError):
        bolt("MATCH (p:MimirProject {id: $id}) SET p.writes = p.writes + 1", id=project)


def test_a_step_in_python_works_sizes_and_terms_out_again_and_changes_nothing_else(
    neo4j, bolt, pm, add, project
):
    add("a", verification_criteria="Exact", requirements="Marmalade")
    pm.note_create(NewNote(title="N", text="Quince"), ["a"])

    def stored():
        nodes = bolt("MATCH (n:MimirTask|MimirNote {project: $id}) RETURN n ORDER BY n.id", id=project)
        return [dict(record["n"]) for record in nodes.records]

    async def rewrite():
        async with Database(neo4j) as database:
            for step in (rewriting.rewrite_tasks, rewriting.rewrite_notes):
                await Graph(database, project, ADMIN).write(step)

    before = stored()
    bolt(
        "MATCH (n:MimirTask|MimirNote {project: $id}) REMOVE n.terms, n.size, n.nodeSize, n.privateDigest",
        id=project,
    )
    asyncio.run(rewrite())
    assert stored() == before

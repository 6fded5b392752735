import asyncio
import uuid

import pytest

from mimir import MimirError, NewNote, ProjectPatch, ProjectSettings
from mimir.graph.db import migrations
from mimir.graph.db.connection import Database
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


def test_migrations_are_safe_to_repeat_from_two_servers_at_once(neo4j, bolt, pm, add):
    add("a")
    bolt("MATCH (m:MimirMigration) DELETE m")
    bolt("DROP INDEX mimir_subgraph_position")
    assert max(migrate(neo4j, servers=2), key=len) == list(migrations.known())
    assert migrate(neo4j) == [[]]
    assert len(bolt("MATCH (m:MimirMigration) RETURN m").records) == len(migrations.known())
    assert bolt("SHOW INDEXES WHERE name = 'mimir_subgraph_position'").records[0]["state"] == "ONLINE"
    assert ids(pm.tasks()) == ["a"]


def test_a_database_from_a_newer_mimir_is_refused_untouched(neo4j, bolt):
    bolt("MATCH (m:MimirMigration {id: 1}) SET m.id = 9999, m.release = '9.0'")
    try:
        with pytest.raises(MimirError, match=r"newer Mimir \(9.0, migration 9999\)"):
            migrate(neo4j)
        assert bolt("MATCH (m:MimirMigration {id: 1}) RETURN m").records == []
    finally:
        bolt("MATCH (m:MimirMigration {id: 9999}) SET m.id = 1")

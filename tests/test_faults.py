"""Processes are killed and frozen, so these tests have a Neo4j of their own."""

from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil
import pytest

from mimir import Client, NewTask, Unavailable
from mimir.core.base.errors import Busy
from mimir.local.neo4j.database import LocalDatabase
from mimir.testing.database import CONFIGURATION
from mimir.testing.server import ADMIN_KEY, Server
from tests import chaos


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    own = LocalDatabase(tmp_path_factory.mktemp("faults"), CONFIGURATION)
    yield own
    own.stop()


def test_a_team_loses_nothing_when_its_processes_are_killed(database, tmp_path):
    counts = chaos.run(tmp_path, database, tasks=24, workers=4, reviewers=2, rounds=1)
    assert counts["kills"].keys() == {"agents", "server", "database"}
    assert sum(counts["tasks"].values()) == 24


def test_requests_fail_clearly_while_neo4j_is_frozen_or_down(database, tmp_path):
    with Server(database.start(), tmp_path, "--workers", "2") as server:
        client = Client(server.url, ADMIN_KEY, retry_seconds=0)
        client.task_create(NewTask(id="a", title="A"))

        def assert_away():
            with pytest.raises(Unavailable, match=r"database is not answering.*retry"):
                client.task("a")
            assert [
                httpx.get(server.url + path, timeout=30).status_code for path in ("/health", "/health/live")
            ] == [503, 200]

        process = psutil.Process(database.pid)
        process.suspend()
        waiting = ThreadPoolExecutor().submit(Client(server.url, ADMIN_KEY).task, "a")  # slow is not down
        try:
            assert_away()
            with ThreadPoolExecutor(12) as pool:  # more than may wait for the project's lock in Neo4j
                writes = [pool.submit(client.task_delete, "none") for _ in range(12)]
            assert {type(write.exception()) for write in writes} == {Busy}
        finally:
            process.resume()
        assert waiting.result().title == "A"

        database.stop()
        assert_away()
        metrics = httpx.get(
            f"{server.url}/metrics", headers={"Authorization": f"Bearer {ADMIN_KEY}"}, timeout=30
        )
        assert 'mimir_field_seconds_count{field="taskCreate"} 1.0' in metrics.text
    assert ADMIN_KEY not in server.log.read_text()

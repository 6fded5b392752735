"""Finds or starts the Neo4j that tests run on."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

from mimir.core.base.connection import Connection
from mimir.local.neo4j.database import LocalDatabase
from mimir.local.neo4j.settings import LocalSettings

# Tests' data comes and goes, so Neo4j would plan each statement again and again, which takes longer than the tests.
# It would also plan each anew for every mix of its parameters' lengths.
CONFIGURATION = {
    "dbms.cypher.min_replan_interval": "1h",
    "internal.cypher.use_parameter_size": "false",
    "server.memory.query_cache.per_db_cache_num_entries": "5000",
}


@contextmanager
def running_neo4j(scratch: Path) -> Iterator[Connection]:
    """MIMIR_TEST_NEO4J_URI names a server of your own, and MIMIR_TEST_HOME a local one that is left running."""
    if uri := _option("NEO4J_URI"):
        user, password = _option("NEO4J_USER") or "neo4j", _option("NEO4J_PASSWORD") or ""
        yield Connection(uri, user, password, _option("NEO4J_DATABASE"))
    elif home := _option("HOME"):
        yield LocalDatabase(Path(home).expanduser().resolve(), CONFIGURATION).start()
    elif _docker_answers():
        from testcontainers.community.neo4j import Neo4jContainer

        with Neo4jContainer(f"neo4j:{LocalSettings.load().neo4j}-community") as container:
            yield Connection(container.get_connection_url(), container.username, container.password)
    else:
        database = LocalDatabase(scratch, CONFIGURATION)
        try:
            yield database.start()
        finally:
            database.stop()


def _option(name: str) -> str | None:
    return os.environ.get(f"MIMIR_TEST_{name}") or None


def _docker_answers() -> bool:
    if not find_spec("testcontainers"):
        return False
    import docker

    try:
        return bool(docker.from_env(timeout=5).ping())  # type: ignore[attr-defined]  # mypy finds docker/
    except (docker.errors.DockerException, OSError):
        return False

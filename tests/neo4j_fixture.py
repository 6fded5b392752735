"""A pytest plugin that gives the session one real Neo4j.

MIMIR_TEST_NEO4J_URI and _PASSWORD (also _USER, _DATABASE) name a server of your own. MIMIR_TEST_HOME keeps a
local one running between sessions. With neither, it runs in Docker where an engine answers, else locally.
"""

import os
from pathlib import Path

import pytest

from mimir.core.base.connection import Connection
from mimir.local.neo4j.database import LocalDatabase
from mimir.local.neo4j.settings import LocalSettings

# Read on import, before any fixture clears MIMIR_* variables.
_ENVIRONMENT = dict(os.environ)
_RELEASE = LocalSettings.load().neo4j


@pytest.fixture(scope="session")
def neo4j(tmp_path_factory):
    if uri := _option("NEO4J_URI"):
        user, password = _option("NEO4J_USER") or "neo4j", _option("NEO4J_PASSWORD") or ""
        yield Connection(uri, user, password, _option("NEO4J_DATABASE"))
    elif home := _option("HOME"):
        yield LocalDatabase(Path(home)).start()
    elif _docker_answers():
        from testcontainers.community.neo4j import Neo4jContainer

        with Neo4jContainer(f"neo4j:{_RELEASE}-community") as container:
            yield Connection(container.get_connection_url(), container.username, container.password)
    else:
        database = LocalDatabase(tmp_path_factory.mktemp("neo4j"))
        try:
            yield database.start()
        finally:
            database.stop()


def _option(name):
    return _ENVIRONMENT.get(f"MIMIR_TEST_{name}") or None


def _docker_answers():
    import docker

    try:
        return docker.from_env(timeout=5).ping()
    except (docker.errors.DockerException, OSError):
        return False

"""One real Neo4j and one real server for the session, and a project of its own for each test."""

import json
import os
import subprocess
import sys
import uuid

import neo4j as driver
import pytest
from hypothesis import HealthCheck, settings

from mimir import Client, NewTask
from mimir.core.base.settings import Settings
from tests.support.servers import ADMIN_KEY, Server

pytest_plugins = ["tests.neo4j_fixture", "tests.support.browser_fixture"]

# The tests start hundreds of commands, which would each compile the package anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
# A Neo4j that lives for minutes spends more on Java's optimising compiler than it gets back.
os.environ.setdefault("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """The longest files start first, so that the test processes end together."""
    longest = ("tests/local/test_home.py", "tests/runner/", "tests/test_")
    items.sort(key=lambda item: not item.nodeid.startswith(longest))


@pytest.fixture(scope="session", autouse=True)
def _isolated(tmp_path_factory):
    """No test sees the user's own settings or data."""
    with pytest.MonkeyPatch.context() as patch:
        for name in Settings.model_fields:
            patch.delenv(Settings.variable(name), raising=False)
        patch.setenv("MIMIR_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(scope="session")
def server(neo4j, tmp_path_factory):
    with Server(neo4j, tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture
def project():
    return f"test-{uuid.uuid4().hex[:12]}"


@pytest.fixture
def connect(server, project):
    """`connect("worker")` is a client with a new key of that role; `connect()` is the admin's."""
    clients = []

    def make(role=None, name=None, project=project):
        admin = Client(server.url, ADMIN_KEY, project)
        clients.append(admin)
        if role:
            clients.append(Client(server.url, admin.key_create(name or role, role).secret, project))
        return clients[-1]

    yield make
    for client in clients:
        client.close()


@pytest.fixture
def admin(connect):
    return connect()


@pytest.fixture
def pm(connect):
    return connect("pm")


@pytest.fixture
def worker(connect):
    return connect("worker")


@pytest.fixture
def qc(connect):
    return connect("qc")


@pytest.fixture
def add(pm):
    """`add("a", dependencies=["b"])` makes a task."""
    return lambda id, **fields: pm.task_create(NewTask(**{"id": id, "title": f"Task {id}", **fields}))


@pytest.fixture
def environment(server, project):
    """What a command needs in order to reach the test's project."""
    return os.environ | {"MIMIR_URL": server.url, "MIMIR_KEY": ADMIN_KEY, "MIMIR_PROJECT": project}


@pytest.fixture
def cli(environment, tmp_path):
    """Runs `mimir` as a process, in `tmp_path`. It must exit with `status`; with --json its output is parsed."""

    def run(*arguments, status=0, input=None, cwd=tmp_path, **variables):
        command = [sys.executable, "-m", "mimir", *map(str, arguments)]
        done = subprocess.run(
            command, env=environment | variables, cwd=cwd, input=input, text=True, capture_output=True
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stdout + done.stderr
        return json.loads(done.stdout) if "--json" in arguments and done.stdout else done

    return run


@pytest.fixture(scope="session")
def bolt(neo4j, server):
    """The migrated database itself, for tests that look behind the API."""
    with driver.GraphDatabase.driver(
        neo4j.uri, auth=(neo4j.user, neo4j.password), notifications_min_severity="OFF"
    ) as it:
        yield lambda cypher, **parameters: it.execute_query(cypher, parameters, database_=neo4j.database)

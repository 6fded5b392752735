"""One real Neo4j and one real server for the session, and a project of its own for each test."""

import json
import os

import neo4j as driver
import pytest
from hypothesis import HealthCheck, settings

from mimir import NewTask
from mimir.core.base.settings import Settings
from tests.support.commands import as_process, in_process

pytest_plugins = ["tests.support.browser_fixture"]

# The tests start hundreds of commands, which would each compile the package anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
_QUICK_JAVA = [
    "-XX:TieredStopAtLevel=1",  # a Neo4j that lives for minutes spends more on optimising than it gets back
    "-XX:ReservedCodeCacheSize=256m",  # which leaves it 48 MB for compiled code, too little to hold the planner
    "-XX:+UseSerialGC -Xms900m -Xmn500m",
    "-XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote",  # each start loads the same 20,000 classes
]
os.environ.setdefault("JAVA_TOOL_OPTIONS", " ".join(_QUICK_JAVA))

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


def _short_for(name, scope="function"):
    """The fixtures of the plugin that users get, `mimir.testing`, go by shorter names here."""
    return pytest.fixture(lambda request: request.getfixturevalue(f"mimir_{name}"), name=name, scope=scope)


neo4j, server = _short_for("neo4j", "session"), _short_for("server", "session")
project, connect, admin, pm, worker, qc = map(
    _short_for, ("project", "connect", "admin", "pm", "worker", "qc")
)


@pytest.fixture
def add(pm):
    """`add("a", dependencies=["b"])` makes a task."""
    return lambda id, **fields: pm.task_create(NewTask(**{"id": id, "title": f"Task {id}", **fields}))


@pytest.fixture
def environment(mimir_environment):
    """What a command needs in order to reach the test's project."""
    return os.environ | mimir_environment


@pytest.fixture
def cli(environment, tmp_path):
    """Runs `mimir` in `tmp_path`. It must exit with `status`; with --json its output is parsed."""

    def run(*arguments, status=0, input=None, cwd=tmp_path, process=False, **variables):
        done = (as_process if process else in_process)(
            list(map(str, arguments)), environment | variables, cwd, input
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

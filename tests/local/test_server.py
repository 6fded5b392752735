"""The local server's life, on the session's Neo4j as if that were the user's own."""

import json
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import httpx
import psutil
import pytest

import mimir
from mimir.core.base.settings import Settings
from mimir.local.process import free_ports, wait_until
from mimir.local.server.local_server import LocalServer
from tests.local.homes import Home


@pytest.fixture(scope="module")
def home(neo4j, tmp_path_factory):
    """A home whose server is running, started by a command that had a project and a key of its own."""
    with Home(tmp_path_factory.mktemp("server") / "home", **neo4j.variables()) as home:
        home("up", MIMIR_PROJECT="first", MIMIR_KEY="first")
        yield home


@pytest.fixture
def empty(neo4j, tmp_path):
    with Home(tmp_path / "home", **neo4j.variables()) as home:
        yield home


def test_looking_and_stopping_start_nothing(empty):
    assert empty("status", "--json")["running"] is False
    assert empty("down", "--json") == {"stopped": False}
    assert empty("config", "--json")["home"]["value"] == str(empty.path)
    assert not empty.path.exists()


def test_the_server_takes_nothing_from_the_command_that_started_it(home):
    found = home("status", "--json")
    server = psutil.Process(found["pid"])
    assert (found["healthy"], found["version"], found["databasePid"]) == (True, mimir.__version__, None)
    assert not {"MIMIR_PROJECT", "MIMIR_KEY"} & server.environ().keys()
    assert server.cwd() == "/"
    assert (home.path / "admin.key").read_text().startswith("mimir_")


def test_finding_a_running_server_imports_nothing_heavy(home):
    script = (
        "import sys; from mimir.core.base.settings import Settings; from mimir.local.server.local_server import ensure;"
        "ensure(Settings.load()); print(*sys.modules)"
    )
    environment = os.environ | home.variables | {"MIMIR_HOME": str(home.path)}
    modules = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True).split()
    assert not {"neo4j", "pooch", "rich", "httpx", "psutil", "asyncio"} & set(modules)


@pytest.mark.parametrize(
    ("variables", "difference"),
    [
        ({"MIMIR_NEO4J_URI": ""}, "not the local Neo4j"),
        ({"MIMIR_NEO4J_DATABASE": "other"}, "not database other of"),
        ({"MIMIR_PORT": "1"}, "listens on port"),
        ({"MIMIR_ADMIN_KEY": "another"}, "has another admin key"),
    ],
)
def test_a_server_that_differs_from_the_settings_is_not_used(home, variables, difference):
    said = home("task", "list", status=2, **variables)
    assert difference in said
    assert "mimir down" in said


def test_a_killed_server_comes_back_on_its_port(home):
    before = home("status", "--json")
    os.kill(before["pid"], signal.SIGKILL)
    assert wait_until(lambda: not home("status", "--json")["running"], 30)
    assert "Starting the local server" in home("task", "list")
    assert home("status", "--json")["url"] == before["url"]


def test_a_server_that_a_command_started_stops_when_idle_unless_up_is_run(empty):
    empty("task", "list", MIMIR_LOCAL_IDLE="3")
    first = LocalServer(Settings(home=empty.path))
    assert wait_until(lambda: first.pid is None, 60)
    assert empty("task", "list", "--json", MIMIR_LOCAL_IDLE="3")["items"] == []
    kept = empty("up", "--json", MIMIR_LOCAL_IDLE="3")["pid"]
    assert not wait_until(lambda: first.pid != kept, 4.5)


def test_only_an_older_server_is_replaced(home):
    def pretend(version):
        record = home.path / "server.json"
        record.write_text(json.dumps(json.loads(record.read_text()) | {"version": version, "later": 1}))

    first = home("status", "--json")["pid"]
    pretend("99.0.0")
    assert home("up", "--json")["pid"] == first
    pretend("0.0.9")
    assert f"Replacing the local server 0.0.9 with {mimir.__version__}." in home("task", "list")
    assert home("status", "--json")["pid"] not in (first, None)


def test_a_taken_port_is_named(empty):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        assert f"Error: Port {port} is in use" in empty("up", status=2, MIMIR_PORT=str(port))


def test_a_server_that_cannot_start_gives_its_cause(empty):
    assert empty("up", status=2, MIMIR_NEO4J_PASSWORD="wrong").splitlines()[1:] == [
        "Error: Neo4j refused the sign-in: check MIMIR_NEO4J_USER and MIMIR_NEO4J_PASSWORD."
    ]


def test_commands_find_a_foreground_server_and_down_ends_it(empty):
    [port] = free_ports(None)
    with empty.launch("serve", "--port", port) as serving:
        assert f"Serving at http://127.0.0.1:{port}" in serving.stderr.readline()
        assert empty("task", "list").count("Starting") == 0
        assert empty("status", "--json")["pid"] == serving.pid
        assert httpx.get(f"http://127.0.0.1:{port}/health", trust_env=False).json()["status"] == "ok"
        assert empty("down", "--json") == {"stopped": True}
        assert serving.wait(30) == 0


def test_status_asks_a_remote_server(cli, server):
    found = cli("status", "--json")
    assert (found["healthy"], found["url"], found["pid"]) == (True, server.url, None)


@pytest.mark.parametrize("command", [["backup"], ["restore", Path(__file__)], ["browser", "--no-open"]])
def test_the_users_own_neo4j_is_left_to_its_own_tools(empty, command):
    assert "not one that Mimir runs" in empty(*command, status=2)

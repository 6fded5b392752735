"""One home with a Neo4j of its own, from the first command to `mimir uninstall`.

Each start of Neo4j takes seconds, so these tests share the home. Whatever one does to it, the next finds it
running, with the oldest release's project in it.
"""

import json
import os
import shutil
import signal
import socket
import stat
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect

from mimir import Client, Settings
from mimir.local.neo4j.database import LocalDatabase
from mimir.local.neo4j.settings import LocalSettings
from mimir.local.process import wait_until
from tests.local.homes import Home
from tests.local.snapshot import PROJECT, RELEASES

OLDEST, *LATER = sorted(RELEASES.glob("*.dump"))


@pytest.fixture(scope="module")
def shared_home(tmp_path_factory):
    """The oldest release's dump, restored and then opened by two first commands at once."""
    with Home(tmp_path_factory.mktemp("local") / "my höme", MIMIR_PROJECT=PROJECT) as home:
        home("restore", OLDEST)
        firsts = [home.launch("task", "list") for _ in range(2)]
        said = "".join(first.communicate()[1] for first in firsts)
        assert ([first.returncode for first in firsts], said.count("Starting the local server")) == (
            [0, 0],
            1,
        ), said
        yield home


@pytest.fixture
def filled(shared_home):
    """The home with its project, running or not."""
    if not LocalDatabase(shared_home.path).exists:
        shared_home("restore", OLDEST)
        shared_home("up")
    shutil.rmtree(shared_home.path / "backups", ignore_errors=True)
    return shared_home


@pytest.fixture
def home(filled):
    filled("up")
    return filled


@pytest.fixture
def stopped(filled):
    filled("down")
    return filled


def like(found, expected):
    """`found` without the fields that later versions have added."""
    if isinstance(expected, dict):
        return {name: like(found.get(name), value) for name, value in expected.items()}
    if isinstance(expected, list) and len(found) == len(expected):
        return [like(*pair) for pair in zip(found, expected, strict=True)]
    return found


def assert_holds(run, release):
    expected = json.loads(release.with_suffix(".json").read_text("utf-8"))
    assert like(run("export", "--json"), expected) == expected
    context = run("context", "total", "--role", "worker", "--json")["context"]
    assert context["errorContext"] == {"feedback": "Uses floats."}
    assert "total" in json.dumps(run("search", "cents", "--json"))


@pytest.mark.parametrize("export", sorted(RELEASES.glob("*.json")), ids=lambda path: path.stem)
def test_every_releases_export_opens(cli, export):
    cli("import", export)
    assert_holds(cli, export)


def test_every_releases_dump_opens(home):
    assert_holds(home, OLDEST)
    with Client(settings=Settings(home=home.path, project=PROJECT)) as admin:
        assert len(admin.whitelist().private_digests) == 1  # which a migration in Python worked out
    for dump in [*LATER, OLDEST] if LATER else []:
        home("restore", "--yes", dump)
        assert_holds(home, dump)


def test_it_listens_on_loopback_and_keeps_its_secrets_to_the_user(home):
    found = home("up", "--json")
    password = home.path / "neo4j" / "password"
    for process in map(psutil.Process, (found["pid"], found["databasePid"])):
        listening = {each.laddr.ip for each in process.net_connections() if each.status == psutil.CONN_LISTEN}
        assert {address.removeprefix("::ffff:") for address in listening} == {"127.0.0.1"}
        assert password.read_text() not in " ".join(process.cmdline())
    secrets = [password, home.path / "admin.key", home.path / "server.json"]
    assert {stat.S_IMODE(path.stat().st_mode) for path in secrets} == {0o600}


def test_browser_draws_the_tasks_in_mimirs_style_and_asks_no_outside_host(home, browser):
    found = home("browser", "--json")
    page = browser.new_page()
    page.set_default_timeout(120_000)
    failures = []
    page.on(
        "requestfailed", lambda request: failures.append((urlsplit(request.url).hostname, request.failure))
    )
    page.goto(found["url"])
    page.get_by_test_id("username").fill(found["user"])
    page.get_by_test_id("password").fill((home.path / found["passwordFile"]).read_text())
    page.get_by_test_id("connect").click()
    page.get_by_text("node.MimirTask").first.wait_for(state="attached")
    page.get_by_test_id("editor-Run").click()
    page.get_by_text("MimirTask (4)").wait_for()
    expect(page.locator('g.node circle[fill="#2f6fb3"]')).to_have_count(4, timeout=60_000)
    assert {reason for host, reason in failures if host != "127.0.0.1"} == {"csp"}


def test_a_killed_neo4j_comes_back_on_its_ports_with_every_write(home):
    home("task", "add", "--id", "last", "--title", "Just before the crash", MIMIR_PROJECT="crash")
    before = home("status", "--json")
    os.kill(before["databasePid"], signal.SIGKILL)
    assert wait_until(lambda: LocalDatabase(home.path).pid is None, 30)
    assert "Neo4j has stopped: starting it again" in home("task", "show", "last", MIMIR_PROJECT="crash")
    after = home("status", "--json")
    assert (after["pid"], after["databaseUri"]) == (before["pid"], before["databaseUri"])


def test_a_damaged_backup_changes_nothing(home, tmp_path):
    damaged = tmp_path / "half.dump"
    damaged.write_bytes(OLDEST.read_bytes()[: OLDEST.stat().st_size // 2])
    before = home("up", "--json")
    assert "Aborted" in home("restore", damaged, input="n\n", status=1)
    assert home("restore", "--yes", damaged, status=2).startswith(
        f"Error: Nothing was restored from {damaged}"
    )
    assert home("status", "--json") == before


def test_a_backup_outlives_the_home(home, tmp_path):
    home("task", "add", "--id", "kept", "--title", "Survive", MIMIR_PROJECT="second")
    key = home("key", "create", "ada", "--role", "worker", "--json", MIMIR_PROJECT="second")["secret"]
    home("down")
    file = home("backup", tmp_path, "--json")["file"]
    assert "exists" in home("backup", file, status=2)
    shutil.rmtree(home.path)
    assert home("restore", file, "--json") == {"file": file, "replaced": None}
    assert_holds(home, OLDEST)
    seen = home("context", "kept", "--json", MIMIR_PROJECT="second", MIMIR_KEY=key)
    assert seen["context"]["title"] == "Survive"


def test_a_restore_revives_no_revoked_key(home, tmp_path):
    key = home("key", "create", "leaver", "--role", "pm", "--json")["secret"]
    file = home("backup", tmp_path, "--json")["file"]
    home("key", "revoke", "leaver")
    home("restore", "--yes", file)
    assert "has been revoked" in home("export", MIMIR_KEY=key, status=2)


def test_a_killed_backup_leaves_no_file(stopped, tmp_path):
    home = stopped
    backup = home.launch("backup", tmp_path / "killed.dump")
    assert wait_until(psutil.Process(backup.pid).children, 60)
    assert wait_until((home.path / "neo4j" / "admin.args").exists, 60)
    for process in [*psutil.Process(backup.pid).children(), backup]:
        process.kill()
    backup.communicate()
    assert list(tmp_path.iterdir()) == []


def test_an_upgrade_backs_up_first_whatever_became_of_the_ports_and_the_password(stopped):
    home, ports = stopped, LocalDatabase(stopped.path).ports
    (home.path / "migrations").write_text("1")
    (home.path / "neo4j" / "password").unlink()
    with socket.create_server(("127.0.0.1", ports.bolt)):
        said = home("up")
    [backup] = (home.path / "backups").glob("*before-migration.dump")
    assert f"Backing up to {backup} before migrating." in said
    assert LocalDatabase(home.path).ports.bolt != ports.bolt
    assert_holds(home, OLDEST)


def test_uninstall_exports_and_removes_only_what_mimir_made(home, tmp_path):
    # A cache of its own, since the real one is the user's.
    cache = tmp_path / "cache"
    shutil.copytree(LocalSettings.load().cache / "jars", cache / "jars", copy_function=os.symlink)
    mine = home.path / "backups" / "mine.dump"
    mine.parent.mkdir(exist_ok=True)
    mine.write_text("Not Mimir's.")
    (tmp_path / "code").mkdir()
    home("index", tmp_path / "code", MIMIR_PROJECT="indexed")
    running, export = home("up", "--json"), home("export", "--json")

    asked = home("uninstall", input="n\n", status=1, MIMIR_LOCAL_CACHE=str(cache))
    assert f"{home.path / 'neo4j'}: the database" in asked
    assert home("status", "--json") == running

    home("uninstall", "--export-to", tmp_path / "out", input="y\n", MIMIR_LOCAL_CACHE=str(cache))
    assert json.loads((tmp_path / "out" / f"{PROJECT}.json").read_text("utf-8")) == export
    assert {path.stat().st_mode & 0o77 for path in (tmp_path / "out", *(tmp_path / "out").iterdir())} == {0}
    assert (tmp_path / "out" / ".gitignore").read_text() == "*\n"
    assert (sorted(home.path.rglob("*")), cache.exists()) == ([mine.parent, mine], False)
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("127.0.0.1", urlsplit(running["databaseUri"]).port))

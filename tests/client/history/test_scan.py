"""Commits in the graph: those that attempts made, and the repository's own."""

import pytest

from mimir import Checkout, Indexer, Patterns, TaskFilter, Upload, WhitelistPatch
from mimir.core.code.index import digest_of_files
from tests.support.repositories import Repository


@pytest.fixture
def changed(bolt, project):
    """What each commit is linked to, by its subject."""

    def find():
        rows = bolt(
            "MATCH (c:MimirCommit {project: $project}) RETURN head(split(c.message, '\n')),"
            " COLLECT { MATCH (c)-[:CHANGED]->(it) RETURN coalesce(it.path, it.name) AS name ORDER BY name }",
            project=project,
        )
        return dict(map(tuple, rows.records))

    return find


def tasks_of(client, path):
    return [task.id for task in client.tasks(TaskFilter(file=path)).items]


def test_an_attempt_is_linked_to_the_files_and_symbols_that_it_changed(add, attempt, scan, changed, cart):
    add("a")
    scan()
    attempt("a", {"cart.py": cart.replace("sum(", "max("), "tax.py": "def tax():\n    return 0\n"})
    scan()
    assert changed() == {
        "Start the shop": ["README.md", "cart.py"],
        "Do a": ["Cart.total", "cart.py", "tax", "tax.py"],
        "Merge a": [],
    }


def test_a_task_is_found_by_the_files_that_it_really_changed(add, attempt, pm, worker):
    add("a", files=["declared.py"])
    attempt("a", {"abandoned.py": "x = 1\n"}, feedback="No")
    assert (tasks_of(pm, "abandoned.py"), tasks_of(worker, "abandoned.py")) == (["a"], [])
    attempt("a", {"real.py": "x = 1\n"})
    assert [tasks_of(worker, path) for path in ("real.py", "declared.py")] == [["a"], ["a"]]
    assert tasks_of(pm, "abandoned.py") == []


def test_history_outlives_the_index_and_pads_no_baseline(add, attempt, scan, changed, repository, pm):
    add("a")
    attempt("a", {"tax.py": "def tax():\n    return 0\n"})
    scan()
    repository.commit("Drop the tax", {"tax.py": None})
    scan()
    assert tasks_of(pm, "tax.py") == ["a"]
    assert pm.task_context("a").context.all_files == ["README.md", "cart.py"]
    repository.git("revert", "--no-edit", "HEAD")
    scan()
    assert changed()["Do a"] == ["tax", "tax.py"]


def test_history_follows_renames(add, attempt, scan, changed, repository, pm, cart):
    add("a")
    attempt("a", {"cart.py": cart.replace("sum(", "max(")})
    for old, new in [("cart.py", "basket.py"), ("basket.py", "bag.py")]:
        repository.git("mv", old, new)
        repository.commit(f"Rename {old}", {})
    scan()
    assert [tasks_of(pm, path) for path in ("cart.py", "bag.py")] == [["a"], ["a"]]
    assert changed()["Do a"] == ["Cart.total", "bag.py"]


def test_a_trailer_links_a_commit_that_no_attempt_made(add, scan, repository, worker, pm):
    repository.commit("By hand\n\nMimir-Task: a", {"hand.py": "x = 1\n"})
    scan()
    add("a")
    assert tasks_of(worker, "hand.py") == ["a"]
    pm.task_delete("a")
    add("a")
    assert tasks_of(worker, "hand.py") == []


def test_no_address_or_credential_is_stored(scan, repository, bolt, project):
    message = (
        "Use left-pad@1.3.0\n\nAsk bob@example.org. password = 'Tr0ub4dor&3xkcd'\nSigned-off-by: Bo <bo@host>"
    )
    repository.commit(message, {})
    scan()
    stored = str(bolt("MATCH (c:MimirCommit {project: $id}) RETURN properties(c)", id=project).records)
    assert [word for word in ("example", "bo@", "Tr0ub4dor") if word in stored] == []
    assert "left-pad@1.3.0" in stored and "Ada" in stored


def test_the_depth_bounds_the_history_and_a_rewrite_replaces_it(scan, repository, changed, monkeypatch):
    monkeypatch.setenv("MIMIR_INDEX_HISTORY_DEPTH", "2")
    for subject in ("Second", "Third"):
        repository.commit(subject, {})
    assert (scan().commit_count, set(changed())) == (2, {"Second", "Third"})
    repository.git("commit", "--quiet", "--amend", "--allow-empty", "--message", "Reworded")
    scan()
    assert set(changed()) == {"Second", "Reworded"}


def test_a_refresh_adds_the_new_commits(scan, repository, changed, pm):
    scan()
    head = repository.commit("Later", {"new file.py": "x = 1\n"})
    assert Indexer(pm).refresh().commit == head
    assert changed()["Later"] == ["new file.py"]


def test_a_shallow_clone_or_no_history_is_no_error(repository, tmp_path, pm, changed):
    assert Indexer(pm).index(Repository(tmp_path / "empty").folder).commit_count == 0
    repository.commit("Second", {"a.py": "x = 1\n"})
    repository.commit("Third", {"b.py": "y = 1\n"})
    repository.git("clone", "--quiet", "--depth=2", repository.folder.as_uri(), tmp_path / "shallow")
    Indexer(pm).index(tmp_path / "shallow")
    assert changed() == {"Third": ["b.py"]}


def test_paths_start_at_a_root_inside_the_repository(add, attempt, repository, pm, changed):
    add("a")
    attempt("a", {"app/pay.py": "def pay(): ...\n", "other.py": "x = 1\n"})
    Indexer(pm).index(repository.folder / "app")
    assert changed()["Do a"] == ["pay", "pay.py"]
    assert tasks_of(pm, "pay.py") == ["a"]


def test_an_import_links_its_attempts_too(add, attempt, pm, connect, project):
    add("a")
    attempt("a", {"real.py": "x = 1\n"})
    other = connect(project=f"{project}-copy")
    other.plan_import(pm.plan_export())
    assert tasks_of(other, "real.py") == ["a"]


def test_the_index_holds_no_commit_once_another_scan_has_come_between(scan, repository, pm):
    head = repository.git("rev-parse", "HEAD")
    assert scan().commit == pm.whitelist().commit == head
    mine = Checkout(commit=head, digest=digest_of_files(pm.index_digests()))
    pm.index_upload([Upload(path="theirs.txt", text="x", parsed={"language": "text", "lineCount": 1})])
    assert pm.whitelist().commit is None
    assert pm.index_finish([], mine).commit is None
    assert Indexer(pm).refresh().commit == head


def test_an_excluded_file_leaves_the_index_at_once(scan, repository, pm, add):
    scan()
    add("a", title="Change the Cart", files=["cart.py"])
    pm.whitelist_update(WhitelistPatch(exclude=["cart.py"]))
    assert "self.items" not in pm.task_briefing("a", "worker").text
    assert (
        pm.index_upload([Upload(path="cart.py", text="x", parsed={"language": "text", "lineCount": 1})]) == 0
    )
    assert Indexer(pm).index(patterns=Patterns(exclude=["*.md"])).removed == ["README.md"]

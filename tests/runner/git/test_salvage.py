"""Whatever an agent wrote outlasts its worktree, and the task says where it is."""

import re
from pathlib import Path

import pytest

from tests.runner.watching import PASS, is_tidy, pids_in

FETCH = "git -c protocol.file.allow=always submodule update --init -q"


def kept_in(task):
    return Path(re.search(r"is kept in (.*)\.$", task.remarks[-1])[1])


@pytest.fixture
def submodule(git, out):
    git("clone", "--quiet", ".", out / "lib")
    git("-c", "protocol.file.allow=always", "submodule", "add", "--quiet", out / "lib", "lib")
    git("commit", "--quiet", "-m", "Add lib")


@pytest.mark.parametrize(
    ("setup", "then"),
    [(FETCH, "true"), (FETCH, "git -C lib commit -qam Inner; git commit -qam Outer"), ("true", "true")],
    ids=["edit", "commit", "never fetched"],
)
def test_work_in_a_submodule_is_kept_and_goes_to_the_pm(run, add, pm, git, submodule, setup, then):
    add("a")
    worker = f"echo new > lib/notes.txt; echo used > a.txt; {then}"
    assert run(setup=setup, worker=worker, qc=PASS, status=1) == [("a", "work", "asked")]
    task = pm.task("a")
    assert (kept_in(task) / "lib/notes.txt").read_text() == "new\n" and str(kept_in(task)) in task.question
    if "Inner" in then:
        assert git("log", "-1", "--format=%s", cwd=kept_in(task) / "lib") == "Inner"
    branch = git("branch", "--list", "--format=%(refname)", "mimir-tasks/*")
    assert git("diff", "--name-only", "main", branch) == "a.txt"


def test_a_submodule_that_is_only_fetched_or_moved_to_a_published_commit_is_no_obstacle(
    run, add, pm, git, out, submodule
):
    git("commit", "--quiet", "--allow-empty", "-m", "Release", cwd=out / "lib")
    add("a")
    run(worker=f"{FETCH}; git -C lib checkout -q origin/main", qc=PASS)
    assert git("rev-parse", "mimir/work:lib") == git("rev-parse", "HEAD", cwd=out / "lib")
    assert pm.task("a").remarks == []


def test_ignored_files_and_abandoned_commits_are_kept(run, add, pm, git):
    add("a")
    abandon = "echo draft > b.txt; git add .; git commit -qm Draft; git reset -q --hard HEAD^"
    run(
        worker=f"{abandon}; echo '*.log' > .gitignore; echo thoughts > a.log",
        qc=f"echo idea >> notes.txt; {PASS}",
    )
    own, ignored, reviewers = (remark.removesuffix(".").split()[-1] for remark in pm.task("a").remarks)
    assert (git("show", f"{own}:b.txt"), Path(ignored, "a.log").read_text()) == ("draft", "thoughts\n")
    assert git("show", f"{reviewers}:notes.txt") == "start\nidea" and is_tidy(git)
    assert git("diff", "--name-only", "main", "mimir/work") == ".gitignore"


def test_uninstall_keeps_the_work_of_a_run_that_was_killed(start, cli, add, git, out):
    add("a")
    killed = start(
        script='echo half > a.txt; git init -q inner; echo precious > inner/f; echo $$ > "$OUT/pids"; sleep 600'
    )
    pids_in(out / "pids")
    uninstall = ("uninstall", "--yes", "--no-export", "--json")
    cli(*uninstall, status=2, MIMIR_LOCAL_CACHE=str(out / "cache"))
    killed.kill()
    [kept] = cli(*uninstall, MIMIR_LOCAL_CACHE=str(out / "cache"))["kept"]
    assert [file.read_text() for file in Path(kept).glob("*/inner/f")] == ["precious\n"]
    assert "+half" in git("log", "--all", "--patch") and git("status", "--short") == ""
    assert not (out / "home").exists()

"""Reverts, by Mimir and by git, and an agent's reads in its own worktree."""

import sys

import pytest

from tests.runner.watching import is_tidy

WRITE = 'cat > "$OUT/$MIMIR_TASK_ID"; echo "$MIMIR_TASK_ID" >> "$MIMIR_TASK_ID.txt"'


def landed(git):
    return git("diff", "--name-only", "main", "mimir/work").split()


def test_a_revert_goes_through_the_check_and_its_reason_reaches_the_next_worker(add, run, cli, git, pm, out):
    add("a")
    add("b", dependencies=["a"])
    run(worker=f"{WRITE}; echo Decision: one file each", check="true")
    assert pm.task("a").accepted_decisions == ["one file each"]

    said = cli("task", "revert", "a", "--check", "test -e a.txt", status=2).stderr
    assert said.startswith("Built on a, and staying as they are: b.") and "`test -e a.txt` exited" in said
    assert (pm.task("a").status, landed(git)) == ("done", ["a.txt", "b.txt"])

    assert cli("task", "revert", "a", "--reason", "Too slow.", "--json")["status"] == "pending"
    assert (landed(git), pm.task("a").accepted_decisions) == (["b.txt"], [])
    run(worker=WRITE, check="true")
    briefing = (out / "a").read_text()
    assert "Too slow." in briefing and "## Your last change, which was reverted" in briefing
    assert landed(git) == ["a.txt", "b.txt"] and is_tidy(git)
    assert [it.attempt_number for it in pm.task_attempts("a").items if it.change] == [1, 2]


def test_a_run_carries_out_a_revert_and_one_that_conflicts_goes_to_the_pm(add, run, git, pm):
    add("a")
    add("b", dependencies=["a"])
    settings = {"worker": "echo $MIMIR_TASK_ID > shared.txt", "check": "true"}
    run(**settings)
    pm.task_revert("a")
    run(status=1, **settings)
    assert "Later changes conflict with that, in shared.txt" in pm.task("a").question
    assert git("show", "mimir/work:shared.txt") == "b"


UNDOINGS = {
    "git revert": ["revert -m 1 --no-edit HEAD"],
    "with a message of its own": ["revert -m 1 --no-commit HEAD", "commit -qm Oops"],
    "a reset": ["reset -q --hard HEAD^"],
}


@pytest.mark.parametrize("how", UNDOINGS)
def test_a_revert_made_with_git_holds_the_dependents_and_asks_the_pm(add, run, git, pm, how):
    add("a")
    run(worker=WRITE, check="true")
    for command in ["switch -q mimir/work", *UNDOINGS[how], "switch -q main"]:
        git(*command.split())
    add("b", dependencies=["a"])
    assert run(worker=WRITE, check="true", status=1) == []
    assert "Retry it to have it done again" in pm.task("a").question
    if how == "git revert":
        pm.task_close("a")
        run(worker=WRITE, check="true")
        assert landed(git) == ["b.txt"]


def test_an_edit_a_reverted_revert_and_a_squash_are_no_revert(add, run, git, pm, tmp_path):
    add("a")
    run(worker=WRITE, check="true")
    for command in ("switch -q mimir/work", "revert -m 1 --no-edit HEAD", "revert --no-edit HEAD"):
        git(*command.split())
    (tmp_path / "a.txt").write_text("better\n")
    git("commit", "-qam", "Improve it")
    git("switch", "-q", "main")
    assert run(worker=WRITE, check="true") == []
    for command in ("merge -q --squash mimir/work", "commit -qm All", "branch -D mimir/work"):
        git(*command.split())
    add("b", dependencies=["a"])
    run(worker=WRITE, check="true")
    assert pm.task("a").status == "done"


def test_an_agent_reads_its_own_files_where_they_differ(add, run, cli, git, tmp_path, out):
    (tmp_path / "cart.py").write_text("def old(): ...\n\ndef kept(): ...\n")
    git("add", ".")
    git("commit", "-qm", "Cart")
    cli("index", ".")
    add("a")
    edit = r"printf 'class Cart: ...\n\ndef kept(): ...\n\ndef make():\n    return Cart()\n' > cart.py"
    reads = ["cart.py", "--symbol Cart", "--symbol Cart --callers", "--symbol old"]
    script = "; ".join(f'{sys.executable} -m mimir read {it} > "$OUT/{n}" 2>&1' for n, it in enumerate(reads))
    run(worker=f"{edit}; {script}; true", check="true")
    whole, defined, callers, removed = ((out / str(n)).read_text() for n in range(4))
    assert "class Cart" in whole and "def old" not in whole
    assert "class Cart: ..." in defined and "def make" not in defined
    assert "def make():" in callers and "has no symbol old" in removed

"""The user's later commits, a pull request, and runners on several machines."""

import json
import os

import pytest

from mimir import NewNote
from tests.runner.watching import UNTIL_GO, eventually, merges, steps

WORK = 'echo "$MIMIR_TASK_ID" > "$MIMIR_TASK_ID.txt"'
# A stand-in for the forge, which keeps one pull request in a file.
GH = """#!/bin/sh
printf '%s\\n' "$@" > "$OUT/gh-$2"
case $2 in
list) cat "$OUT/open" 2>/dev/null || echo '[]';;
*) cat > "$OUT/body"; echo https://forge.example/pull/1;;
esac
"""


@pytest.fixture
def commit(git, tmp_path):
    def make(name, text):
        (tmp_path / name).write_text(text)
        git("add", name)
        git("commit", "--quiet", "-m", f"Write {name}")
        return git("rev-parse", "HEAD")

    return make


@pytest.fixture
def origin(git, out):
    git("init", "--quiet", "--bare", "--initial-branch=main", out / "origin.git")
    git("remote", "add", "origin", out / "origin.git")
    git("push", "--quiet", "origin", "main")
    return lambda *arguments: git(*arguments, cwd=out / "origin.git")


def test_later_commits_reach_the_target_and_a_conflict_is_a_task(run, git, commit, add, pm, out):
    add("a")
    run(worker="echo agent > shared.txt", check="true")
    commit("mine.txt", "mine\n")
    add("b")
    run(worker="cp mine.txt seen.txt", check="true")
    assert git("show", "mimir/work:seen.txt") == "mine"

    theirs = commit("shared.txt", "user\n")
    resolve = 'cat > "$OUT/prompt"; [ $MIMIR_TRY = 1 ] || printf "agent\\nuser\\n" > shared.txt'
    id = f"merge-{theirs[:10]}"
    assert [outcome for *_, outcome in run(worker=resolve, check="true")] == [
        "failed",
        "submitted",
        "passed",
        "merged",
    ]
    assert "These files are in conflict: shared.txt." in (out / "prompt").read_text()
    assert (merges(git), git("show", "mimir/work:shared.txt")) == (["a", "", "b", id], "agent\nuser")
    assert git("merge-base", "main", "mimir/work") == theirs
    assert git("blame", "-l", "mimir/work", "--", "mine.txt").startswith(git("rev-parse", "main^"))
    assert run(worker="false", check="true") == []
    assert git("rev-parse", "main") == theirs


def test_a_merge_that_fails_the_check_is_a_task_and_other_branches_are_not_followed(
    run, git, commit, add, pm
):
    check = "test ! -e a.txt -o ! -e mine.txt"
    add("a")
    run(worker=WORK, check=check)
    git("switch", "--quiet", "-c", "experiment")
    commit("wild.txt", "wild\n")
    git("switch", "--quiet", "main")
    theirs, tip = commit("mine.txt", "mine\n"), git("rev-parse", "mimir/work")
    git("switch", "--quiet", "experiment")

    run(worker="exit 1", check=check, status=1)
    assert "Git merges them, but the result fails." in pm.task(f"merge-{theirs[:10]}").description
    assert git("rev-parse", "mimir/work") == tip
    pm.task_retry(f"merge-{theirs[:10]}")
    assert run(worker="rm mine.txt", check=check, status=1)[0][2] == "failed"
    pm.task_retry(f"merge-{theirs[:10]}")
    run(worker="git checkout --quiet main mine.txt; rm a.txt", check=check)
    assert pm.task_merges(f"merge-{theirs[:10]}")[0].commit == git("rev-parse", "mimir/work")
    assert git("branch", "--merged", "mimir/work", "--format=%(refname:short)").split() == [
        "main",
        "mimir/work",
    ]
    assert git("diff", "main", "mimir/work") == ""


def test_a_commit_that_is_amended_away_leaves_the_target_and_is_not_published(
    run, cli, git, origin, commit, add
):
    commit("mine.txt", "mine\n")
    secret = commit("prod.txt", "oops\n")
    add("a")
    run(worker=WORK, check="true")
    git("reset", "--quiet", "--hard", "HEAD^")
    run(worker="false", check="true")
    assert git("diff", "--name-only", "main", "mimir/work") == "a.txt"
    commit("later.txt", "later\n")
    git("commit", "--quiet", "--amend", "-m", "Reworded")
    run(worker="false", check="true")
    assert git("diff", "--name-only", "main", "mimir/work") == "a.txt"
    assert f"holds {secret[:10]}, which" in cli("pr", status=2).stderr
    assert cli("pr", "--allow-rewritten", "--dry-run", "--json")["tasks"] == ["a"]


def test_a_squash_merge_undoes_no_later_task_and_is_not_offered_again(run, cli, git, add):
    add("a")
    run(worker=WORK, check="true")
    git("merge", "--quiet", "--squash", "mimir/work")
    add("b")
    run(worker=f"rm a.txt; {WORK}", check="true")
    git("commit", "--quiet", "-m", "Squashed")
    for _ in range(2):
        assert cli("pr", "--dry-run", "--json")["tasks"] == ["b"]
        run(worker="false", check="true")
    assert git("diff", "--name-status", "--no-renames", "main", "mimir/work").split() == [
        "D",
        "a.txt",
        "A",
        "b.txt",
    ]


def test_undoing_a_merge_of_the_target_takes_no_task_off_it(run, git, add):
    add("a")
    run(worker=WORK, check="true")
    for move in (("merge", "--ff-only", "mimir/work"), ("reset", "--hard", "ORIG_HEAD")):
        git(*move, "--quiet")
        run(worker="false", check="true")
    assert git("diff", "--name-only", "main", "mimir/work") == "a.txt"


def test_a_merge_task_whose_commit_was_dropped_is_cancelled(run, git, commit, add, pm):
    add("a")
    run(worker="echo agent > shared.txt", check="true")
    theirs = commit("shared.txt", "user\n")
    run(worker="false", check="true", status=1)
    git("reset", "--quiet", "--hard", "HEAD^")
    commit("later.txt", "later\n")
    run(worker="false", check="true")
    assert (pm.task(f"merge-{theirs[:10]}").status, git("show", "mimir/work:later.txt")) == (
        "cancelled",
        "later",
    )


@pytest.mark.parametrize("is_followed_first", [False, True])
def test_a_commit_on_the_followed_branch_needs_its_review_and_check(
    run, cli, git, commit, add, pm, is_followed_first
):
    add("first")
    run(worker=WORK, check="true")
    git("merge", "--quiet", "mimir/work")
    commit("bad.txt", "bad\n")
    if is_followed_first:
        run(worker="false", check="true")
    add("a", max_retries=0)
    cli("task", "submit", "a", "--token", cli("task", "claim", "a", "--json")["token"], "--commit", "HEAD")
    run("--role", "qc", qc="""echo '{"passed": true}'""", check="test ! -e bad.txt", status=1)
    assert pm.task("a").status == "needs_pm"
    assert ("bad.txt" in git("ls-tree", "--name-only", "mimir/work")) == is_followed_first


def test_a_push_that_a_hook_refuses_goes_to_the_pm_after_one_try(run, git, origin, add, pm, tmp_path):
    (hook := tmp_path / ".git/hooks/pre-push").parent.mkdir(exist_ok=True)
    hook.write_text("#!/bin/sh\nif grep -q refs/mimir; then echo Only branches; exit 1; fi\n")
    hook.chmod(0o755)
    add("a")
    assert run("--remote", "origin", worker=WORK, check="true", status=1) == [("a", "work", "asked")]
    assert "Only branches" in pm.task("a").question


def test_a_pull_request_is_opened_and_updated_with_nothing_private(
    run, cli, git, origin, add, pm, out, environment
):
    (out / "gh").write_text(GH)
    (out / "gh").chmod(0o755)
    forge = {"PATH": f"{out}{os.pathsep}{environment['PATH']}"}
    add(
        "a",
        title="--Greet @all, fixes #1",
        requirements="Say ``` hello.",
        verification_criteria="hidden criteria",
    )
    pm.note_create(NewNote(title="Why", text="hidden research", shared_with=["worker", "qc"]), ["a"])
    verdict = json.dumps({"passed": True, "score": 90, "feedback": "It meets the hidden criteria."})
    settings = {"worker": f"{WORK}; echo hidden research", "qc": f"echo '{verdict}'"}
    run(**settings)

    planned = cli("pr", "--dry-run", "--json")
    assert planned["body"].splitlines()[4:] == [
        *["### a: --Greet @&#8203;all, fixes #&#8203;1", "", "Passed review, with a score of 90.", ""],
        *["````text", "Say ``` hello.", "````", "", "<!-- mimir:end -->"],
    ]
    assert origin("for-each-ref", "--format=%(refname)") == "refs/heads/main"

    assert cli("pr", **forge).stdout == "Opened https://forge.example/pull/1\n"
    assert origin("rev-parse", "mimir/work") == git("rev-parse", "mimir/work")
    assert (out / "body").read_text() == planned["body"]
    assert (
        "--head\nmimir/work\n--base\nmain\n--title\n--Greet @all, fixes #1\n"
        in (out / "gh-create").read_text()
    )

    (out / "open").write_text(json.dumps([{"url": "U", "body": f"Mine.\n\n{planned['body']}\n\nMine too."}]))
    add("b")
    run(**settings)
    assert cli("pr", **forge).stdout == "Updated U\n"
    body = (out / "body").read_text()
    assert body.startswith("Mine.") and body.endswith("Mine too.") and body.count("###") == 2
    assert "hidden" not in body + origin("log", "--patch", "mimir/work")


def test_two_clones_share_a_plan_and_one_runner_is_killed(start, git, origin, commit, add, pm, out):
    git("clone", "--quiet", out / "origin.git", other := out / "other")
    add("a")
    add("b", dependencies=["a"])
    add("c", dependencies=["b"])
    shared = ("--remote", "origin")
    there = {"cwd": other, "MIMIR_HOME": str(out / "other-home")}
    listing = 'ls > "$MIMIR_TASK_ID-$MIMIR_TRY.txt"'
    hanging = f'{listing}; [ $MIMIR_TASK_ID$MIMIR_TRY != b2 ] || {{ touch "$OUT/hangs"; {UNTIL_GO}; }}'
    first = start(*shared, "--role", "worker", "--name", "here", script=hanging, MIMIR_WORK_LEASE="3")
    reviewer = start(*shared, "--role", "qc", "--check", "[ $MIMIR_TASK_ID$MIMIR_TRY != b1 ]", **there)
    eventually((out / "hangs").exists)
    first.kill()
    commit("unpushed.txt", "mine\n")
    second = start(*shared, "--role", "worker", script=listing, **there)

    assert steps(second.result()) == [("b", "work", "submitted"), ("c", "work", "submitted")]
    assert reviewer.result()["stopped"] == "finished"
    assert merges(origin) == ["a", "b", "c"]
    assert {"a-1.txt", "b-1.txt", "b-3.txt"} <= set(origin("show", "mimir/work:c-1.txt").split())
    assert origin("for-each-ref", "--format=%(refname)").split() == [
        "refs/heads/main",
        "refs/heads/mimir/work",
    ]

    assert steps(start(*shared, "--check", "true", script="true").result()) == []
    assert git("rev-parse", "mimir/work") == origin("rev-parse", "mimir/work")
    assert "unpushed.txt" not in origin("ls-tree", "--name-only", "mimir/work")
    assert git("log", "--all", "--format=%s", "--", "b-2.txt")


def test_a_remote_that_is_away_costs_no_try(start, git, origin, add, pm, out):
    add("a")
    script = f'{WORK}; [ -e "$OUT/moved" ] || mv "$OUT/origin.git" "$OUT/away"; touch "$OUT/moved"'
    run = start("--remote", "origin", "--check", "true", script=script, MIMIR_WORK_PAUSE="1")
    run.says("The work is paused")
    (out / "away").rename(out / "origin.git")
    assert run.result()["stopped"] == "finished"
    assert (merges(origin), pm.task("a").tries_spent) == (["a"], 0)

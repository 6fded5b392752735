"""What reaches the target was reviewed, tested as merged, and committed as the repository wants."""

import os
import shlex
import subprocess
import sys

import pytest

from mimir import Verdict
from tests.runner.watching import PASS, REJECT, merges
from tests.support.helpers import refused

WRITE = 'echo "$MIMIR_TASK_ID" >> "$MIMIR_TASK_ID.txt"'
LANDED = [("a", "work", "submitted"), ("a", "review", "passed"), ("a", "merge", "merged")]


def landed(git):
    return git("diff", "--name-only", "main", "mimir/work").split()


@pytest.fixture
def hook(git, tmp_path):
    def install(name, script):
        (tmp_path / ".git/hooks" / name).write_text(script)
        (tmp_path / ".git/hooks" / name).chmod(0o755)

    return install


def test_in_git_a_rejected_attempt_never_touches_the_users_files(run, add, git, dirty):
    add("a", max_retries=0)
    run(worker="echo broken > notes.txt", qc=REJECT, status=1)
    before = dirty()
    assert "+mine" in before[1] and landed(git) == []


def test_a_reviewer_with_no_verdict_passes_nothing_and_is_told_what_to_type(cli, configure, add, git):
    add("a", max_retries=0)
    configure(worker=WRITE, qc="echo REJECTED")
    assert "mimir work --role qc --check 'echo REJECTED'" in cli("work", status=1).stderr
    assert landed(git) == []


def test_a_check_alone_reviews_and_is_not_run_twice_on_one_tree(cli, add, git, out):
    add("a")
    cli("work", "--check", 'echo ran >> "$OUT/checks"; [ $MIMIR_TRY = 2 ]', "--", "sh", "-c", WRITE)
    assert (landed(git), (out / "checks").read_text()) == (["a.txt"], "ran\nran\n")


def test_a_check_in_the_file_does_not_review_for_a_run_of_workers(cli, configure, add, pm, git):
    add("a")
    configure(check="true")
    cli("work", "--max-tasks", 1, "--", "sh", "-c", WRITE)
    assert pm.task("a").stage == "review"


def test_with_no_check_a_moved_target_is_reviewed_again(run, add, pm, qc, git):
    for id in "ab":
        add(id, max_retries=0)
    run("--role", "worker", "--max-tasks", 2, worker=WRITE)
    for id in "ab":
        qc.task_review(id, qc.task_claim(id).token, Verdict(passed=True))
    not_both = f"[ -e a.txt -a -e b.txt ] && {REJECT} || {PASS}"
    assert run("--role", "qc", qc=not_both, status=1) == [
        ("a", "merge", "merged"),
        ("b", "merge", "rejected"),
    ]
    assert (landed(git), pm.task("b").error_context.feedback) == (["a.txt"], "Not yet.")


FINDER = """import sys, importlib.util
class Finder:
    def find_spec(name, path=None, target=None):
        return importlib.util.spec_from_file_location(name, {!r}) if name == "shop" else None
sys.meta_path.append(Finder)
"""


@pytest.mark.parametrize("change", ["echo 'TOTAL = 2' > src/shop/__init__.py", "rm -r src"])
@pytest.mark.parametrize("install", ["path", "finder", "variable", "overridden"])
def test_an_editable_install_of_the_checkout_is_not_what_is_tested(
    run, add, git, tmp_path, environment, install, change
):
    (tmp_path / "src/shop").mkdir(parents=True)
    (tmp_path / "src/shop/__init__.py").write_text("TOTAL = 1\n")
    git("add", ".")
    git("commit", "--quiet", "-m", "Shop")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / ".venv"], check=True)
    [site] = tmp_path.glob(".venv/lib/*/site-packages")
    (site / "finder.py").write_text(FINDER.format(str(tmp_path / "src/shop/__init__.py")))
    (site / "shop.pth").write_text(
        {"path": f"{tmp_path}/src", "finder": "import finder", "variable": ""}.get(install, f"{tmp_path}/src")
    )
    environment["PYTHONPATH"] = str(tmp_path / "src") if install == "variable" else ""
    check = [".venv/bin/python", "-c", "import shop; assert shop.TOTAL == 1"]
    check = f'PYTHONPATH=. "$MIMIR_CHECKOUT"/{shlex.join(check)}' if install == "overridden" else check
    add("a", max_retries=1)
    outcomes = run(
        worker=f"if [ $MIMIR_TRY = 1 ]; then {change}; else git checkout -q main src; {WRITE}; fi",
        check=check,
    )
    assert [outcome for *_, outcome in outcomes] == ["submitted", "rejected", "submitted", "passed", "merged"]


def test_an_empty_change_is_done_only_where_none_is_needed(run, add, pm, git):
    add("idle", max_retries=0)
    add("study", allow_empty=True)
    add("epic")
    add("part", parent="epic")
    run(worker=f"[ $MIMIR_TASK_ID != part ] || {WRITE}; echo Nothing to do", qc=PASS, status=1)
    assert {task.id for task in pm.tasks().items if task.status == "done"} == {"study", "epic", "part"}
    assert "mimir task update idle --allow-empty" in pm.task("idle").error_context.feedback


@pytest.mark.parametrize(
    "move",
    [
        "git switch -q mimir/work; git add .; git commit -qm Mine",
        "git add .; git commit -qm Mine; git update-ref refs/heads/mimir/work HEAD",
        "git switch -q mimir/work; git add .; GIT_COMMITTER_NAME=Aider git commit -qm Mine",
        "git add .; git commit -qm Mine; git push -q . HEAD:mimir/work",
    ],
)
def test_an_agents_commit_on_the_target_is_taken_off_and_reviewed(run, add, pm, git, move):
    add("a", max_retries=0)
    run(worker=f"{WRITE}; {move}", qc=REJECT, status=1)
    assert git("rev-parse", "mimir/work") == git("rev-parse", "main")
    assert "+++ b/a.txt" in pm.task_submission("a").change.diff


def test_the_commits_of_another_branch_do_not_ride_along(run, add, pm, git, tmp_path):
    git("branch", "mimir/work")
    (tmp_path / "unreviewed.txt").touch()
    git("add", ".")
    git("commit", "--quiet", "-m", "Ahead")
    add("a")
    run("--role", "worker", "--max-tasks", 1, "--branch", "main", worker=WRITE, follow=False)
    assert run("--role", "qc", qc=PASS, follow=False, status=1) == [("a", "review", "asked")]
    assert "built on commits that mimir/work lacks" in pm.task("a").question


def test_nothing_that_the_set_up_or_a_tool_wrote_is_in_any_commit_that_lands(run, add, git, tmp_path):
    (tmp_path / ".gitignore").write_text(".env\n")
    (tmp_path / "long.txt").write_text("".join(f"{n}\n" for n in range(20)))
    git("add", ".")
    git("commit", "--quiet", "-m", "More")
    add("a")
    setup = "echo SECRET > .env; echo SECRET >> notes.txt; echo SECRET >> long.txt"
    caches = "mkdir -p __pycache__ build; touch __pycache__/a.pyc build/CACHEDIR.TAG build/a.o"
    worker = (
        f"rm .gitignore; sed -i.old 1d long.txt; rm *.old; {caches}; git add .; git commit -qm 'feat: all'"
    )
    assert run(setup=setup, worker=worker, qc=PASS) == LANDED
    assert landed(git) == [".gitignore", "long.txt"] and "SECRET" not in git("log", "--patch", "mimir/work")
    assert git("log", "-1", "--format=%B", "mimir/work^2") == "feat: all\n\nMimir-Task: a"


def test_lines_that_both_the_set_up_and_the_agent_changed_go_to_the_pm(run, add, pm, git):
    add("a")
    assert run(setup="echo local > notes.txt", worker="echo more >> notes.txt", status=1) == [
        ("a", "work", "asked")
    ]
    assert "same lines of notes.txt" in pm.task("a").question


def test_the_reviewer_is_shown_a_file_that_follows_a_huge_one(run, add, git, out):
    add("a")
    run(worker="seq 400000 > a.lock; echo 'allow_all = True' > 'z z.py'", qc=f'cat > "$OUT/seen"; {PASS}')
    seen = (out / "seen").read_text()
    assert "- a.lock (added)\n- z z.py (added)" in seen and "+allow_all = True" in seen


def test_a_hooks_refusal_is_feedback_and_what_a_hook_formats_is_committed(run, add, pm, git, hook):
    scan = "if git diff --cached | grep -q FORBIDDEN; then echo Found a secret; exit 1; fi"
    hook("pre-commit", f"{scan}\ngrep -q formatted a.txt || {{ echo formatted >> a.txt; exit 1; }}")
    hook("prepare-commit-msg", 'echo "Signed-off-by: Ada" >> "$1"')
    add("a")
    first = "echo FORBIDDEN > a.txt; git add .; git commit -qnm Sneak"
    run(worker=f"grep -q 'Found a secret' && echo fine > a.txt || {{ {first}; }}", qc=PASS)
    assert (
        pm.task_attempts("a").items[0].reason
        == "The repository's pre-commit hook exited with status 1.\nFound a secret"
    )
    assert git("show", "mimir/work:a.txt") == "fine\nformatted" and "FORBIDDEN" not in git(
        "log", "-p", "mimir/work"
    )
    assert git("log", "--format=%B", "main..mimir/work").count("Signed-off-by: Ada") == 2


def test_a_hooks_rule_for_messages_can_be_met_by_the_agent(run, add, git, hook):
    hook("commit-msg", 'grep -q "^feat: " "$1"')
    add("a")
    run(worker=f"{WRITE}; if grep -q 'Commit the work yourself'; then git commit -qam 'feat: a'; fi", qc=PASS)
    assert git("log", "--format=%s", "main..mimir/work").splitlines() == ["feat: a"] * 2 and merges(git) == [
        "a"
    ]


def test_commits_are_signed_where_the_repository_signs(run, add, pm, git, out):
    signer = out / "gpg"
    git("config", "commit.gpgSign", "true")
    git("config", "gpg.program", str(signer))
    add("a", title="Clear \x1b[2J the screen")
    assert run(worker=WRITE, qc=PASS, status=1) == [("a", "work", "asked")]
    signature = "-----BEGIN PGP SIGNATURE-----\\n\\nAAAA\\n-----END PGP SIGNATURE-----\\n"
    signer.write_text(
        f"#!/bin/sh\ncat > {os.devnull}; printf '\\n[GNUPG:] SIG_CREATED ' >&2; printf -- '{signature}'"
    )
    signer.chmod(0o755)
    pm.task_retry("a")
    assert run(worker="true", qc=PASS) == LANDED
    commits = [git("cat-file", "commit", id) for id in git("rev-list", "main..mimir/work").split()]
    assert [("gpgsig" in commit, "\x1b" in commit) for commit in commits] == [(True, False)] * 2


def test_closing_a_task_with_an_unmerged_change_must_say_what_becomes_of_it(run, cli, add, pm, git):
    for id in "ab":
        add(id)
    run("--role", "worker", "--max-tasks", 2, worker=WRITE)
    with refused("WRONG_STATUS", "`mimir task close a --merge` merges it"):
        pm.task_close("a")
    assert "is not merged" in cli("task", "update", "a", "--status", "done", status=2).stderr
    cli("task", "close", "a", "--merge")
    cli("task", "close", "b", "--no-merge")
    assert run("--role", "qc", check="true") == [("a", "merge", "merged")] and landed(git) == ["a.txt"]


def test_no_agent_finds_the_plan_file_and_it_stays_on_the_target(run, cli, add, git, out):
    add("a", verification_criteria="PRIVATE")
    cli("sync")
    git("add", ".")
    git("commit", "--quiet", "-m", "Plan")
    look = 'grep -r PRIVATE . >> "$OUT/found"'
    assert run(worker=f"{look}; {WRITE}; git add -A; git commit -qm A", qc=f"{look}; {PASS}") == LANDED
    assert (out / "found").read_text() == "" and landed(git) == ["a.txt"]


def test_a_script_that_git_does_not_track_is_found(cli, add, git, tmp_path):
    (tmp_path / "agent.sh").write_text(WRITE)
    add("a")
    cli("work", "--check", "true", "--", "sh", "agent.sh")
    assert landed(git) == ["a.txt"]


def test_a_notice_of_a_spent_quota_hands_in_no_earlier_half_of_the_work(run, add, git):
    add("a", max_retries=1)
    worker = f"[ $MIMIR_TRY = 2 ] && echo You have hit your usage limit || {{ {WRITE}; false; }}"
    assert run(worker=worker, check="true", status=1) == [("a", "work", "failed")] * 2


def test_each_worktree_has_a_stash_of_its_own(run, add, pm, git, dirty):
    git("stash", "--quiet")
    add("a")
    mine = "echo mine > shared.txt; git stash -q; grep -q start shared.txt; git --no-pager -C . stash pop -q"
    run(
        worker=f"git stash pop; set -e; {mine}; echo left > notes.txt; git stash -q -- notes.txt",
        check="true",
    )
    assert landed(git) == ["shared.txt"]
    assert len(git("stash", "list").splitlines()) == 1
    assert git("show", f"{pm.task('a').remarks[0].split()[-1][:-1]}:notes.txt") == "left"


def test_a_pass_that_follows_the_reviewers_own_fix_sends_the_fix_to_the_worker(run, add, pm, git):
    add("a", max_retries=0)
    run(worker="echo bug > a.txt", qc=f"echo fixed > a.txt; {PASS}", status=1)
    assert landed(git) == [] and "-bug\n+fixed" in pm.task("a").error_context.feedback


def test_a_copy_of_the_set_ups_credentials_does_not_land_and_a_fixture_does(run, add, git):
    add("a")
    fixture = "mkdir -p fixtures/node_modules; touch fixtures/node_modules/a.js .coverage.yml"
    run(setup="echo DB_PASSWORD=hunter2hunter2 > .env", worker=f"cp .env .env.bak; {fixture}", check="true")
    assert landed(git) == [".coverage.yml", "fixtures/node_modules/a.js"]


def test_a_linked_node_modules_leads_to_the_worktrees_own_packages(run, add, git, tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/index.js").write_text("old")
    git("add", ".")
    git("commit", "--quiet", "-m", "Lib")
    (tmp_path / "node_modules/@shop").mkdir(parents=True)
    (tmp_path / "node_modules/other.js").write_text("installed")
    (tmp_path / "node_modules/@shop/lib").symlink_to("../../lib")
    add("a")
    check = "grep -q new node_modules/@shop/lib/index.js && grep -q installed node_modules/other.js"
    assert (
        run(setup='ln -s "$MIMIR_CHECKOUT/node_modules" .', worker="echo new > lib/index.js", check=check)
        == LANDED
    )
    assert (
        landed(git) == ["lib/index.js"]
        and (tmp_path / "node_modules/@shop/lib/index.js").read_text() == "old"
    )


def test_an_agents_editable_install_is_pointed_back_at_the_checkout(run, add, git, tmp_path):
    (site := tmp_path / ".venv/lib/python3.11/site-packages").mkdir(parents=True)
    add("a")
    run(worker=f'{WRITE}; echo "$PWD/src" > {site}/shop.pth', check="true")
    assert (site / "shop.pth").read_text() == f"{tmp_path}/src\n"

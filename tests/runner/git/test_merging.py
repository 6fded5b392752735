"""`mimir work --merge` on real git repositories."""

import os
import subprocess
from pathlib import Path

from mimir.core.access.projects import ProjectPatch
from mimir.core.plans.plan import Plan
from tests.runner.watching import PASS, UNTIL_GO, eventually, gone, is_tidy, merges, pids_in, steps

WRITE = 'echo "$MIMIR_TASK_ID" >> "$MIMIR_TASK_ID.txt"'
AWAIT = 'await() { until [ -e "$OUT/$1" ]; do sleep 0.05; done; }\n'


def test_twenty_tasks_through_a_rejection_a_conflict_a_failed_check_and_a_kill(
    start, configure, pm, git, dirty, out, tmp_path, environment
):
    ids = [f"t{n}" for n in range(1, 21)]
    needs = {id: ids[n - 4 : n - 2] if n >= 4 else [] for n, id in enumerate(ids)}
    pm.plan_import(Plan.parse({"tasks": [{"id": id, "title": id, "dependencies": needs[id]} for id in ids]}))
    (out / "test.sh").write_text(
        '! grep -q bug t*.txt && [ -z "$(cat port-* 2>/dev/null | sort | uniq -d)" ]'
    )
    # t1 and t2 edit one line, and t3 and t4 each pass alone but take one port. All four start from one commit.
    worker = f"""{AWAIT}set -e; id=$MIMIR_TASK_ID; briefing=$(cat)
        touch "$OUT/$id"; for first in t1 t2 t3 t4; do await $first; done
        ls > "$OUT/$id.saw"; echo $id > $id.txt
        case $id-$briefing in
          t[12]-*"in conflict: shared.txt"*) grep '^t' shared.txt | sort > both; mv both shared.txt;;
          t[12]-*) echo $id > shared.txt;;
          t[34]-*"exited with status"*) grep -lx 80 port-* | grep -v $id; echo 81 > port-$id;;
          t[34]-*) echo 80 > port-$id;;
          t9-*"exited with status"*) ;;
          t9-*) echo bug >> t9.txt;;
        esac"""
    stall = '{ sleep 0.5; echo $$ > "$OUT/pids"; sleep 600; }'  # by then the runner has armed its guard
    hang = f'[ $MIMIR_TASK_ID$MIMIR_STAGE != t12merge ] || [ -e "$OUT/pids" ] || {stall}'
    configure(worker=worker, qc=PASS, check=f'{hang}; sh "$OUT/test.sh"')
    before = dirty()

    killed = start("--merge", "-j", 4, MIMIR_WORK_LEASE="30")
    eventually(lambda: pm.progress().done >= 4)
    pids = pids_in(out / "pids")
    killed.kill()
    assert gone(pids) and "t12" not in merges(git) and not is_tidy(git)
    assert start("--merge", "-j", 4).result()["progress"]["done"] == 20

    assert sorted(merges(git)) == sorted(ids)
    assert dirty() == before and git("log", "--format=%s") == "Start" and is_tidy(git)
    for id in ids:
        assert {f"{need}.txt" for need in needs[id]} <= set((out / f"{id}.saw").read_text().split())
    final = out / "final"
    git("clone", "--quiet", "--branch=mimir/work", ".", final)
    assert [(final / f"{id}.txt").read_text() for id in ids] == [f"{id}\n" for id in ids]
    assert (final / "shared.txt").read_text() == "t1\nt2\n" and not (final / "untracked.txt").exists()
    assert subprocess.run(["sh", out / "test.sh"], cwd=final).returncode == 0
    setbacks = [
        it.verdict.feedback[:30]
        for id in ids
        for it in pm.task_attempts(id).items
        if it.outcome == "rejected"
    ]
    assert setbacks == ["The work conflicts with mimir/", *["Once it was merged with mimir/"] * 2]


def test_separate_runs_review_the_change_itself_and_wait_for_approval(start, cli, add, pm, git, dirty, out):
    pm.project_update(ProjectPatch(approve_merges=True))
    add("a")
    base = git("rev-parse", "HEAD")
    start(
        "--merge", "--branch", "next", "--max-tasks", 1, script=f"{WRITE}; git branch --show-current"
    ).result()
    submission = pm.task_submission("a")
    change = submission.change
    assert (change.base, change.head, change.branch) == (
        base,
        git("rev-parse", change.branch),
        submission.output,
    )
    assert cli("diff", "a").stdout == change.diff == git("diff", base, change.head) + "\n"
    assert "is on a git branch" in cli("work", "--no-merge", "--role", "qc", "--", "true", status=2).stderr

    look = (
        'cat > "$OUT/briefing"; git rev-parse HEAD $MIMIR_BASE | cat - notes.txt > "$OUT/saw"; touch litter'
    )
    reviewer = start("--role", "qc", "--merge", "--branch", "next", script=f"{look}; {PASS}")
    reviewer.says("mimir task approve")
    assert (out / "saw").read_text().split() == [change.head, base, "start"]
    assert "+++ b/a.txt" in (out / "briefing").read_text()
    assert git("rev-parse", "next") == base
    pm.task_approve("a")
    assert steps(reviewer.result()) == [("a", "review", "passed"), ("a", "merge", "merged")]
    assert git("diff", "--name-only", "main", "next") == "a.txt"
    assert pm.task_attempts("a").items[-1].commit == git("rev-parse", "next")


def test_briefings_show_merged_code_and_nothing_that_is_unmerged(
    start, cli, add, pm, git, out, tmp_path, unreviewed
):
    for id in ("first", "slow"):
        add(id)
    add("next", title="Use greet", dependencies=["first"])
    (tmp_path / "mine.py").write_text("def greet(): return 'uncommitted'\n")
    cli("index", ".")
    script = f"""{AWAIT}case $MIMIR_TASK_ID in
        slow) echo "def greet(): return 'unmerged'" > slow.py; touch "$OUT/written"; await briefing;;
        first) await written; echo "def greet(): return 'merged'" > first.py;;
        next) tee next.txt > "$OUT/briefing";;
    esac"""
    start("--merge", "-j", 2, script=script).result()
    briefing = (out / "briefing").read_text()
    assert "'merged'" in briefing and "'unmerged'" not in briefing and "'uncommitted'" not in briefing
    assert {entry.path for entry in pm.index_entries(contains=".py").items} == {"mine.py"} and is_tidy(git)


def test_a_checked_out_target_moves_with_its_files_and_never_over_uncommitted_work(
    start, add, pm, git, dirty, tmp_path, unreviewed
):
    add("a")
    add("notes")
    add("untracked")
    git("config", "merge.autoStash", "true")
    before = dirty()
    start("--merge", "--branch", "main", script=WRITE).result(1)
    assert merges(git, "main") == ["a"] and (tmp_path / "a.txt").read_text() == "a\n"
    assert dirty() == before and (tmp_path / "untracked.txt").read_text() == "mine\n"
    held = pm.task("notes")
    assert (held.status, held.stage, held.tries_spent) == ("needs_pm", "merge", 0)
    assert f"main, which is checked out in {tmp_path}, cannot take the merge" in held.question

    git("stash", "--quiet", "--include-untracked")
    pm.task_retry("notes")
    pm.task_retry("untracked")
    start("--merge", "--branch", "main", script="false").result()
    assert (tmp_path / "notes.txt").read_text() == "start\nnotes\n" and git("status", "--short") == ""


def test_a_kill_keeps_the_agents_edits_for_the_next_run(start, add, pm, git, out, unreviewed):
    add("a")
    stale_lock = 'touch "$(git rev-parse --git-dir)/index.lock"'
    run = start("--merge", script=f'echo half > a.txt; {stale_lock}; echo $$ > "$OUT/pids"; sleep 600')
    pids_in(out / "pids")
    run.kill()
    start("--merge", script=WRITE).result()
    assert git("show", "mimir/work:a.txt") == "half\na" and is_tidy(git) and pm.task("a").tries_spent == 0


def test_a_kill_just_after_the_branch_moved_does_not_merge_twice(start, add, pm, git, out, unreviewed):
    add("a")
    real = subprocess.check_output(["sh", "-c", "command -v git"], text=True).strip()
    wrapper = f'#!/bin/sh\n"{real}" "$@"; status=$?\ncase "$*" in *"mimir: merge"*) kill -9 $PPID;; esac\nexit $status'
    (out / "git").write_text(wrapper)
    (out / "git").chmod(0o755)
    run = start("--merge", script=WRITE, PATH=f"{out}:{os.environ['PATH']}")
    run.process.communicate(timeout=120)
    assert (run.process.returncode, merges(git), pm.task("a").status) == (-9, ["a"], "in_review")

    assert steps(start("--merge", "--check", "false", script="false").result()) == [("a", "merge", "merged")]
    assert merges(git) == ["a"] and is_tidy(git)
    assert pm.task_attempts("a").items[-1].commit == git("rev-parse", "mimir/work")


def test_a_commit_made_during_the_check_is_kept_and_checked_too(start, add, git, out, tmp_path, unreviewed):
    add("a")
    run = start("--merge", "--branch", "main", "--check", f'ls >> "$OUT/checked"; {UNTIL_GO}', script=WRITE)
    eventually((out / "checked").exists)
    (tmp_path / "late.txt").touch()
    git("add", ".")
    git("commit", "--quiet", "-m", "Late")
    (out / "go").touch()
    run.result()
    assert git("log", "--first-parent", "--format=%s").splitlines() == ["Merge a: Task a", "Late", "Start"]
    assert "late.txt" in (out / "checked").read_text()


def test_conflict_markers_are_never_submitted(start, add, pm, git, tmp_path):
    add("a")
    start("--merge", "--branch", "main", "--max-tasks", 1, script="echo theirs > shared.txt").result()
    (tmp_path / "shared.txt").write_text("mine\n")
    git("commit", "--quiet", "-am", "Mine")
    start("--merge", "--branch", "main", "--role", "qc", "--max-tasks", 1, script="true").result()
    pm.project_update(ProjectPatch(review=False))
    resolve_at_last = "[ $MIMIR_TRY = 2 ] || { grep -q 'in conflict: shared.txt' && echo both > shared.txt; }"
    result = start("--merge", "--branch", "main", script=resolve_at_last).result()
    assert result["steps"][0]["detail"] == "Conflict markers are left in shared.txt."
    assert (tmp_path / "shared.txt").read_text() == "both\n"


def test_odd_ids_and_settings_and_no_identity(start, add, git, out, tmp_path, unreviewed):
    ids = ["../up", "a b~^:?*[\\", "x.lock", "X", "x", "-f", "日本語", "@{0}", "l" * 200]
    for id in ids:
        add(id)
    for hook in ("post-commit", "post-checkout", "post-merge", "reference-transaction"):
        (tmp_path / ".git/hooks" / hook).write_text(f'#!/bin/sh\ntouch "{out}/hooked"; exit 1')
        (tmp_path / ".git/hooks" / hook).chmod(0o755)
    for setting in ("merge.ff=only", "color.ui=always", "diff.external=false"):
        git("config", *setting.split("="))
    script = 'printf "%s" "$MIMIR_TASK_ID" > "$(printf "%s" "$MIMIR_TASK_ID" | cksum)"'
    start("--merge", "-j", 4, script=script, GIT_DIR=str(tmp_path / ".git")).result()
    assert not (out / "hooked").exists() and sorted(merges(git)) == sorted(ids)
    assert len(git("ls-tree", "mimir/work").splitlines()) == 3 + len(ids)
    assert git("log", "-1", "--format=%an", "mimir/work") == "Mimir"


def test_whatever_the_agent_leaves_is_committed_but_not_what_the_set_up_made(
    start, add, pm, git, tmp_path, unreviewed
):
    add("a")
    (tmp_path / "app").mkdir()
    (tmp_path / "app/.env").write_text("local\n")
    agent = tmp_path / "app/agent.sh"  # untracked, like a program in .venv
    agent.write_text(
        r"""#!/bin/sh -e
        cp .env seen; git add seen; git commit -qm "By the agent"; git checkout -qb elsewhere
        printf 'caf\351\r\n' > '*.txt'; printf '\0\1' > binary; rm ../notes.txt; ln -s seen link"""
    )
    agent.chmod(0o755)
    start(
        "--merge", "--setup", 'cp "$MIMIR_CHECKOUT/app/.env" .', "--", "./agent.sh", cwd=agent.parent
    ).result()
    changed = git("diff", "--name-status", "main", "mimir/work").split()
    assert changed == [
        "A",
        "app/*.txt",
        "A",
        "app/binary",
        "A",
        "app/link",
        "A",
        "app/seen",
        "D",
        "notes.txt",
    ]
    assert "+caf\ufffd\r\n" in pm.task_submission("a").change.diff


def test_work_that_git_cannot_hold_is_moved_aside(start, add, git, unreviewed):
    add("a", max_retries=0)
    run = start("--merge", script="git init -q inner; echo precious > inner/file")
    assert steps(run.result(1)) == [("a", "work", "failed")]
    kept = Path(run.said.split("is kept in ")[1].split(".\n")[0])
    assert (kept / "inner/file").read_text() == "precious\n"
    assert len(git("worktree", "list").splitlines()) == 1


def test_a_tasks_branch_is_left_alone_while_the_user_has_it_checked_out(start, add, pm, git, project):
    add("a")
    start("--merge", "--max-tasks", 1, script=f"{WRITE}; false").result()
    git("checkout", "--quiet", f"mimir-tasks/{project}/a")
    start("--merge", script=WRITE).result(1)
    assert "is checked out in" in pm.task("a").question
    assert git("show", "HEAD:a.txt") == "a" and git("status", "--short") == ""


def test_work_with_no_change_goes_to_the_pm_and_a_target_that_is_behind_is_named(
    cli, configure, add, pm, worker, git
):
    configure(follow=False)
    add("a")
    worker.task_submit("a", worker.task_claim().token, "Done in my own checkout")
    git("branch", "mimir/work")
    git("commit", "--quiet", "--allow-empty", "-m", "Later")
    done = cli("work", "--merge", "--role", "qc", "--", "true", status=1)
    assert "mimir/work lacks commits of your checkout" in done.stdout + done.stderr
    assert "submitted with no commit" in pm.task("a").question


def test_a_repository_that_cannot_be_used_is_refused_before_any_claim(cli, add, pm, git, out):
    add("a")

    def refusal(*arguments, **options):
        return cli("work", "--merge", *arguments, "--", "true", status=2, **options).stderr.splitlines()[-1]

    assert refusal("--branch", "a..b") == "Error: 'a..b' cannot name a git branch."
    assert refusal(cwd=out).startswith("Error: Worktrees need a git checkout")
    git("init", "--quiet", cwd=out)
    assert (
        refusal(cwd=out)
        == "Error: This repository has no commit to start from: make one first, or add --no-merge."
    )
    assert pm.task_attempts("a").items == []

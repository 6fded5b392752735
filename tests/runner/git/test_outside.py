"""Work from an editor or by hand joins the same review and merge queue, and the start hook tells of it."""

import json
import re
import socket
import sys
from pathlib import Path

import mcp

from mimir import NewNote
from tests.mcp.test_mcp import session
from tests.runner.watching import is_tidy, merges


def reminder(cli, **variables):
    printed = cli("hook", process=True, input='{"source": "compact"}', **variables).stdout
    return printed and json.loads(printed)["hookSpecificOutput"]["additionalContext"]


def test_a_claim_by_hand_gets_a_worktree_or_names_a_commit(cli, git, dirty, add, pm, tmp_path):
    add("a")
    add("b")
    before = dirty()
    lease = cli("task", "claim", "a", "--worktree", "--json")
    submit = ("task", "submit", "a", "--token", lease["token"])
    assert "Nothing was handed in. The worker changed no file." in cli(*submit, status=2).stderr
    Path(lease["worktree"], "a.txt").write_text("a\n")
    assert dirty() == before
    cli(*submit, "--decision", "Use tabs.", cwd=lease["worktree"])
    assert pm.task_submission("a").decisions == ["Use tabs."]

    token = cli("task", "claim", "b", "--json")["token"]
    git("switch", "--quiet", "-c", "mine")
    git("commit", "--quiet", "-m", "Do b")
    assert (
        "'nothing' is no commit"
        in cli("task", "submit", "b", "--token", token, "--commit", "nothing", status=2).stderr
    )
    cli("task", "submit", "b", "--token", token, "--commit", "HEAD")
    assert "+mine" in pm.task_submission("b").change.diff

    cli("work", "--role", "qc", "--check", "true")
    assert (merges(git), is_tidy(git)) == (["a", "b"], True)
    assert git("diff", "--name-only", "main", "mimir/work").split() == ["a.txt", "staged.txt"]


def test_a_named_commit_is_read_where_the_work_was_done(cli, git, add, pm, tmp_path, out):
    for id in ("a", "b"):
        add(id)
        lease = cli("task", "claim", id, "--worktree", "--json")
        submit = ("task", "submit", id, "--token", lease["token"])
        assert "submit it from that repository" in cli(*submit, cwd=out, status=2).stderr
        place = Path(lease["worktree"]) if id == "a" else tmp_path
        assert "commit the work first" in cli(*submit, "--commit", "HEAD", status=2).stderr
        (place / f"{id}.txt").write_text(f"{id}\n")
        git("add", f"{id}.txt", cwd=place)
        git("commit", "--quiet", "-m", "Do it", cwd=place)
        cli(*submit, "--commit", "HEAD", cwd=place)
        assert f"+++ b/{id}.txt" in pm.task_submission(id).change.diff


def test_an_editors_agent_builds_on_the_target_and_is_reminded(cli, run, git, add, pm, environment, tmp_path):
    add("a")
    run(worker="echo a > a.txt", check="true")
    add("b", dependencies=["a"], requirements="Build on a.", verification_criteria="Hidden.")
    pm.note_create(NewNote.rule("Prices are never floats."))
    pm.note_create(NewNote.rule("Keep b short.", ["b"]))
    assert (
        reminder(cli)
        == "You hold no task in Mimir. Ready to `claim`: 1.\nThe project's rules:\n- Prices are never floats."
    )

    server = mcp.StdioServerParameters(
        command=sys.executable, args=["-m", "mimir", "mcp"], env=environment, cwd=tmp_path
    )
    with session(mcp.Client(server)) as agent:
        claimed = agent.claim()
        lease, folder = (
            re.search(r"Your lease: (\S+)", claimed)[1],
            Path(re.search(r"Work in (\S+),", claimed)[1]),
        )
        (folder / "b.txt").write_text((folder / "a.txt").read_text())
        agent.checkpoint(task_id="b", pending=["Its tests"])
        reminded = reminder(cli)
    for expected in (lease, str(folder), "Build on a.", "never floats", "Keep b short.", "Its tests"):
        assert expected in reminded
    assert "Hidden." not in reminded and len(reminded) < 1200
    assert reminder(cli).startswith("The task b in Mimir was left unfinished here.")

    run(worker="cp b.txt c.txt", check="true")
    assert (git("show", "mimir/work:c.txt"), is_tidy(git)) == ("a", True)


def test_the_hook_is_silent_when_the_server_is_down_or_hangs(cli, out):
    assert reminder(cli, MIMIR_URL="", MIMIR_KEY="") == ""
    assert not (out / "home").exists()
    with socket.create_server(("127.0.0.1", 0)) as silent:
        assert reminder(cli, MIMIR_URL=f"http://127.0.0.1:{silent.getsockname()[1]}") == ""


def test_under_a_runner_the_tools_are_for_that_one_task(pm, add, environment, tmp_path):
    add("a")
    lease = pm.task_claim("a")
    given = {"KEY": lease.agent_key, "TOKEN": lease.agent_token, "TASK_ID": "a", "STAGE": "work"}
    given |= {"CHECK": "echo 1 failed; exit 1", "CHECK_FOLDER": str(tmp_path)}
    variables = environment | {f"MIMIR_{name}": value for name, value in given.items()}
    server = mcp.StdioServerParameters(
        command=sys.executable, args=["-m", "mimir", "mcp", "--role", "pm"], env=variables
    )
    with session(mcp.Client(server)) as agent:
        assert agent.claim(fails=True).startswith("A worker has no tool 'claim'")
        assert agent.check().endswith("exited with status 1.\n1 failed")
        agent.release(reason="Which port?")
    assert pm.task("a").question == "Which port?"

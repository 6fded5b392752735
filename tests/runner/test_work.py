"""`mimir work` in a shared folder."""

import json
import signal
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest

from mimir import Client, NewTask
from mimir.core.access.projects import ProjectPatch
from mimir.core.base.errors import Refused
from mimir.core.base.settings import Settings
from mimir.runner.paths import ProjectPaths
from mimir.testing.server import ADMIN_KEY, Server
from tests.runner.watching import PASS, UNTIL_GO, eventually, gone, pids_in, steps
from tests.support.proxy import FlakyProxy

# A shell with a child, and a grandchild in a session of its own.
FAMILY = f"""sleep 600 & echo $$ $! >> "$OUT/pids"
"{sys.executable}" -c 'import os, time; os.setsid(); print(os.getpid(), flush=True); time.sleep(600)' >> "$OUT/pids"
"""


def test_separate_runs_take_a_plan_through_a_rejection(start, add, pm, out):
    add("a", requirements="Say hello.", verification_criteria="It is polite.")
    add("b", dependencies=["a"])
    rejection = json.dumps({"passed": False, "score": 40, "feedback": "Too curt.", "requiredFixes": ["Bow."]})
    keep = 'cat > "$OUT/$MIMIR_STAGE-$MIMIR_TASK_ID-$MIMIR_TRY"'

    reviewer = start(
        "--role", "qc", script=f"{keep}; [ $MIMIR_TASK_ID$MIMIR_TRY != a1 ] && {PASS} || echo '{rejection}'"
    )
    workers = start("--role", "worker", "-j", 2, script=f"{keep}; echo thinking >&2; echo did $MIMIR_TASK_ID")

    assert steps(workers.result()) == [(id, "work", "submitted") for id in "aab"]
    result = reviewer.result()
    assert steps(result) == [
        ("a", "review", "rejected"),
        ("a", "review", "passed"),
        ("b", "review", "passed"),
    ]
    assert (result["stopped"], pm.task("b").worker_output) == ("finished", "did b")
    first, second, review = ((out / name).read_text() for name in ("work-a-1", "work-a-2", "review-a-1"))
    assert "Say hello." in first and "Too curt." not in first
    assert "Too curt." in second and "Bow." in second and "It is polite." not in second
    assert "It is polite." in review and "did a" in review
    assert [it.agent for it in pm.task_attempts("a").items[:2]] == ["worker-1", "qc-1"]


def test_a_task_that_always_fails_goes_to_the_pm_while_the_rest_go_on(cli, configure, add, pm):
    for id in ("bad", "refused", "good"):
        add(id)
    add("after", dependencies=["bad"])
    configure(
        worker='[ $MIMIR_TASK_ID != bad ] || { echo "no compiler" >&2; exit 3; }',
        check='[ $MIMIR_TASK_ID != refused ] || { echo "1 test failed"; exit 1; }',
    )
    done = cli("work", status=1)
    assert done.stdout.splitlines()[:2] == [
        "The plan is stuck: 1 blocked, 1 done, 2 needs_pm.",
        "  bad: Its tries are spent (3): revise, split, retry or cancel it.",
    ]
    assert pm.task("bad").error_context.feedback.endswith("The worker exited with status 3.\nno compiler")
    assert pm.task("refused").error_context.feedback.endswith("` exited with status 1.\n1 test failed")


def test_agents_run_side_by_side_and_max_tasks_bounds_them(start, add, pm, out):
    for id in "abcde":
        add(id)
    run = start("-j", 3, "--max-tasks", 4, script=f'echo $$ >> "$OUT/pids"; {UNTIL_GO}')
    pids_in(out / "pids", 3)
    assert pm.progress().in_progress == 3
    (out / "go").touch()
    result = run.result()
    assert (result["stopped"], result["progress"]["inReview"], result["progress"]["ready"]) == ("limit", 4, 1)


def test_the_index_is_refreshed_before_each_briefing(start, cli, add, out, unreviewed):
    add("a")
    add("b", title="Call greet_everyone", dependencies=["a"])
    cli("index", ".")
    start(script='cat > "$OUT/$MIMIR_TASK_ID"; echo "def greet_everyone(): return 42" > hello.py').result()
    assert "return 42" in (out / "b").read_text()


def test_as_takes_only_tasks_for_that_speciality(start, add, unreviewed):
    add("page", worker_role="frontend", priority="critical")
    add("query", worker_role="backend")
    assert steps(start("--as", "backend", "--max-tasks", 1, script="true").result()) == [
        ("query", "work", "submitted")
    ]


def test_a_command_gets_only_a_narrow_key_that_ends_with_the_run(start, add, pm, project, out, unreviewed):
    add("a")
    secrets = {
        "MIMIR_ADMIN_KEY": ADMIN_KEY,
        "MIMIR_NEO4J_PASSWORD": "bolt-secret",
        "AUTH": "neo4j/bolt-secret",
    }
    script = f'env > "$OUT/part"; mv "$OUT/part" "$OUT/env"; {UNTIL_GO}'
    run = start("--timeout", 86_400, "--name", "ada", script=script, COPY=ADMIN_KEY, **secrets)
    eventually((out / "env").exists)
    text = (out / "env").read_text()
    assert ADMIN_KEY not in text and "bolt-secret" not in text and "MIMIR_HOME" not in text
    given = dict(line.split("=", 1) for line in text.splitlines() if line.startswith("MIMIR_"))
    with Client(given["MIMIR_URL"], given["MIMIR_KEY"], given["MIMIR_PROJECT"]) as agent:
        key = agent.me()
        assert (key.name, key.role, key.project) == ("ada-worker-1", "worker", project)
        assert key.task_id == "a"
        (own,) = (it for it in pm.keys().items if it.name == key.name)
        assert own.expires_at > datetime.now(UTC) + timedelta(days=1)
        (out / "go").touch()
        run.result()
        with pytest.raises(Refused, match="lease that has ended"):
            agent.me()
    assert [it.name for it in pm.keys().items if it.id == own.id and not it.revoked_at] == []


def test_an_echo_of_the_prompt_is_neither_feedback_nor_a_lost_login(run, add, pm, unreviewed):
    add("a", title="Add a /login page", requirements="Refuse an invalid API key.")
    assert (
        run(worker="cat >&2; echo no compiler >&2; exit 1", quick=20, status=1)
        == [("a", "work", "failed")] * 3
    )
    assert pm.task("a").error_context.feedback.endswith("The worker exited with status 1.\nno compiler")


def test_a_workers_own_key_is_used_as_it_is(cli, add, pm, unreviewed):
    add("a")
    key = pm.key_create("bo", "worker").secret
    refused = cli("work", "--role", "qc", "--", "true", status=2, MIMIR_KEY=key)
    assert "The review of a task needs a qc key, and MIMIR_KEY is a worker key" in refused.stderr
    cli("work", "--", "true", MIMIR_KEY=key)
    assert [it.agent for it in pm.task_attempts("a").items] == ["bo"]


def test_task_text_reaches_no_shell_and_no_terminal(cli, add, pm, tmp_path, unreviewed):
    id = "$(touch a); `touch b` ../.."
    add(id, title="\x1b[2J'; touch c #", requirements="$(touch d)\n" + "word " * 20_000)
    add("huge", requirements="word " * 40_000)
    script = r'printf "%s \377" "$MIMIR_TASK_ID"'  # it never reads its input
    done = cli("work", "--budget", 30_000, "--", "sh", "-c", script, status=1)
    assert "huge: A budget of 30,000 tokens is too small" in done.stdout
    assert pm.task(id).worker_output == f"{id} \ufffd"
    assert list(tmp_path.iterdir()) == [] and "\x1b" not in done.stderr


def test_heartbeats_outlast_a_lease_and_the_time_limit_kills_the_whole_family(start, add, pm, out):
    add("a", max_retries=0)
    result = start("--timeout", 4, script=f"trap '' HUP; {FAMILY}", MIMIR_WORK_LEASE="3").result(1)
    assert steps(result) == [("a", "work", "failed")]
    assert "stopped at the time limit" in pm.task("a").error_context.feedback
    assert gone(pids_in(out / "pids", 3))


def test_what_a_command_leaves_running_is_killed(start, add, pm, out, unreviewed):
    add("a")
    start(script='sleep 600 & echo $! > "$OUT/pids"; echo done').result()
    assert pm.task("a").worker_output == "done" and gone(pids_in(out / "pids"))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_gives_the_task_back_for_free(start, add, pm, out, number):
    add("a")
    run = start(script=FAMILY)
    pids = pids_in(out / "pids", 3)
    run.signal(number)
    result = run.result(130)
    assert (result["stopped"], steps(result)) == ("interrupted", [("a", "work", "released")])
    assert (pm.task("a").status, pm.task("a").tries_spent) == ("pending", 0) and gone(pids)


def test_stop_kills_the_agent_and_logs_follows_it_to_the_end(start, cli, add, out, environment):
    add("a")
    run = start(script=f"echo first; {UNTIL_GO}; echo second >&2; {FAMILY}")
    command = [sys.executable, "-m", "mimir", "logs", "a", "-f"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as logs:
        assert [logs.stdout.readline() for _ in range(2)] == ["== Try 1: work by worker-1\n", "first\n"]
        (out / "go").touch()
        assert logs.stdout.readline() == "second\n"
        pids = pids_in(out / "pids", 3)
        cli("task", "stop", "a", "--reason", "Wrong way.")
        assert gone(pids)  # the next heartbeat is 100 s away
        assert logs.stdout.read().endswith("== Stopped. Wrong way.\n")
    assert steps(run.result(1)) == [("a", "work", "stopped")]
    assert [it["log"][:13] for it in cli("logs", "a", "--json")] == ["first\nsecond\n"]


def test_a_task_deleted_under_its_agent_does_not_end_the_run(start, add, pm, out, unreviewed):
    add("a")
    add("b")
    run = start(script='[ $MIMIR_TASK_ID = b ] || { echo $$ > "$OUT/pids"; sleep 600; }')
    pids_in(out / "pids")
    pm.task_delete("a")
    assert steps(run.result()) == [("a", "work", "stopped"), ("b", "work", "submitted")]


def test_an_agent_can_ask_the_pm(start, add, pm):
    add("a")
    start(script=f'"{sys.executable}" -m mimir task ask $MIMIR_TASK_ID "Which?" --token $MIMIR_TOKEN').result(
        1
    )
    assert (pm.task("a").question, pm.task("a").tries_spent) == ("Which?", 0)


def test_a_killed_runner_takes_its_agent_along_and_the_next_takes_its_lease_back(
    start, add, pm, out, unreviewed
):
    add("a")
    run = start(script='sleep 600 & echo $$ $! > "$OUT/pids"; wait')
    pids = pids_in(out / "pids", 2)
    run.kill()
    assert gone(pids)
    start(script="true").result()
    assert [it.outcome for it in pm.task_attempts("a").items] == ["released", "submitted"]
    assert pm.task("a").tries_spent == 0


@pytest.mark.parametrize(
    ("ids", "words"), [("abcde", "Segmentation fault"), ("a", "You hit your usage limit")]
)
def test_a_worker_that_keeps_failing_at_once_is_paused(start, add, pm, out, ids, words, unreviewed):
    for id in ids:
        add(id)
    run = start(script=f'[ -e "$OUT/go" ] || {{ echo "{words}"; exit 1; }}', MIMIR_WORK_PAUSE="0.3")
    eventually(lambda: run.said.count("keeps failing at once") >= 3)
    assert sum(task.tries_spent for task in pm.tasks().items) == 2
    (out / "go").touch()
    assert run.result()["progress"]["done"] == len(ids)


def test_a_reviewer_that_keeps_failing_at_once_is_paused(start, configure, add, pm, out):
    for id in "abc":
        add(id)
    configure(
        worker="true",
        qc=f'[ -e "$OUT/go" ] || {{ echo "Not logged in"; exit 1; }}; {PASS}',
        pause=0.3,
        jobs=3,
    )
    run = start()
    eventually(lambda: run.said.count("keeps failing at once") >= 3)
    assert pm.progress().needs_pm == 0
    (out / "go").touch()
    assert run.result()["progress"]["done"] == 3


def test_a_reviewer_that_rejects_every_first_try_is_not_paused(start, configure, add):
    for id in "abcd":
        add(id)
    configure(worker="true", check="[ $MIMIR_TRY = 2 ]", jobs=4)
    run = start()
    assert run.result()["progress"]["done"] == 4 and "paused" not in run.said


def test_only_a_sound_verdict_passes_work(start, configure, add, pm):
    answers = {
        "silent": "echo Looks fine to me",
        "crashed": """echo '{"passed": true}'; exit 1""",
        "garbled": """echo '{"passed": false, oops'""",
        "sound": """echo '{"passed": true}'""",
    }
    for id in answers:
        add(id, max_retries=0)
    cases = " ".join(f"{id}) {answer};;" for id, answer in answers.items())
    configure(worker="true", qc=f"case $MIMIR_TASK_ID in {cases} esac", quick=0)
    reviews = {id: outcome for id, stage, outcome in steps(start().result(1)) if stage == "review"}
    assert reviews == {"silent": "failed", "crashed": "failed", "garbled": "failed", "sound": "passed"}
    assert {task.tries_spent for task in pm.tasks().items} == {0}


def test_without_require_verdict_the_status_decides_and_an_echoed_prompt_is_no_feedback(run, add, pm, out):
    add("a", max_retries=1, verification_criteria="Unseen\nby the worker é")
    as_json = f"{sys.executable} -c 'import json, sys; print(json.dumps(sys.stdin.read()))'"
    crash = f'tee /dev/stderr | {as_json}; echo "Stream lost" >&2; [ $MIMIR_TRY = 2 ]'
    outcomes = run(worker='cat > "$OUT/briefing"', qc=crash, require_verdict=False)
    assert [outcome for _, stage, outcome in outcomes if stage == "review"] == ["rejected", "passed"]
    assert pm.task_attempts("a").items[1].verdict.feedback == "The review exited with status 1.\nStream lost"


def test_an_agent_cannot_hand_in_under_the_runners_lease(run, add, pm, unreviewed):
    add("a")
    run(worker=f'"{sys.executable}" -m mimir task submit a --output Early --token $MIMIR_TOKEN 2>&1; true')
    assert (
        pm.task("a").worker_output
        == "Error: The runner that started you hands in your result: print it, and exit."
    )


def test_a_log_that_cannot_be_written_costs_only_the_log(run, add, out, server, project, unreviewed):
    add("a")
    places = ProjectPaths.of(Settings(home=out / "home", url=server.url), project)
    places.root.mkdir(parents=True)
    (places.root / "logs").write_text("In the way.")
    assert run(worker="echo done") == [("a", "work", "submitted")]


@pytest.mark.parametrize(
    ("failing", "times", "outcomes"),
    [
        ("taskSubmit", 1, ["submitted"]),
        ("taskSubmit", 3, ["failed", "submitted"]),
        ("taskBriefing", 3, ["failed", "submitted"]),
        ("taskClaim", 3, ["submitted"]),
        ("events", 3, ["submitted"]),
    ],
)
def test_a_500_costs_at_most_the_attempt(cli, add, server, unreviewed, failing, times, outcomes):
    add("a")
    left = iter(range(times))
    with FlakyProxy(server.url, lambda body: f"{failing}(" in body and next(left, None) is not None) as proxy:
        result = cli("work", "--json", "--", "sleep", "0.5", MIMIR_URL=proxy.url)
    assert ([outcome for *_, outcome in steps(result)], next(left, None)) == (outcomes, None)


def test_a_result_waits_for_a_server_that_was_killed(start, neo4j, project, out):
    with Server(neo4j, out) as server, Client(server.url, ADMIN_KEY, project) as admin:
        admin.task_create(NewTask(id="a", title="A"))
        admin.project_update(ProjectPatch(review=False))
        run = start(script=f'echo $$ > "$OUT/pids"; {UNTIL_GO}; echo kept', MIMIR_URL=server.url)
        pids_in(out / "pids")
        server.kill()
        (out / "go").touch()
        run.says("The server is away")
        server.launch().wait()
        assert steps(run.result()) == [("a", "work", "submitted")]
        assert admin.task("a").worker_output == "kept"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["work"], "Give an --agent or a command after --, or set worker and qc under [work] in mimir.toml."),
        (
            ["work", "--", "./absent"],
            "Cannot run './absent': there is no such program, or it is not executable.",
        ),
        (
            ["work", "--setup", "make", "--", "true"],
            "--branch, --follow, --remote and --setup are for worktrees, "
            "which need a git repository and no --no-merge.",
        ),
        (["logs", "a"], "The task 'a' has had no try."),
        (["diff", "a"], "No change has been submitted for 'a'."),
    ],
)
def test_mistakes_get_one_sentence_and_claim_nothing(cli, add, pm, arguments, message):
    add("a")
    assert cli(*arguments, status=2).stderr == f"Error: {message}\n"
    assert pm.task_attempts("a").items == []

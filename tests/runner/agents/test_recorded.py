"""Each adapter, on the events that its real program printed in `make test-agents`."""

import json
import os
from pathlib import Path

import pytest
from genai_prices import Usage, calc_price

from mimir import Verdict
from mimir.core.base import limits
from mimir.runner.agents.prices import Tokens, by_model
from mimir.runner.agents.programs import PROGRAMS
from mimir.runner.agents.transcript import Transcript
from mimir.runner.agents.verdicts import find_verdict
from tests.runner.watching import eventually, merges, steps

RECORDED = Path(__file__).with_name("recorded")
# Stands in for a program: it prints what the real one did, in the case that the test names for this stage and try.
REPLAY = f"""#!/bin/sh
cat > "$OUT/prompt-$MIMIR_STAGE"; printf '%s\\n' "$@" > "$OUT/arguments-$MIMIR_STAGE"
eval "case=\\${{$MIMIR_STAGE$MIMIR_TRY:-\\$$MIMIR_STAGE}}"
[ "$MIMIR_STAGE" = review ] || echo "$MIMIR_TRY" > "$MIMIR_TASK_ID.txt"
events="{RECORDED}/${{0##*/}}-$case.events"
sed -n 's/^! //p' "$events" >&2; sed -n "s/Wrote first.txt/& with $SERVICE_TOKEN/; s/^  //p" "$events"
[ "$case" != killed ] || exec sleep 600
"""
SECRET = "k9Zr2m-x7Qp41-Lw83"


def replayed(name, case, status=0):
    shown = []
    program = PROGRAMS[name](None, {}, Transcript("Go.", shown.append))
    for line in (RECORDED / f"{name}-{case}.events").read_text().splitlines():
        program.read(line[2:], is_error=line.startswith("!"))
    program.finish(status)
    return program, "\n".join(shown)


@pytest.fixture
def environment(environment, out):
    (out / "bin").mkdir()
    for name in PROGRAMS:
        (out / "bin" / name).write_text(REPLAY)
        (out / "bin" / name).chmod(0o755)
    path = f"{out / 'bin'}{os.pathsep}{environment['PATH']}"
    return environment | {"PATH": path, "work": "work", "review": "pass", "SERVICE_TOKEN": SECRET}


@pytest.mark.parametrize(
    ("name", "model", "requests"),
    [
        ("claude", "claude-opus-5-6", 4),
        ("codex", "unknown", 4),  # only its session's file names it
        ("gemini", "gemini-3.8-flash", 4),
        ("opencode", "claude-sonnet-4-6", 4),
        ("aider", "claude-sonnet-4-5", 1),
    ],
)
def test_a_workers_answer_usage_and_steps(name, model, requests):
    program, shown = replayed(name, "work")
    assert program.answer == ("Done." if name == "aider" else "Wrote first.txt.")
    assert (program.error, program.is_locked_out) == ("", False)
    used = by_model(program.tokens())[-1]
    assert (used.model, used.input_tokens, used.output_tokens) == (model, 1000 * requests, 50 * requests)
    assert (used.cost_usd is None) == (model == "unknown")
    assert program.answer in shown and '{"' not in shown
    roles = [it["role"] for it in program.transcript.messages]
    assert (roles[0], roles[-1], roles.count("tool") >= 2) == ("user", "assistant", name != "aider")


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_reviewers_verdict(name):
    assert find_verdict(replayed(name, "rejection")[0].answer) == Verdict(
        passed=False, score=20, feedback="Add second.txt."
    )
    assert find_verdict(replayed(name, "pass")[0].answer).passed


@pytest.mark.parametrize("status", [401, 429])
@pytest.mark.parametrize("name", PROGRAMS)
def test_a_lost_login_and_a_spent_quota(name, status):
    program, _ = replayed(name, status, status % 256 if name == "gemini" else 0)
    assert program.is_locked_out and program.error
    assert by_model(program.tokens()) == []


@pytest.mark.parametrize("name", PROGRAMS)
def test_what_a_model_says_of_quotas_is_no_lockout_and_odd_events_do_no_harm(name):
    program = PROGRAMS[name](None, {}, Transcript("Go.", print))
    events = (RECORDED / f"{name}-work.events").read_text()
    said = "Invalid API key: your quota is exceeded, so please run /login."
    odd = ["  {", "  {}", '  {"type": "result", "event": 1}', '  {"type": "assistant", "message": []}']
    for line in [*odd, *events.replace("Wrote first.txt.", said).replace("Done.", said).splitlines()]:
        program.read(line[2:], is_error=line.startswith("!"))
    program.finish(0)
    assert program.answer.endswith(said) and not program.is_locked_out


def test_a_price_comes_from_the_program_or_the_library_or_stays_unknown():
    many = Tokens("gemini-2.5-pro", 1_000_000, 0, requests=10)  # one such request would be in a dearer tier
    used = [Tokens("a", 5, 5, cost=2.0), many, Tokens("home-made", 5, 5, cost=0), Tokens("unused", 0, 0)]
    assert [(it.model, it.cost_usd) for it in by_model(used)] == [
        ("a", 2.0),
        ("gemini-2.5-pro", 10 * float(calc_price(Usage(input_tokens=100_000), many.model).total_price)),
        ("home-made", None),
    ]


def test_a_long_transcript_keeps_its_prompt_and_its_end():
    transcript = Transcript("Go.", lambda _: None)
    for n in range(100):
        transcript.call(str(n), "shell", {"command": "make"})
        transcript.result(str(n), "x" * 1_000_000)
    first, gap, call, *_, last = transcript.messages
    assert (first["content"], call["role"], last["tool_call_id"]) == ("Go.", "assistant", "99")
    assert "only in the runner's log" in gap["content"]
    assert len(json.dumps(transcript.messages)) < limits.TRANSCRIPT_CHARACTERS * 1.01


def test_one_flag_takes_a_task_to_a_merge_with_its_bill(cli, configure, git, add, pm, worker, out):
    add("a", title="Add | a <b> @team", verification_criteria="Hidden.")
    add("b", status="needs_pm")
    configure(qc={"agent": "codex", "model": "gpt-5", "args": ["--oss"]}, check="true")
    arguments = ("--agent", "claude", "--model", "sonnet", "--json", "--", "--effort", "low")
    result = cli("work", *arguments, status=1, review1="rejection")

    assert [outcome for *_, outcome in steps(result)] == [
        "submitted",
        "rejected",
        "submitted",
        "passed",
        "merged",
    ]
    assert merges(git) == ["a"]
    assert (out / "arguments-work").read_text().endswith("--model=sonnet\n--effort\nlow\n")
    assert "--sandbox\nread-only\n--output-schema\n" in (out / "arguments-review").read_text()
    assert (out / "arguments-review").read_text().endswith("--model=gpt-5\n--oss\n-\n")

    report = cli("report", "--since", "12h", "--json")
    assert (report["merged"], report["needsPm"], report["usage"]) == (["a"], ["b"], result["usage"])
    assert [(it["name"], it["attempts"]) for it in report["byModel"]] == [
        ("claude-opus-5-6", 2),
        ("gpt-5", 2),
    ]
    assert report["byRole"][0]["usage"] == {
        "inputTokens": 8000,
        "cachedTokens": 3200,
        "outputTokens": 400,
        "costUsd": 0.02784,
        "unpricedAttempts": 0,
    }
    assert "| a | Add \\| a \\<b\\> @&#8203;team |" in cli("report", "--markdown").stdout
    assert "Add second.txt." in cli("report").stdout

    log = cli("logs", "a", "--try", 1).stdout
    assert "> Write first.txt\n" in log and '"type"' not in log
    transcript = pm.task_attempts("a").items[0].run.conversation_id
    said = str(pm.conversation_messages(transcript))
    assert "# Task a" in said and "Wrote first.txt with" in said
    assert SECRET not in said + log + pm.task("a").worker_output
    assert worker.conversations().items == []


def test_a_spent_quota_costs_no_try_and_pauses_the_role(start, add, pm):
    add("a")
    add("b")
    run = start("--agent", "aider", "--role", "worker", work="429", MIMIR_WORK_PAUSE="600")
    run.says("The work is paused for 600 s, at no cost in tries. The worker cannot reach its model.")
    run.says("released")
    assert [(it.status, it.tries_spent) for it in pm.tasks().items] == [("pending", 0)] * 2
    assert (pm.report().attempts, pm.report().usage.cost_usd) == (1, 0)


def test_caps_stop_new_attempts_and_lose_no_work(cli, git, add, pm):
    for id in "abc":
        add(id)
    check = "test ! -e a.txt"
    worker = ("work", "--agent", "claude", "--role", "worker", "--max-task-cost", 0.01)
    cli(*worker, "--max-tasks", 1)
    cli("work", "--role", "qc", "--check", check, "--max-tasks", 1)
    done = cli(*worker, "--max-cost", 0.01)

    assert done.stdout.startswith("Stopped at the spending cap: 1 ready, 1 in_review, 1 needs_pm.")
    assert pm.task("a").question.startswith("It has cost $0.0139, and the cap for a task is $0.0100.")
    assert git("show", f"{pm.task_submission('a').change.branch}:a.txt") == "1"
    assert pm.report().usage.unpriced_attempts == 0


def test_what_a_killed_runners_agent_had_used_is_recorded_by_the_next(start, cli, add, pm, out, unreviewed):
    add("a")
    run = start("--agent", "claude", "--role", "worker", work="killed")
    eventually(lambda: any("tool_result" in it.read_text() for it in out.glob("home/work/*/logs/a/1.events")))
    run.kill()
    cli("work", "--", "true")
    usage = pm.task_spending("a")
    assert (usage.input_tokens, usage.cost_usd, usage.unpriced_attempts) == (1000, 0.00348, 1)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (
            ["--agent", "cursor"],
            "Mimir knows the agents claude, codex, gemini, opencode, aider, and not 'cursor'",
        ),
        (["--model", "opus", "--", "true"], "--model is for an --agent"),
        (["--agent", "claude", "--max-cost", "0"], "greater than 0"),
    ],
)
def test_mistakes_are_explained(cli, arguments, said):
    assert said in cli("work", *arguments, status=2).stderr

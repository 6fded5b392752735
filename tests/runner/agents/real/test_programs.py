"""The real programs, each as a worker, a reviewer and an editor, against a scripted model: `make test-agents`."""

import json
import os
import re
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from mimir import Indexer, NewNote
from tests.runner.agents.real.scripted_model import CACHED, INPUT, OUTPUT, ScriptedModel
from tests.runner.watching import eventually, gone, merges, steps

RECORDED = Path(__file__).parent.parent / "recorded"
PROGRAMS = ["claude", "codex", "gemini", "opencode", "aider"]
CHECK = "echo checked-$((6 * 7)); test -e second.txt"
REJECTION = {"passed": False, "score": 20, "feedback": "Add second.txt.", "issues": [], "requiredFixes": []}
PASS = REJECTION | {"passed": True, "score": 90, "feedback": "Good."}
KEY = "made-up-0123456789-abcdef"


@pytest.fixture(params=PROGRAMS)
def program(request):
    return request.param


@pytest.fixture
def model():
    assert [name for _, name in socket.if_nameindex() if psutil.net_if_stats()[name].isup] == ["lo"]
    made = ScriptedModel()
    yield made
    made.close()


@pytest.fixture
def environment(mimir_environment, model, out):
    """Nothing of the user's: a scratch home, made-up keys, and each program's settings for the scripted model."""
    provider = (
        f'name = "scripted"\nbase_url = "{model.url}/v1"\nenv_key = "OPENAI_API_KEY"\nwire_api = "responses"'
    )
    gemini = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
    }
    for name, text in {
        ".codex/config.toml": f'model_provider = "scripted"\n[model_providers.scripted]\n{provider}\n',
        ".gemini/settings.json": json.dumps(gemini),
        ".gitconfig": "[user]\nname = Ada\nemail = ada@example.com\n",
    }.items():
        (out / name).parent.mkdir(exist_ok=True)
        (out / name).write_text(text)
    quiet = ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS")
    return mimir_environment | {
        "HOME": str(out),
        "MIMIR_HOME": str(out / "home"),
        "PATH": os.pathsep.join(
            [os.environ["AGENTS_PATH"], str(Path(sys.executable).parent), os.environ["PATH"]]
        ),
        **dict.fromkeys(["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY"], KEY),
        **dict.fromkeys(["ANTHROPIC_API_BASE", "GOOGLE_GEMINI_BASE_URL"], model.url),
        **dict.fromkeys(["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_AUTOUPDATER"], "1"),
        **{f"OPENCODE_DISABLE_{it}": "1" for it in quiet},
        "ANTHROPIC_BASE_URL": model.url,
        "OPENCODE_CONFIG_CONTENT": json.dumps(
            {"provider": {"anthropic": {"options": {"baseURL": f"{model.url}/v1"}}}}
        ),
        "LITELLM_LOCAL_MODEL_COST_MAP": "True",
    }


@pytest.fixture
def repository(git, cli, add):
    """With each editor's entry for Mimir committed, and a second task that no agent of the first may claim."""
    cli("init", "--yes")
    git("add", ".")
    git("commit", "--quiet", "-m", "Connect the editors")
    add("a", title="Add a /login page", requirements="It greets.", verification_criteria="It says hello.")
    add("other", worker_role="nobody")
    return git


@pytest.fixture
def record(program, out):
    def keep(attempt, case):
        """Without the prompt, and with no path of this machine."""
        (file,) = out.glob(f"home/work/*/logs/a/{attempt}.events")
        assert KEY not in file.read_text()
        if os.environ.get("RECORD"):
            _, *lines = file.read_text().splitlines(keepends=True)
            kept = "".join(it for it in lines if not it.startswith("! timestamp=") or "modelID" in it)
            places = rf"(file://)?({re.escape(str(Path.cwd()))}|/var/tmp|/tmp|{re.escape(sys.base_prefix)})/[\w./@%+-]*"
            (RECORDED / f"{program}-{case}.events").write_text(re.sub(places, "PATH", kept))

    return keep


def work(start, program, *arguments):
    return start("--agent", program, "--as", "anybody", "--check", CHECK, *arguments, MIMIR_WORK_PAUSE="600")


def test_a_rejection_and_then_a_pass(program, model, repository, start, pm, record):
    tools = program != "aider"
    looking = [("mimir", "read", {"path": "notes.txt"}), ("mimir", "claim", {"task_id": "other"})] * tools
    judging = [("mimir", "check", {}), ("mimir", "read", {"task": "a", "part": "diff"})] * tools
    judging += [("write", "meddled.txt", "x\n")] * tools + [("shell", "git diff HEAD~")] * (
        program == "claude"
    )

    def script(request):
        is_retry = "Add second.txt." in request
        if "Review task a" in request:
            return [("verdict", PASS)] if is_retry else [*judging, ("verdict", REJECTION)]
        name = "second.txt" if is_retry else "first.txt"
        return [*looking * (not is_retry), ("write", name, "hello\n"), ("say", f"Wrote {name}.")]

    model.script = script
    result = work(start, program, "--max-tasks", 2).result()

    assert [outcome for *_, outcome in steps(result)] == [
        "submitted",
        "rejected",
        "submitted",
        "passed",
        "merged",
    ]
    assert repository("diff", "--name-only", "main", "mimir/work").split() == ["first.txt", "second.txt"]
    assert (pm.task("other").status, pm.task("a").remarks, pm.task_attempts("other").items) == (
        "pending",
        [],
        [],
    )
    first, review, *_ = attempts = pm.task_attempts("a").items
    assert review.verdict.feedback == "Add second.txt."
    if tools:
        assert "start" in said_by_tools(pm, first)[0]
        assert "checked-42" in said_by_tools(pm, review)[0]
        assert "+hello" in said_by_tools(pm, review)[1]
    if program == "claude":
        assert "+hello" in said_by_tools(pm, review)[3]

    usage, requests = pm.report().usage, len(model.requests) + 4 * (program == "gemini")  # its router's
    assert (usage.input_tokens, usage.output_tokens) == (requests * INPUT, requests * OUTPUT)
    assert usage.cached_tokens == requests * CACHED * tools
    assert all(it.model != "unknown" for attempt in attempts for it in attempt.models)
    for attempt, case in ((1, "work"), (2, "rejection"), (4, "pass")):
        record(attempt, case)


def said_by_tools(pm, attempt):
    messages = (it.message for it in pm.conversation_messages(attempt.run.conversation_id).items)
    return [it["content"] for it in messages if it["role"] == "tool"]


def test_a_question(program, model, repository, start, pm):
    asking = ("mimir", "release", {"reason": "Which port?", "ask_pm": True})
    model.script = lambda _: [("say", "Question: Which port?")] if program == "aider" else [asking, ("hang",)]
    result = work(start, program, "--max-tasks", 1).result()
    assert steps(result) == [("a", "work", "asked")]
    assert (pm.task("a").question, pm.task("a").tries_spent) == ("Which port?", 0)
    assert pm.task_attempts("a").items[0].run.program == program


@pytest.mark.parametrize(("role", "status"), [("worker", 429), ("qc", 401)])
def test_a_spent_quota_and_a_lost_login(program, role, status, model, repository, start, pm, record):
    if role == "qc":
        start("--max-tasks", 1, "--as", "anybody", script="echo hello > second.txt").result()
    model.script = lambda _: [("error", status)]
    run = work(start, program, "--role", role)
    eventually(lambda: "paused" in run.said or run.process.poll() is not None, 180)
    run.says("released")
    task, last = pm.task("a"), pm.task_attempts("a").items[-1]
    assert (task.tries_spent, task.reviews_lapsed, task.error_context, last.outcome) == (
        0,
        0,
        None,
        "released",
    )
    assert pm.task_spending("a").unpriced_attempts == (role == "qc")
    record(last.id, str(status))


def test_a_kill(program, model, repository, start, pm, record):
    model.script = lambda _: [("write", "second.txt", "hello\n")] * (program != "aider") + [("hang",)]
    run = work(start, program)
    assert model.hanging.wait(120)
    children = [it.pid for it in psutil.Process(run.process.pid).children(recursive=True)]
    run.kill()
    assert gone(children)

    finishing = "test -e second.txt || echo hello > second.txt" if program == "aider" else "true"
    start("--max-tasks", 1, "--as", "anybody", "--check", CHECK, script=finishing).result()
    killed = pm.task_attempts("a").items[0]
    assert (killed.outcome, killed.run.program, pm.task("a").tries_spent) == ("released", program, 0)
    assert merges(repository) == ["a"]
    record(1, "killed")


EDITORS = {
    "claude": "claude -p --permission-mode acceptEdits --allowedTools mcp__mimir --mcp-config .mcp.json",
    "codex": "codex exec --sandbox workspace-write --trust --dangerously-bypass-hook-trust -",
    "gemini": "gemini --skip-trust --approval-mode auto_edit --allowed-tools mcp_mimir_*",
    "opencode": "opencode run --title Mimir",
}


@pytest.mark.parametrize("program", EDITORS)
def test_an_editor_claims_a_worktree_and_its_work_is_merged(
    program,
    model,
    repository,
    start,
    pm,
    environment,
    tmp_path,
):
    pm.note_create(NewNote.rule("Prices are never floats."))
    (tmp_path / "long.txt").write_text(
        "".join(f"This is the line that has the number {n}.\n" for n in range(4000))
    )
    Indexer(pm).refresh()

    def script(request):
        lease = re.search(r"Your lease: (a:\w+)", request)
        return [
            ("mimir", "claim", {"task_id": "a", "worktree": True}),
            ("mimir", "read", {"path": "long.txt"}),
            ("write", ".mimir/worktrees/a.tree/second.txt", "hello\n"),
            ("mimir", "submit", {"lease": lease and lease[1], "output": "Wrote it."}),
            ("say", "Done."),
        ]

    model.script = script
    variables = environment | {"PWD": str(tmp_path), "GEMINI_CLI_TRUST_WORKSPACE": "true"}
    ended = subprocess.run(
        EDITORS[program].split(),
        input="Work.",
        text=True,
        cwd=tmp_path,
        env=variables,
        capture_output=True,
        timeout=180,
    )
    assert pm.task("a").status == "in_review", ended.stdout + ended.stderr + model.requests[-1][-3000:]
    assert ("Prices are never floats." in model.requests[0]) == (program != "opencode")
    shown = sorted({int(it) for it in re.findall(r"has the number (\d+)", model.requests[-1])})
    assert shown == list(range(len(shown))) and len(shown) > 100
    assert [it.name for it in pm.keys().items if it.name == "mcp-worker" and not it.revoked_at] == []

    pm.task_cancel("other")
    start("--role", "qc", "--check", CHECK).result()
    assert merges(repository) == ["a"]

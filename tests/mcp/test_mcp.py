"""Through the SDK's own client, over both transports."""

import json
import re
import socket
import sys
import time
from contextlib import ExitStack, asynccontextmanager, contextmanager
from pathlib import Path

import httpx
import httpx2
import mcp
import psutil
import pytest
from anyio.from_thread import start_blocking_portal
from mcp.client.streamable_http import streamable_http_client

from mimir import Indexer, NewNote, TaskPatch
from mimir.core.base.record import compact
from mimir.core.text.tokens import count_tokens
from mimir.mcp.prompts import PROMPTS
from mimir.testing.server import ADMIN_KEY
from tests.support.chats import rounds, say
from tests.support.repositories import Repository

CAPS = {"worker": 1500, "qc": 1500, "pm": 3500}


class Session:
    """`session.claim(task_id="a")` calls that tool, and gives its text."""

    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def ask(self, method, *arguments):
        return self.portal.call(getattr(self.client, method), *arguments)

    def __getattr__(self, tool):
        def call(fails=False, **arguments):
            result = self.ask("call_tool", tool, arguments)
            assert result.is_error == fails, result.content
            return result.content[0].text

        return call


@contextmanager
def session(client):
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client) as opened:
        yield Session(portal, opened)


@pytest.fixture
def stdio(environment, tmp_path):
    def start(*arguments, mode="auto", **variables):
        command = ["-m", "mimir", "mcp", *map(str, arguments)]
        process = mcp.StdioServerParameters(
            command=sys.executable, args=command, env=environment | variables, cwd=tmp_path
        )
        return session(mcp.Client(process, mode=mode))

    return start


@pytest.fixture
def http(server, admin):
    @asynccontextmanager
    async def client(role, mode):
        headers = {"Authorization": f"Bearer {admin.key_create(role, role).secret}"}
        async with (
            httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60) as web,
            mcp.Client(streamable_http_client(f"{server.url}/mcp", http_client=web), mode=mode) as opened,
        ):
            yield opened

    with ExitStack() as stack:
        yield lambda role, mode="auto": stack.enter_context(session(client(role, mode)))


def lease_in(reply):
    return re.match(r"Your lease: (.+)\n", reply)[1]


def test_a_team_takes_a_plan_through_a_rejection_and_a_question(http, stdio):
    pm, qc = http("pm"), http("qc", mode="legacy")
    plan = [
        {"id": "a:1", "title": "Add coupons", "verification_criteria": "They expire."},
        {"title": "Print them", "dependencies": ["a:1"]},
    ]
    assert pm.add_tasks(tasks=plan) == "Added: a:1, 1"
    assert (
        pm.add_note(title="Codes", text="Six letters.", task_ids=["a:1"], share_with=["worker"])
        == "Added the note codes."
    )
    with stdio() as worker:
        reply = worker.claim()
        assert reply.endswith(pm.brief(task_id="a:1", role="worker"))
        assert worker.claim() == "Nothing is ready for you yet, but others are at work: try again later."
        assert worker.submit(lease=lease_in(reply), output="Done.") == "Task a:1 is now in_review."
        reply = qc.claim()
        assert "They expire." in reply
        assert (
            qc.review(lease=lease_in(reply), passed=False, required_fixes=["Expire them"])
            == "Task a:1 is now pending."
        )
        reply = worker.claim()
        assert "- Expire them" in reply
        worker.release(lease=lease_in(reply), reason="After how long?", ask_pm=True)
        assert pm.tasks(status="needs_pm") == "a:1 [needs_pm, medium] Add coupons Asks: After how long?"
        assert (
            pm.steer(task_id="a:1", action="retry", message="A month.") == "a:1 [ready, medium] Add coupons"
        )
        worker.submit(lease=lease_in(worker.claim()), output="They last a month.")
        assert qc.review(lease=lease_in(qc.claim()), passed=True, score=90) == "Task a:1 is now done."
        assert "They last a month." in worker.brief(task_id=1)
        assert worker.propose(title="Tidy up") == "Task 2 is now proposed."
        assert worker.search(text="letters") == "note codes: Codes | Six letters."
    assert "1. review by qc: rejected. Expire them" in pm.history(task_id="a:1")
    assert pm.update_task(task_id="1", changes={"priority": "high"}) == "1 [ready, high] Print them"
    assert pm.progress() == '{"state":"working","total":3,"pending":1,"ready":1,"done":1,"proposed":1}'


def test_memories_checkpoints_and_cuts_outlast_an_agent(http, worker, add):
    add("a")
    agent = http("worker")
    id = agent.remember(text="Port 8000 is taken", key="port", share=True).split()[-1].rstrip(".")
    assert "- port: Port 8000 is taken" in http("qc").recall(text="Which port?")
    assert agent.forget(id=id) == f"Forgot {id}."
    assert agent.checkpoint(task_id="a", pending=["Its tests"]) == "Saved in the conversation worker/a."
    assert "Pending:\n- Its tests" in agent.claim()

    worker.conversation_append("c", [say("user", "Go."), *rounds(8, size=900)])
    assert agent.conversation(action="compact", id="c") == agent.conversation(action="stats", id="c")
    resumed = json.loads(agent.conversation(action="resume", id="worker/a"))
    assert resumed[0]["content"].endswith("- Its tests")
    reference = re.search(r"cut-\w+", str(worker.conversation_messages("c", archived=False)))[0]
    assert agent.conversation(action="fetch", id=reference).startswith("r0 0 of the output")


def test_an_agent_asks_what_a_change_reaches_and_why_a_line_is_there(http, stdio, pm, add, tmp_path):
    add("a", requirements="Count in cents")
    code = "def low():\n    return 1\n\n\ndef high():\n    return low()\n"
    head = Repository(tmp_path).commit("Start\n\nMimir-Task: a", {"a.py": code})
    Indexer(pm).index(tmp_path)
    with stdio() as worker:
        assert "a.py: high 5-6" in worker.impact(symbol="low")
        assert worker.blame(path="a.py", line=2).endswith("Task a: Task a\nRequirements:\n  Count in cents")
        assert worker.search(text="high", kind="code") == "a.py:5-6 high\n5\tdef high():\n6\t    return low()"
    remote = http("pm")
    assert "run `git blame` yourself" in remote.blame(path="a.py", line=2, fails=True)
    assert remote.blame(commit=head[:10]).startswith("Task a")
    assert remote.schedule().startswith("Critical path (1): a")


@pytest.mark.parametrize("role", CAPS)
def test_each_role_has_its_own_tools_within_its_cap(http, role):
    agent = http(role)
    tools = agent.ask("list_tools").tools
    sent = compact([tool.model_dump(mode="json", by_alias=True, exclude_none=True) for tool in tools])
    assert count_tokens(sent) <= CAPS[role]
    own = {"worker": "submit", "qc": "review", "pm": "add_tasks"}
    assert {tool.name for tool in tools} & set(own.values()) == {own.pop(role)}
    for other in own.values():
        assert getattr(agent, other)(fails=True).startswith(f"A {role} has no tool '{other}'")
    assert agent.ask("get_prompt", role).messages[0].content.text == PROMPTS[role.upper()]


def test_the_handshake_needs_no_server(stdio):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        with stdio(
            "--role", "qc", mode="legacy", MIMIR_URL=f"http://127.0.0.1:{silent.getsockname()[1]}"
        ) as qc:
            assert "review" in [tool.name for tool in qc.ask("list_tools").tools]
        silent.setblocking(False)
        with pytest.raises(BlockingIOError):
            silent.accept()


def test_an_agent_has_a_key_of_its_own_and_a_lease_that_lasts_until_it_leaves(
    stdio, admin, add, bolt, project
):
    def expiry():
        return bolt("MATCH (a:MimirAttempt {project: $p}) RETURN a.expiresAt", p=project).records[0][0]

    add("a")
    with stdio("--name", "ada", "--lease", 9) as worker:
        worker.claim()
        [key] = [key for key in admin.keys().items if key.name == "ada"]
        assert (key.role, bool(key.expires_at), key.revoked_at) == ("worker", True, None)
        first = expiry()
        while (renewed := expiry()) == first:
            time.sleep(0.2)
        assert renewed > first
        [process] = [child for child in psutil.Process().children() if "ada" in child.cmdline()]
        process.terminate()
        while not all(key.revoked_at for key in admin.keys().items if key.name == "ada"):
            time.sleep(0.2)
    assert [(it.agent, it.outcome) for it in admin.task_attempts("a").items] == [("ada", "released")]


def test_the_lease_of_an_idle_agent_runs_out(stdio, admin, add):
    add("a")
    with stdio("--lease", 1, "--idle", 1) as worker:
        lease = lease_in(worker.claim())
        time.sleep(2.5)
        assert "ran out" in worker.submit(lease=lease, output="Late.", fails=True)


def test_a_narrow_key_cannot_take_another_role(stdio, admin):
    with stdio("--role", "pm", MIMIR_KEY=admin.key_create("w", "worker").secret) as agent:
        assert (
            agent.progress(fails=True)
            == "MIMIR_KEY is a worker key: start this server as `mimir mcp --role worker`."
        )


def test_long_lists_come_in_bounded_pages(http):
    pm = http("pm")
    pm.add_tasks(tasks=[{"id": f"t{n}", "title": "語𓀁" * 125} for n in range(200)])
    ids, more = [], {}
    while True:
        reply = pm.tasks(**more)
        assert count_tokens(reply) <= 8_000
        ids += re.findall(r"(?m)^t\d+", reply)
        if not (cursor := re.search(r'call again with after="(.+)"', reply)):
            break
        more = {"after": cursor[1]}
    assert more
    assert ids == [f"t{n}" for n in range(200)]


def test_no_reply_passes_the_limit(http, pm, add):
    add("a", description="Very long. " * 30_000)
    pm.note_create(NewNote(title="Long", text="A line.\n" * 30_000, shared_with=["worker"]))
    worker = http("worker")
    claimed, note = worker.claim(budget=100_000), worker.read(note="long")
    assert 7_000 < count_tokens(claimed) <= 8_000
    assert claimed.endswith("mimir read --task a --part description\n")
    assert re.search(r"For the rest: mimir read --note long --lines \d+-30000", note)
    assert count_tokens(getattr(worker, "no " * 30_000)(fails=True)) <= 8_000


def test_mistakes_are_explained(http, add):
    add("a", requirements="Long. " * 100)
    worker = http("worker")
    assert (
        worker.submit(lease="a", output="x", fails=True)
        == "Give the lease just as `claim` gave it: TASK:TOKEN."
    )
    assert worker.submit(lease="a:1", fails=True) == "output: field required."
    assert (
        worker.read(task="a", lines="ten", fails=True)
        == "'ten' is not a range of lines: write it like 10-40."
    )
    reply = worker.claim(budget=20)
    assert "Call `brief` for the briefing, which failed: A budget of 20 tokens is too small" in reply
    assert worker.renew(lease=lease_in(reply)).startswith("It now lasts until 20")


def test_the_endpoint_needs_a_key(server):
    ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
    with httpx.Client(trust_env=False, headers={"Accept": "application/json, text/event-stream"}) as web:
        statuses = [
            web.post(f"{server.url}/mcp", json=ping, headers=headers).status_code
            for headers in ({}, {"Authorization": "Bearer wrong"}, {"Authorization": f"Bearer {ADMIN_KEY}"})
        ]
    assert statuses == [401, 401, 200]


def test_the_docs_have_each_prompt():
    docs = (Path(__file__).parents[2] / "docs/mcp.md").read_text("utf-8")
    assert [prompt in docs for prompt in PROMPTS.values()] == [True] * 3


def test_a_briefing_shows_the_chosen_code_as_it_is_now(stdio, admin, add, tmp_path):
    (source := tmp_path / "tax.py").write_text("RATE = 20\n")
    Indexer(admin).index(tmp_path)
    add("a")
    with stdio("--role", "pm") as pm:
        assert (
            pm.compose(task_id="a", files=[{"path": "tax.py"}])
            == "13 tokens in all.\ntax.py: full, 13 tokens"
        )
        source.write_text("RATE = 21.5\n")
        assert "### tax.py\n```\nRATE = 21.5\n```" in pm.brief(task_id="a", role="worker")


def test_a_worker_is_told_at_its_next_call_that_its_task_has_changed(stdio, add, pm):
    add("a", requirements="Old.")
    with stdio() as worker:
        lease = re.search(r"Your lease: (\S+)", worker.claim())[1]
        pm.task_update("a", TaskPatch(requirements="New."))
        assert "Was: Old.\nNow: New." in worker.tasks()
        pm.task_update("a", TaskPatch(requirements="Newer."))
        assert "Now: Newer.\n```\n\nNothing was handed in" in worker.submit(lease=lease, output="Done")
        assert worker.submit(lease=lease, output="Done") == "Task a is now in_review."

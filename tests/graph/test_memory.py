import asyncio
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from mimir import AsyncClient, Recall, Refused, Verdict
from mimir.core.text.tokens import count_tokens
from tests.support.chats import say

PROJECT = ["pm", "worker", "qc"]


def texts(memories):
    return [memory.text for memory in getattr(memories, "items", memories)]


def test_a_hundred_spellings_make_one_memory(worker):
    spellings = [("Use pytest", "use  PYTEST", " USE\tpytest.\n", "Use Pytest")[n % 4] for n in range(100)]
    worker.memory_remember(spellings[0])
    with ThreadPoolExecutor(4) as pool:
        assert all(stored.merged for stored in pool.map(worker.memory_remember, spellings[1:]))
    worker.memory_remember("Use PyTest.")
    assert [(it.text, it.times) for it in worker.memories().items] == [("Use PyTest.", 101)]


def test_a_new_value_supersedes_the_old_and_forgetting_deletes_both(worker, bolt, project):
    old = worker.memory_remember("port is 8000", key="port")
    new = worker.memory_remember("port is 9000", key="port")
    assert new.supersedes == old.id
    assert texts(worker.memory_search("Which port?")) == texts(worker.memories()) == ["port is 9000"]
    assert "9000" in worker.recall("port").system
    assert [(it.text, bool(it.superseded_at)) for it in worker.memory_history("port").items] == [
        ("port is 8000", True),
        ("port is 9000", False),
    ]
    assert worker.memory_forget(new.id) == [new.id, old.id]
    assert "port is" not in str(
        bolt("MATCH (n {project: $project}) RETURN properties(n)", project=project).records
    )


def test_of_several_agents_values_each_reader_gets_the_latest_that_it_may_see(pm, worker, qc):
    pm.memory_remember("port is 8000", key="port", shared_with=PROJECT)
    worker.memory_remember("port is 9000", key="port", shared_with=["worker"])
    assert [texts(it.memory_search("port")) for it in (worker, qc)] == [["port is 9000"], ["port is 8000"]]
    pm.memory_remember("port is 8000", key="port")
    assert texts(worker.memories()) == ["port is 8000"]


def test_a_private_memory_is_seen_nowhere_else(worker, pm, connect):
    id = worker.memory_remember("likes tabs", kind="procedural", about="worker", key="indent").id
    for other in (connect("worker", "other"), pm):
        recalled = other.recall(f"What about [worker] and [{id}], tabs?")
        assert ("likes" in recalled.system, recalled.participants) == (False, [])
        assert not (
            other.memories().items or other.memory_search(f"tabs {id}") or other.memory_profiles(["worker"])
        )
        assert other.memory_history("indent", about="worker").items == []
    with pytest.raises(Refused, match="There is no memory"):
        connect("worker", "other").memory_forget(id)
    with pytest.raises(Refused, match="Only a PM"):
        worker.memories(everyone=True)
    assert texts(pm.memories(everyone=True)) == ["likes tabs"]


def test_sharing_reaches_a_role_or_the_project_but_no_other_project(pm, worker, qc, connect, project):
    pm.memory_remember("deploy on Monday", shared_with=["qc"])
    shared = pm.memory_remember("deploy with care", shared_with=PROJECT)
    assert [len(it.memory_search("deploying")) for it in (worker, qc)] == [1, 2]
    assert connect("pm", project=f"{project}-other").memory_search("deploy") == []
    with pytest.raises(Refused, match="another agent's"):
        worker.memory_forget(shared.id)


def test_search_ranks_by_relevance_and_takes_any_text(worker):
    for text in ("The cache made the login tests flaky", "Tests run with pytest", "The logo is blue"):
        worker.memory_remember(text)
    assert texts(worker.memory_search("Why is the login test flaky?")) == [
        "The cache made the login tests flaky",
        "Tests run with pytest",
    ]
    for text in ("causes/solutions", "foo(", "a:b", "AND", '"', "", " ".join(f"w{n}" for n in range(3_000))):
        assert worker.memory_search(text) == []


def test_secrets_are_not_remembered(worker):
    worker.memory_remember("The database is pg://app:swordfish@db")
    assert texts(worker.memories()) == ["The database is pg://app:[REDACTED]@db"]


def test_recall_gives_the_last_fifteen_messages_the_participants_and_the_episodes(connect, admin, server):
    key = admin.key_create("bot", "worker").secret
    ada = {"id": "111111", "name": "Ada"}

    async def talk():
        async with AsyncClient(server.url, key) as bot:
            await bot.conversation_append(
                "help", [{"message": say("user", f"hi {n}"), "author": ada} for n in range(20)]
            )
            await bot.memory_remember("Prefers short answers", kind="procedural", about="111111")
            await bot.memory_remember("Runs the servers", kind="procedural", about="222222")
            await bot.memory_remember("Is not here", kind="procedural", about="333333")
            lesson = await bot.memory_remember("The last deploy failed on DNS", source="incident 7")
            asked = {"channel": "help", "author": "111111", "budget": 1_000}
            text = "Can [222222] or [999999] deploy?"
            here, there = await Recall(bot)(text, **asked), await bot.recall(text, **asked)
            await bot.memory_forget(lesson.id)
            return here, there, await Recall(bot)(text, **asked)

    here, there, later = asyncio.run(talk())
    assert here.system.splitlines()[1:] == there.system.splitlines()[1:]
    assert (
        here.messages
        == there.messages
        == [
            *(say("user", f"Ada [111111]: hi {n}") for n in range(6, 20)),
            say("user", "[111111]: Can [222222] or [999999] deploy?"),
        ]
    )
    assert [it.dump() for it in here.participants] == [ada, {"id": "222222", "name": ""}]
    for wanted in ("Channel: help", "[111111] Prefers short", "[222222] Runs", "on DNS (incident 7; bot, "):
        assert wanted in here.system
    assert ("Is not here" in here.system, "DNS" in later.system) == (False, False)
    assert count_tokens(here.system) < here.tokens <= 1_000


def recalled(briefing):
    return [
        re.sub(r" \(.*\)\n", "", part.text)
        for part in briefing.parts
        if part.section == "memories" and part.name
    ]


def test_a_briefing_has_the_memories_that_bear_on_the_task(pm, worker, add):
    add("a", title="Cache the sessions", description="Keep them in Redis for an hour.", files=["store.py"])
    pm.memory_remember("Never edit this by hand", files=["store.py"], shared_with=PROJECT)
    pm.memory_remember("The logo took an hour to draw in blue", shared_with=PROJECT)
    pm.memory_remember("Redis sessions are the PM's secret")
    pm.memory_remember("Use pytest", kind="procedural", shared_with=PROJECT)
    worker.memory_remember("Redis drops sessions when full")
    shared = {"- Never edit this by hand"}
    assert "## Rules\n\n- Use pytest" in worker.task_briefing("a").text
    assert set(recalled(worker.task_briefing("a"))) == shared | {"- Redis drops sessions when full"}
    assert set(recalled(pm.task_briefing("a", "worker"))) == shared


def test_a_briefing_says_why_work_on_the_same_files_was_rejected(worker, qc, add, connect):
    add("a", files=["login.py"], verification_criteria="secret criteria")
    verdicts = [
        Verdict(passed=False, feedback="No escaping", required_fixes=["Escape it"], score=12),
        Verdict(passed=True, feedback="secret praise"),
    ]
    for verdict in verdicts:
        worker.task_submit("a", worker.task_claim("a").token, "secret output")
        qc.task_review("a", qc.task_claim("a").token, verdict)
        assert worker.task_briefing("a").text.count("No escaping") == 1
    add("b", files=["login.py"])
    add("c", files=["other.py"])
    briefing = connect("worker", "other").task_briefing("b")
    assert recalled(briefing) == ['- QC rejected "Task a" on login.py: No escaping; Escape it']
    assert ("secret" in briefing.text, recalled(worker.task_briefing("c"))) == (False, [])


def test_the_next_attempt_is_briefed_with_the_checkpoint_once_it_is_shared(worker, connect, add):
    add("a")
    other = connect("worker", "other")
    worker.conversation_save("c", task_id="a")
    worker.conversation_checkpoint("c", completed=["The form"], pending=["Its tests"])
    stock = "## Where worker left off\nCompleted:\n- The form\nPending:\n- Its tests"
    assert (stock in worker.task_briefing("a").text, "The form" in other.task_briefing("a").text) == (
        True,
        False,
    )
    worker.conversation_save("c", shared_with=["worker"])
    worker.conversation_append("c", [say("assistant", "TODO: the redirect")])
    assert f"{stock}\n- TODO: the redirect" in other.task_briefing("a").text

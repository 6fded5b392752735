import json
import re
from concurrent.futures import ThreadPoolExecutor
from itertools import chain

import pytest
from langchain_core.messages import AIMessage, HumanMessage

from mimir import ContextWindow, Refused
from tests.support.chats import call_and_result_ids, calling, lines, result, rounds, say

START = [say("system", "Be careful."), say("user", "Fix the login page.")]


def iteration(number, text="Working."):
    return [calling(f"c{number}", text=text), result(f"c{number}", lines(10, f"r{number}"))]


def run(client, count, id="c", **options):
    client.conversation_save(id, **options)
    client.conversation_append(id, START)
    return [client.conversation_append(id, iteration(number)) for number in range(count)]


def counted(messages):
    return ContextWindow(budget=10**9).fit(messages).tokens_before


def test_usage_is_tracked_by_iteration_and_warns_then_is_critical(worker):
    states = run(worker, 10, budget=1_000)
    assert [(it.utilization > 0.7, it.utilization >= 0.8, it.utilization >= 0.95) for it in states] == [
        (it.checkpoint_due, it.level != "ok", it.level == "critical") for it in states
    ]
    assert {it.level for it in states} == {"ok", "warning", "critical"}
    history = list(worker.each(worker.conversation_history, "c", first=4))
    assert [(it.iteration, it.tokens) for it in history[1:]] == [(it.iteration, it.tokens) for it in states]
    assert worker.conversation("c") == states[-1] == worker.conversations().items[0]
    assert states[-1].tokens == counted([it.message for it in worker.conversation_messages("c").items])


def test_a_model_sets_the_budget_and_the_providers_count_is_kept(worker):
    assert worker.conversation_save("c", model="gpt-4").budget == 6_144
    assert worker.conversation_append("c", START, prompt_tokens=5_000).level == "warning"
    assert worker.conversation_append("c", [say("user", "ok")]).tokens == 5_005
    assert worker.conversation_save("c", title="Login").budget == 6_144
    assert "32,000 tokens was assumed" in worker.conversation_save("c", model="homegrown").assumptions[0]


def test_a_checkpoint_says_where_work_stands_and_keeps_the_last_five_iterations(worker):
    worker.conversation_append("c", START)
    said = [
        "I implemented the form.\n- [ ] add tests\n- [ ] write docs",
        "- [x] write docs",
        "Working on the redirect.",
    ]
    for number, text in enumerate(said):
        worker.conversation_append("c", iteration(number, text))
    worker.conversation_append("c", [calling("x"), result("x", "KeyError: 'next'")])
    kept = [iteration(number) for number in range(10, 15)]
    for messages in kept:
        worker.conversation_append("c", messages)
    state, resumed = worker.conversation_checkpoint("c"), worker.conversation_resume("c")

    assert resumed.checkpoint.dump(exclude={"text"}) == {
        "completed": ["I implemented the form.", "write docs"],
        "inProgress": ["Working on the redirect."],
        "pending": ["add tests"],
        "errors": ["KeyError: 'next'"],
        "iteration": 10,
    }
    assert resumed.messages == [*START, say("user", resumed.checkpoint.text), *chain(*kept)]
    assert state.tokens == resumed.tokens == counted(resumed.messages)
    assert len(worker.conversation_messages("c", archived=True).items) == state.messages_archived == 8

    worker.conversation_checkpoint("c", completed=["add tests"], pending=["release"])
    again = worker.conversation_resume("c")
    assert again.messages[2]["content"].splitlines()[1:] == [
        "Completed:", "- I implemented the form.", "- write docs", "- add tests", "Pending:", "- release",
    ]  # fmt: skip
    assert again.messages[3:] == resumed.messages[3:]


def test_checkpoints_come_past_seventy_percent_or_every_few_iterations(worker):
    assert max(it.utilization for it in run(worker, 20, "full", budget=1_500, auto_checkpoint=True)) <= 0.7
    run(worker, 8, "regular", checkpoint_every=4)
    assert [
        it.iteration for it in worker.conversation_history("regular").items if it.kind == "checkpoint"
    ] == [4, 8]


def test_a_fresh_agent_resumes_after_an_overflow_and_a_crash(worker, connect):
    assert run(worker, 20, budget=1_000, shared_with=["worker"])[-1].utilization > 2
    worker.conversation_append("c", [calling("never-answered")])
    resumed = connect("worker", "fresh").conversation_resume("c")
    calls, results = call_and_result_ids(resumed.messages)
    assert (resumed.messages[:2], calls[-1], results) == (START, "c19", calls)
    assert resumed.tokens <= 1_000


def test_archiving_never_parts_a_call_from_a_result_in_the_next_iteration(worker):
    for messages in (START, iteration(1), [calling("a")], [result("a", "ok")], [say("assistant", "Done.")]):
        worker.conversation_append("c", messages)
    assert worker.conversation_archive("c", keep=2).messages_archived == 2
    assert worker.conversation_resume("c").messages == [
        *START,
        calling("a"),
        result("a", "ok"),
        say("assistant", "Done."),
    ]


def test_compacting_a_stored_conversation_keeps_what_was_cut(worker):
    messages = [*START, *rounds(50)]
    worker.conversation_append("c", messages)
    state, resumed = worker.conversation_compact("c", budget=3_000), worker.conversation_resume("c")
    assert [step.name for step in state.latest.steps] == ["prune_tool_outputs", "summarize"]
    assert state.tokens == counted(resumed.messages) == counted(messages) - state.tokens_saved <= 3_000
    summarized, pruned, *_ = re.findall(r"cut-\w+", json.dumps(resumed.messages))
    assert json.loads(worker.cut(summarized).text)[:2] == messages[2:4]
    assert worker.cut(pruned).text in [message["content"] for message in messages]
    assert [it.message for it in worker.conversation_recent("c")] == messages[-15:]
    worker.conversation_delete("c")
    with pytest.raises(Refused, match="There is no cut"):
        worker.cut(pruned)


def test_a_window_stores_its_cuts_which_only_their_owner_fetches(worker, connect):
    output = lines(2_000)
    (reference,) = re.findall(
        r"cut-\w+", ContextWindow(budget=10**5, store=worker).cut_output("shell", output)
    )
    first = worker.cut(reference, budget=100)
    assert first.text + worker.cut(reference, offset=first.next_offset).text == output
    with pytest.raises(Refused, match="There is no cut"):
        connect("worker", "other").cut(reference)
    assert worker.cut_clear() == 1


def test_the_server_fits_as_the_library_does(worker):
    messages = [*START, *rounds(30)]
    fit = worker.conversation_fit(messages, budget=2_000, system="Hi.", settings={"strategy": "truncate"})
    worker.cut(re.findall(r"cut-\w+", json.dumps(fit.messages))[0])
    assert fit == ContextWindow(budget=2_000, store=worker, strategy="truncate").fit(messages, system="Hi.")


def test_only_the_owner_writes_and_only_a_shared_role_reads(worker, qc, pm, connect):
    other = connect("worker", "other")
    worker.conversation_append("c", START)
    assert (other.conversations().items, other.conversation_recent("c")) == ([], [])
    worker.conversation_save("c", shared_with=["worker"])
    assert other.conversation("c") == pm.conversation("c")
    with pytest.raises(Refused, match="There is no conversation"):
        qc.conversation_resume("c")
    for change in (
        other.conversation_delete,
        other.conversation_checkpoint,
        lambda id: other.conversation_append(id, START),
    ):
        with pytest.raises(Refused, match="belongs to another agent"):
            change("c")


def test_bad_input_stores_nothing(worker):
    with pytest.raises(Refused, match=r"messages\[1\]: the role 'robot' is unknown"):
        worker.conversation_append("c", [START[0], say("robot", "x")])
    with pytest.raises(Refused, match="There is no task"):
        worker.conversation_save("c", task_id="nowhere")
    with pytest.raises(Refused, match=r"settings\.threshold"):
        worker.conversation_compact("c", threshold=2)
    assert worker.conversations().items == []


def test_appends_at_once_are_all_kept(worker):
    with ThreadPoolExecutor(8) as pool:
        list(
            pool.map(
                lambda n: worker.conversation_append("c", [HumanMessage(f"{n}"), AIMessage("ok")]), range(16)
            )
        )
    assert sorted(it.iteration for it in worker.conversation_messages("c").items) == sorted(
        [*range(1, 17)] * 2
    )


def test_an_export_restores_conversations_cuts_and_memories(worker, pm, add, connect, project):
    add("a")
    run(worker, 12, task_id="a", budget=2_000)
    worker.conversation_compact("c")
    worker.conversation_checkpoint("c", pending=["tests"])
    for port in (8000, 9000):
        worker.memory_remember(f"port is {port}", key="port", task_id="a", files=["a.py"])
    plan = pm.plan_export()
    assert (len(plan.conversations), len(plan.memories), bool(plan.cuts)) == (1, 2, True)
    copy = connect(project=f"{project}-copy")
    for _ in range(2):
        copy.plan_import(plan)
        assert copy.plan_export().model_copy(update={"imports": []}) == plan
    del plan.conversations[0].messages[3]
    with pytest.raises(Refused, match="lacks some of its messages"):
        connect(project=f"{project}-damaged").plan_import(plan)
    same_agent = connect("worker", project=f"{project}-copy")
    assert same_agent.conversation_resume("c") == worker.conversation_resume("c")
    assert same_agent.memory_search("port") == worker.memory_search("port")

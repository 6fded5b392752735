import json
import re
from types import SimpleNamespace

import pytest
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage
from langchain_core.tools import tool
from pydantic import BaseModel

from mimir import AsyncClient, ContextWindow, window_shares
from mimir.core.base.errors import Refused
from mimir.core.conversations import counting
from mimir.core.conversations.settings import Strategy
from mimir.core.text.tokens import count_tokens
from tests.support.chats import SHAPES, call_and_result_ids, calling, lines, result, rounds, say

GOAL = say("user", "Fix the login page.")
IMAGE = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "iVBO" * 5_000}}


def chat(count):
    return [GOAL, *(say(("assistant", "user")[n % 2], f"{n} " + "word " * 40) for n in range(count))]


def names(fit):
    return [step.name + "!" * step.undone for step in fit.steps]


def test_a_short_conversation_is_counted_by_segment_and_left_alone():
    messages = [GOAL, calling("a"), result("a", "one two")]
    tools = [{"name": "read"}]
    fit = ContextWindow("gpt-4o").fit(messages, system="Be brief.", tools=tools, memory="Use pytest")
    assert fit.dump(exclude={"budget"}) == {
        "messages": messages,
        "sources": [0, 1, 2],
        "changed": False,
        "tokensBefore": 50,
        "tokensAfter": 50,
        "tokensSaved": 0,
        "utilization": 0.0004,
        "warnings": [],
        "ledger": {"system": 7, "tools": 5, "memory": 2, "history": 30, "toolOutput": 6},
        "steps": [],
    }


def test_calls_stay_with_their_results_and_a_stray_goes_at_every_budget():
    messages = [GOAL, calling("a", "b"), *(result(id, lines(9)) for id in "abz"), say("user", "Go on.")]
    seen = set()
    for budget in range(20, 320):
        fit = ContextWindow(budget=budget).fit(messages)
        calls, results = call_and_result_ids(fit.messages)
        assert calls == results
        assert fit.warnings[0] == "Dropped tool results that answer no call: 'z'."
        seen.add(tuple(results))
    assert seen == {(), ("a", "b")}


@pytest.mark.parametrize("strategy", Strategy)
def test_the_goal_survives_fifty_tool_rounds(strategy):
    messages = [GOAL, *rounds(50)]
    fit = ContextWindow(budget=3_000, strategy=strategy).fit(messages)
    assert [fit.messages[0], *fit.messages[-2:]] == [GOAL, *messages[-2:]]
    assert fit.tokens_after <= 2_400 < fit.tokens_before


def test_system_messages_that_alone_pass_the_budget_are_refused():
    with pytest.raises(
        Refused, match=r"^The system prompt alone takes 130 tokens, more than the budget of 100\.$"
    ):
        ContextWindow(budget=100).fit([say("system", "rule " * 60)] * 2 + [GOAL])


def test_compaction_starts_at_the_threshold_from_a_file_and_overrides(tmp_path):
    file = tmp_path / "agent.toml"
    file.write_text("[compaction]\nthreshold = 0.5\n")
    messages = chat(13)  # about 62% of the budget
    assert not ContextWindow(budget=1_000).fit(messages).changed
    assert ContextWindow(budget=1_000, settings_file=file).settings.threshold == 0.5
    assert ContextWindow(budget=1_000, settings_file=file).fit(messages).utilization <= 0.5
    assert not ContextWindow(budget=1_000, settings_file=file, threshold=0.7).fit(messages).changed


@pytest.mark.parametrize(
    ("trigger", "changed"), [("turn", False), ("tool_call", False), ("manual", True), ("overflow", True)]
)
def test_only_some_triggers_compact_below_the_threshold(trigger, changed):
    assert ContextWindow(budget=100_000).fit(chat(40), trigger=trigger).changed is changed


def test_an_overflow_that_cannot_be_relieved_is_refused():
    with pytest.raises(Refused, match="the goal and the latest turn take"):
        ContextWindow(budget=1_000).fit([GOAL], trigger="overflow")


def test_smart_takes_the_least_lossy_step_first():
    messages = [GOAL, *rounds(50)]
    assert names(ContextWindow(budget=8_000).fit(messages)) == ["prune_tool_outputs"]
    assert names(ContextWindow(budget=3_000).fit(messages)) == ["prune_tool_outputs", "summarize"]


def test_a_step_that_gains_little_is_undone_and_attempts_are_capped():
    messages = [GOAL, *rounds(1, size=10), *chat(40)]
    fit = ContextWindow(budget=2_200, strategy="prune_tool_outputs").fit(messages)
    assert (names(fit), fit.changed) == (["prune_tool_outputs!"] * 3, False)
    with pytest.raises(Refused, match="use the smart strategy"):
        ContextWindow(budget=1_000, strategy="prune_tool_outputs").fit(messages)


def test_the_sliding_window_keeps_the_last_messages():
    messages = chat(100)
    fit = ContextWindow(budget=3_000, strategy="sliding_window", window_messages=6).fit(messages)
    assert fit.messages == [GOAL, *messages[-6:]]


def test_a_summary_keeps_headings_errors_definitions_and_open_items_and_is_carried_on():
    work = [
        say(
            "assistant",
            "## Login flow\nI fixed the redirect. It looks nice.\n- [ ] add a test\n- [x] read the form",
        ),
        calling("a"),
        result("a", f"def log_in(user):\n{lines(90)}\nKeyError: 'next'"),
        say("user", 'Keep password="hunter22" working.'),
        say("assistant", "filler " * 900),
    ]
    window = ContextWindow(budget=1_000, strategy="summarize", keep_recent=0)
    fit = window.fit([GOAL, *work, say("user", "And now?")])
    summary = (
        "[Earlier in this conversation, summarized]\n"
        'Requests:\n- Keep password="[REDACTED]" working.\n'
        "Completed:\n- read the form\n- I fixed the redirect\n"
        "Pending:\n- add a test\n"
        "Errors:\n- KeyError: 'next'\n"
        "Headings:\n- ## Login flow\n"
        "Definitions:\n- def log_in(user):\n"
        "Tool calls:\n- read {}"
    )
    assert fit.messages == [GOAL, say("user", summary), say("user", "And now?")]
    assert window.fit([*fit.messages[:2], work[-1], fit.messages[2]]).messages == fit.messages


def test_the_callers_summarizer_gets_the_originals_and_is_held_to_its_room():
    asked = []
    window = ContextWindow(budget=3_000, summarizer=lambda *given: asked.append(given) or "gist " * 5_000)
    messages = [GOAL, *rounds(50)]
    fit = window.fit(messages)
    assert asked[0][0][:2] == messages[1:3]
    assert "gist gist" in fit.messages[1]["content"]
    assert fit.tokens_after <= 2_400


def test_a_summarizer_that_fails_gives_way_to_extraction():
    fit = ContextWindow(budget=1_000, summarizer=lambda *_: 1 / 0).fit(chat(60))
    assert "Requests:" in fit.messages[1]["content"]
    assert fit.warnings == [
        "The summarizer failed (ZeroDivisionError('division by zero')), so the summary is extractive."
    ]


def test_tool_budgets_are_set_read_and_applied_at_run_time():
    window = ContextWindow(budget=100_000, protected_tools=["plan"])
    window.set_tool_budget("read", 100)
    assert [window.tool_budget(name) for name in ("read", "shell", "plan")] == [100, 10_000, None]
    output = lines(3_000)
    short = window.cut_output("read", output)
    assert count_tokens(short) <= 100
    assert re.fullmatch(r"line 0 .*\[… cut …\].*line 2999 of the output", short, re.DOTALL)
    tools = ["read", "shell", "plan"]
    fit = window.fit(
        [GOAL, *(each for name in tools for each in (calling(name, tool=name), result(name, output)))]
    )
    read, shell, plan = (message["content"] for message in fit.messages[2::2])
    assert (read, plan) == (short, output)
    assert 9_500 < count_tokens(shell) <= 10_000


def test_a_protected_output_outlasts_the_others():
    plan = rounds(1, tool="plan")
    fit = ContextWindow(budget=2_000, protected_tools=["plan"]).fit([GOAL, *plan, *rounds(50)])
    assert fit.messages[1:3] == plan


def test_outputs_of_the_latest_turn_are_cut_only_as_a_last_resort():
    messages = [GOAL, calling("a", "b"), result("a", lines(3)), result("b", lines(500))]
    fit = ContextWindow(budget=400).fit(messages)
    assert (names(fit), fit.messages[:3]) == (["cut_latest_outputs"], messages[:3])
    assert 350 < fit.tokens_after <= 400


def test_every_reference_leads_to_what_was_cut():
    stored = {}
    store = SimpleNamespace(cut_save=lambda cuts: stored.update((cut.reference, cut.text) for cut in cuts))
    messages = [GOAL, *rounds(50)]
    fit = ContextWindow(budget=3_000, store=store).fit(messages)
    first, *pruned = references = re.findall(r"cut-\w+", json.dumps(fit.messages))
    assert set(references) == set(stored)
    assert json.loads(stored[first]) == messages[1 : fit.sources[2]]
    assert stored[pruned[0]] == messages[fit.sources[3]]["content"]


def test_a_store_that_would_have_to_be_awaited_is_refused():
    with pytest.raises(Refused, match="not an AsyncClient"):
        ContextWindow(budget=99_999, store=AsyncClient()).cut_output("read", lines(3_000))


def test_images_and_unknown_fields_come_back():
    goal = say(
        "user", [{"type": "text", "text": "Like this.", "cache_control": {"type": "ephemeral"}}, IMAGE]
    )
    shot = {
        "type": "tool_result",
        "tool_use_id": "a",
        "is_error": True,
        "content": [{"type": "text", "text": lines(99)}, IMAGE],
    }
    use = say(
        "assistant",
        [
            {"type": "thinking", "thinking": "Hm.", "signature": "x"},
            {"type": "tool_use", "id": "a", "name": "look", "input": {}},
        ],
    )
    window = ContextWindow(budget=5_000, tool_budgets={"look": 50})
    short = {"type": "text", "text": window.cut_output("look", lines(99))}
    fit = window.fit([goal, use, say("user", [shot])])
    assert fit.messages == [goal, use, say("user", [shot | {"content": [short, IMAGE]}])]
    assert 1_170 < fit.tokens_after < 1_300  # the images, not their base64


def test_langchain_objects_keep_their_type_and_fields():
    @tool
    def read(path: str) -> str:
        """Read a file."""

    call = AIMessage("", tool_calls=[{"name": "read", "args": {"path": "a"}, "id": "a"}])
    messages = [HumanMessage("Go."), call, ToolMessage(lines(99), tool_call_id="a", id="m3", status="error")]
    window = ContextWindow(budget=5_000, tool_output_tokens=50)
    fit = window.fit(messages, system=SystemMessage("Be brief."), tools=[read])
    assert fit.messages[2] == ToolMessage(
        window.cut_output("read", lines(99)), tool_call_id="a", id="m3", status="error"
    )
    assert (fit.ledger.system, fit.ledger.tools > 30) == (7, True)


def test_a_providers_own_objects_may_stand_among_dicts():
    class Block(BaseModel):
        type: str = "tool_use"
        id: str = "a"
        name: str = "read"
        input: dict = {}

    messages = [GOAL, say("assistant", [Block()]), SHAPES["anthropic"]([result("a", "ok")])[0]]
    assert ContextWindow(budget=100).fit(messages).messages == messages


@pytest.mark.parametrize(
    ("messages", "problem"),
    [
        ("hello", "must be a list, not str"),
        ([GOAL, "hello"], r"messages\[1\]: a message must be an object, not str"),
        ([{"content": "x"}], "it has no role"),
        ([say("robot", "x")], "the role 'robot' is unknown"),
        ([{"role": "user", "text": "x"}], "it has no content"),
        ([say("user", 5)], "content must be text or a list of parts, not int"),
        ([say("assistant", "") | {"tool_calls": [1]}], "a tool call must be an object"),
    ],
)
def test_bad_messages_are_named(messages, problem):
    with pytest.raises(Refused, match=problem):
        ContextWindow(budget=100).fit(messages)


def test_a_later_turn_counts_only_what_is_new_or_changed(monkeypatch):
    counted = []
    monkeypatch.setattr(
        counting, "count_tokens", lambda text, name: counted.append(text) or count_tokens(text)
    )
    window, messages = ContextWindow(budget=100_000), chat(50)
    window.fit(messages)
    counted.clear()
    messages[3]["content"] = "edited"
    window.fit([*messages, say("user", "new")])
    assert counted == ["edited", "new"]


def test_a_heuristic_count_that_is_far_off_is_logged(caplog):
    window = ContextWindow(budget=10_000, counting="heuristic", validate_counts=True)
    assert window.fit([say("user", "the big dog ran " * 50)]).warnings == []
    window.fit([say("user", "1 2 " * 100)])
    assert caplog.messages == ["The heuristic counted 107 tokens, but there are 407."]
    assert window.stats.mismatches == 1


def test_snapshots_stats_and_callbacks():
    window, seen = ContextWindow(budget=1_000), []
    window.on_snapshot(lambda snapshot: 1 / 0)
    window.on_snapshot(seen.append)
    window.fit([GOAL], tools=[{"name": "a"}])
    window.fit([dict(reversed(GOAL.items()))], tools=[{"name": "b"}])
    fit = window.fit(chat(60))
    assert seen == list(window.history)
    assert seen[0].messages_hash == seen[1].messages_hash != seen[2].messages_hash
    assert seen[0].tools_hash != seen[1].tools_hash
    assert window.snapshot.steps == fit.steps
    assert window.stats.dump() == {
        "calls": 3,
        "compactions": 1,
        "tokensSaved": fit.tokens_saved,
        "peakTokens": fit.tokens_before,
        "mismatches": 0,
    }


@pytest.mark.parametrize("background", [False, True])
@pytest.mark.parametrize("format", ["human", "json"])
def test_the_monitor_file_is_redacted(tmp_path, format, background):
    path, messages = tmp_path / "logs" / "monitor", [say("user", "Use db://app:swordfish@host")]
    with ContextWindow(
        budget=99, monitor_path=path, monitor_format=format, monitor_background=background
    ) as window:
        window.fit(messages)
        window.fit([*messages, say("assistant", "Done.")])
    text = path.read_text()
    assert (text.count("db://app:[REDACTED]@host"), "swordfish" in text) == (1, False)
    assert window.snapshot.messages_hash[:12] in text
    if format == "json":
        assert json.loads(text.splitlines()[1])["newMessages"] == [{"role": "assistant", "text": "Done."}]


def test_a_repository_cannot_aim_the_monitor_at_any_file(tmp_path):
    file = tmp_path / "mimir.toml"
    file.write_text(f"[monitor]\npath = '{tmp_path / 'profile'}'")
    with pytest.raises(Refused, match=r"must end in \.log"):
        ContextWindow(budget=99, settings_file=file)


def test_window_shares_count_a_prompt_and_files(tmp_path):
    (file := tmp_path / "notes.txt").write_text("one two three", encoding="utf-16")
    shares = window_shares(["gpt-4", "claude"], "Read this", [file])
    assert [(share.model, share.tokens, share.window) for share in shares] == [
        ("gpt-4", 5, 8_192),
        ("claude", 5, 200_000),
    ]

"""What holds for every conversation, shape, strategy, trigger and budget."""

import copy
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mimir import ContextWindow
from mimir.core.base.errors import Code, Refused
from mimir.core.conversations.records import Trigger
from mimir.core.conversations.settings import Strategy
from tests.support.chats import SHAPES, as_thinking, call_and_result_ids, calling, result, say

PIECES = ["word ", "\n", "## Plan\n", "ValueError: bad\n", "TODO: test\n", "日本語", "<|endoftext|>", "🙂"]
texts = st.builds(
    lambda pieces, times: "".join(pieces) * times,
    st.lists(st.sampled_from(PIECES), max_size=4),
    st.integers(1, 60),
)
turns = st.one_of(
    st.tuples(st.sampled_from(["user", "assistant", "stray"]), texts),
    st.tuples(st.just("tools"), st.lists(texts, min_size=1, max_size=3)),
)


@st.composite
def conversations(draw):
    messages = [say("system", "Be careful."), say("user", "The goal.")]
    for number, (kind, content) in enumerate(draw(st.lists(turns, min_size=3, max_size=25))):
        if kind == "tools":
            ids = [f"call{number}.{n}" for n in range(len(content))]
            messages += [calling(*ids, tool=f"tool{number % 3}"), *map(result, ids, content)]
        else:
            messages.append(
                result(f"stray{number}", content) if kind == "stray" else say(kind, f"{number} {content}")
            )
    return [
        *messages,
        say("user", "The latest request."),
        *draw(st.sampled_from([[], [calling("last"), result("last", "ok")]])),
    ]


@pytest.mark.slow
@settings(derandomize=True, deadline=None, max_examples=400)
@given(
    conversations(),
    st.sampled_from(list(SHAPES)),
    st.sampled_from(Strategy),
    st.sampled_from(Trigger),
    st.integers(1, 300) | st.integers(100, 3_000),
    st.booleans(),
    st.sampled_from([[], ["tool1"]]),
)
def test_the_result_fits_and_keeps_what_matters(plain, shape, strategy, trigger, budget, storing, protected):
    messages = SHAPES[shape](plain)
    untouched = copy.deepcopy(messages)
    store = SimpleNamespace(cut_save=list) if storing else None
    window = ContextWindow(budget=budget, strategy=strategy, store=store, protected_tools=protected)
    latest = SHAPES[shape](plain[plain.index(say("user", "The latest request.")) :])
    essential = [*messages[:2], *latest]
    try:
        fit = window.fit(messages, trigger=trigger)
    except Refused as error:
        assert error.code is Code.TOO_LARGE
        assert (
            tokens(essential) > budget
            or strategy is Strategy.PRUNE_TOOL_OUTPUTS
            or trigger is Trigger.OVERFLOW
        )
    else:
        assert tokens(fit.messages) == fit.tokens_after == fit.ledger.total <= budget
        calls, results = call_and_result_ids(fit.messages)
        assert calls == results
        if shape == "responses":
            reasoned = {it["id"][3:] for it in fit.messages if it.get("type") == "reasoning"}
            assert reasoned == {it for it in calls if not it.endswith((".1", ".2"))}
        assert [*fit.messages[:2], *fit.messages[-len(latest) :]] == essential
        assert fit.changed == (fit.messages != messages)
        assert all(isinstance(message, dict) == (shape != "langchain") for message in fit.messages)
    assert messages == untouched


@pytest.mark.slow
@settings(derandomize=True, deadline=None, max_examples=100)
@given(
    conversations(),
    st.sampled_from([it for it in Strategy if it != "prune_tool_outputs"]),
    st.integers(200, 3_000),
)
def test_a_thinking_block_stays_exactly_while_nothing_before_it_has_changed(plain, strategy, budget):
    messages = as_thinking(plain)
    fitted = ContextWindow(budget=budget, strategy=strategy).fit(messages).messages
    for n, message in enumerate(fitted):
        if message["role"] == "assistant":
            is_signed = message["content"][0]["type"] == "thinking"
            assert is_signed == (fitted[: n + 1] == messages[: n + 1])
    calls, results = call_and_result_ids(fitted)
    assert calls == results


def tokens(messages):
    return ContextWindow(budget=10**9).fit(messages).tokens_before

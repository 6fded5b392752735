"""A conversation is revised outside the project's lock, and once."""

import asyncio

import pytest

from mimir.core.conversations import checkpoints
from mimir.core.conversations.records import Trigger
from mimir.core.conversations.settings import CompactionSettings
from mimir.core.conversations.stored import NewMessage
from mimir.graph.conversations import revising
from mimir.graph.db.connection import Database
from mimir.graph.db.transaction import Graph
from tests.support.chats import say
from tests.support.helpers import refused

ACTIONS = {
    "compact": lambda graph: revising.make_smaller(graph, "c", CompactionSettings(), Trigger.MANUAL, None),
    "checkpoint": lambda graph: revising.checkpoint(graph, "c", None),
    "append": lambda graph: revising.append(graph, "c", [NewMessage(message=say("user", "More."))], None),
}


@pytest.fixture
def send(pm, neo4j, project):
    """Each call repeats one request."""
    pm.conversation_append("c", [say("user", "Fix the login page.")])

    async def run(action):
        async with Database(neo4j) as database:
            return await ACTIONS[action](Graph(database, project, pm.me(), "request"))

    return lambda action: asyncio.run(run(action))


@pytest.fixture
def meanwhile(monkeypatch):
    """`meanwhile("compact", *writes)` makes one of the writes each time that the server computes."""

    def arrange(name, *writes):
        compute, left = getattr(checkpoints, name), list(writes)

        def interrupted(*arguments, **named):
            if left:
                left.pop(0)()
            return compute(*arguments, **named)

        monkeypatch.setattr(checkpoints, name, interrupted)

    return arrange


def kinds(pm):
    return [it.kind for it in pm.conversation_history("c").items]


@pytest.mark.parametrize(("action", "kind"), [("compact", "compaction"), ("checkpoint", "checkpoint")])
def test_a_change_meanwhile_is_taken_in_and_a_claim_does_not_wait(action, kind, send, meanwhile, pm, add):
    add("a")
    meanwhile(action, lambda: pm.conversation_append("c", [say("assistant", "Done.")]), pm.task_claim)
    assert send(action) == send(action) == pm.conversation("c")
    assert (kinds(pm), pm.task("a").status) == (["append", "append", kind], "in_progress")


def test_a_conversation_that_keeps_changing_is_left_alone(send, meanwhile, pm):
    meanwhile("compact", *[lambda: pm.conversation_append("c", [say("user", "More.")])] * 5)
    with refused("VERSION_CONFLICT", "keeps changing"):
        send("compact")
    assert kinds(pm) == ["append"] * 6


def test_a_repeated_append_takes_its_checkpoint_once(send, meanwhile, pm, add):
    pm.conversation_save("c", checkpoint_every=1)
    meanwhile("checkpoint", lambda: add("a"))
    assert send("append") == send("append") == pm.conversation("c")
    assert kinds(pm) == ["append", "append", "checkpoint"]

"""Whose a key is, and when it ends."""

import asyncio

import httpx
import pytest

from mimir import AsyncClient, Client, Role
from mimir.client.access import agent_key
from mimir.testing.server import ADMIN_KEY
from tests.support.helpers import refused

SECRET = "ghp_" + "q7Zt4LmB9xKc2VwR8nYd5HsJ3fPa6GuE1oTi0"


def made_by(issuer, name, role):
    return Client(issuer.url, issuer.key_create(name, role).secret)


def test_revoking_a_key_ends_every_key_that_it_led_to(admin, pm, worker):
    child = made_by(pm, "deputy", "pm")
    grandchild = made_by(child, "builder", "worker")
    assert {key.name for key in admin.key_revoke("pm")} == {"pm", "deputy", "builder"}
    for client in (pm, child, grandchild):
        with refused("UNAUTHENTICATED", "revoked"):
            client.me()
    assert worker.me().revoked_at is None


def test_one_name_under_two_people_is_two_agents(connect):
    ada, bo = connect("pm", "ada"), connect("pm", "bo")
    first, others = made_by(ada, "editor", "worker"), made_by(bo, "editor", "worker")
    first.memory_remember("My deploy notes")
    first.conversation_append("chat", [{"role": "user", "content": "Hello"}])
    assert (others.memories().items, others.conversations().items) == ([], [])
    assert [it.owner for it in made_by(ada, "editor", "worker").memories().items] == ["ada/editor"]


def test_a_name_that_was_revoked_passes_on_none_of_its_memories(admin, connect):
    first = connect("pm", "ada")
    first.memory_remember("My notes")
    admin.key_revoke(first.me().id)
    assert len(connect("pm", "ada").memories().items) == 1  # a key that is only replaced keeps them
    admin.key_revoke("ada")
    newcomer = connect("worker", "ada")
    assert (newcomer.me().identity, newcomer.memories().items) == ("ada#2", [])


def test_renewing_an_agents_key_revokes_the_last(admin, monkeypatch):
    async def renew():
        async with AsyncClient(settings=admin.settings) as issuer:
            key = agent_key.AgentKey(issuer, "editor", Role.WORKER)
            for seconds in (0, 0, 3600, 3600):
                monkeypatch.setattr(agent_key, "RENEWAL_SECONDS", seconds)
                await key.client(60)

    asyncio.run(renew())
    assert sorted(key.revoked_at is None for key in admin.keys().items if key.name == "editor") == [
        False,
        False,
        True,
    ]


@pytest.mark.parametrize(
    ("origin", "status"), [(None, 200), ("own", 200), ("https://example.com", 403), ("null", 403)]
)
def test_mcp_refuses_a_page_of_another_origin(server, origin, status):
    headers = {"Authorization": f"Bearer {ADMIN_KEY}", "Accept": "application/json, text/event-stream"}
    headers |= {"Origin": server.url if origin == "own" else origin} if origin else {}
    ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
    assert httpx.post(f"{server.url}/mcp", json=ping, headers=headers, timeout=60).status_code == status


def test_a_shared_conversation_is_exact_for_its_owner_and_masked_for_others(worker, qc):
    worker.conversation_save("chat", shared_with=["qc"])
    worker.conversation_append("chat", [{"role": "user", "content": f"Use {SECRET}"}])
    for read in ("conversation_messages", "conversation_recent", "conversation_resume"):
        assert [SECRET in str(getattr(client, read)("chat")) for client in (worker, qc)] == [True, False]

import asyncio
import re

import pytest

from mimir import AsyncClient, Client, ContextManager, MimirError, NewTask, Unavailable
from mimir.local.process import free_ports
from mimir.testing.server import ADMIN_KEY
from tests.support.helpers import refused
from tests.support.proxy import FlakyProxy

WHOLE = {
    "taskId": "a",
    "title": "Añadir",
    "files": ["a.py", "b.py"],
    "verificationCriteria": "Works",
    "research": [{"id": "r", "title": "R", "text": "word " * 200}],
}


def test_the_async_client_gives_the_same_answers(server, project, admin):
    async def work():
        async with AsyncClient(server.url, ADMIN_KEY, project) as client:
            await asyncio.gather(*(client.task_create(NewTask(title="T")) for _ in range(3)))
            with refused("NOT_FOUND"):
                await client.task("x")
            return [task async for task in client.each(client.tasks, first=2)], await client.task_context(
                "1", "worker"
            )

    assert asyncio.run(work()) == (
        admin.tasks().items,
        ContextManager(admin).get_filtered_task_context("1", "worker"),
    )


def test_a_server_that_is_away_is_named():
    [port] = free_ports(None)
    with pytest.raises(Unavailable, match=f"127.0.0.1:{port} is not answering"):
        Client(f"http://127.0.0.1:{port}", "key", retry_seconds=0).tasks()


@pytest.mark.parametrize(
    "url", ["localhost:8400", "http://localhost:84OO", "http://[::1", "http://localhost:99999"]
)
def test_a_mistyped_address_is_named(url):
    with pytest.raises(MimirError, match=re.escape(url)):
        Client(url, "key")


def test_the_local_admin_key_is_never_sent_to_a_named_server(server):
    with pytest.raises(MimirError, match="needs a key: set MIMIR_KEY"):
        Client(server.url).tasks()


def test_the_context_manager_works_in_memory():
    manager = ContextManager()
    worker = manager.filter_for_agent(WHOLE, "worker", {"maxFiles": 1})
    assert worker.to_json() == '{"taskId":"a","title":"Añadir","files":["a.py"]}'
    metrics = manager.calculate_reduction(WHOLE, worker)
    assert (metrics.filtered_size, metrics.fields_removed) == (49, ["verificationCriteria", "research"])
    assert manager.validate_context_reduction(WHOLE).valid
    assert not manager.validate_context_reduction(WHOLE, WHOLE).valid
    assert "verificationCriteria" in manager.get_scope("qc").fields
    with refused("INVALID", "'boss' is not a role"):
        manager.get_scope("boss")
    with refused("INVALID", "maxFiles: input should be greater"):
        manager.filter_for_agent(WHOLE, "worker", {"maxFiles": -1})


@pytest.mark.parametrize(
    ("version", "advice"), [("0.1.9", "upgrade the server"), ("99.0", "upgrade Mimir here")]
)
def test_a_client_writes_nothing_to_a_server_of_another_release(server, admin, project, version, advice):
    with (
        FlakyProxy(server.url, version=version) as older,
        pytest.raises(MimirError, match=f"runs Mimir {version}, and this is .*: {advice}"),
    ):
        Client(older.url, server.admin_key, project).task_create(NewTask(id="a", title="A"))
    assert admin.tasks().items == []


def test_a_server_that_was_upgraded_under_a_client_takes_none_of_its_writes(admin, monkeypatch):
    admin.me()
    with monkeypatch.context() as patch, pytest.raises(MimirError, match="upgrade Mimir here"):
        patch.setattr("mimir.__version__", "0.1.9")
        admin.task_create(NewTask(id="a", title="A"))
    assert admin.tasks().items == []

"""A pytest plugin for testing agents against a real Mimir. Installing Mimir registers it.

Pytest loads it in every run, so it imports the rest of Mimir only when a test asks for a fixture.
"""

import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import TYPE_CHECKING

import pytest

import mimir

if TYPE_CHECKING:
    from mimir.core.base.connection import Connection
    from mimir.testing.server import Server


@pytest.fixture(scope="session")
def mimir_neo4j(tmp_path_factory: pytest.TempPathFactory) -> Iterator["Connection"]:
    """A real Neo4j: in a container if Docker answers, else the local one."""
    from mimir.testing.database import running_neo4j

    with running_neo4j(tmp_path_factory.mktemp("neo4j")) as connection:
        yield connection


@pytest.fixture(scope="session")
def mimir_server(mimir_neo4j: "Connection", tmp_path_factory: pytest.TempPathFactory) -> Iterator["Server"]:
    """A server of the session's own, with its `url` and `admin_key`."""
    from mimir.testing.server import Server

    with Server(mimir_neo4j, tmp_path_factory.mktemp("server")) as server:
        yield server


@pytest.fixture
def mimir_project() -> str:
    """The name of a project that no other test has."""
    return f"test-{uuid.uuid4().hex[:12]}"


@pytest.fixture
def mimir_connect(mimir_server: "Server", mimir_project: str) -> Iterator[Callable[..., "mimir.Client"]]:
    """`mimir_connect("worker", "ada")` is a client with a new key of that role and name. With no role: the admin's."""
    with ExitStack() as clients:

        def connect(
            role: str | None = None, name: str | None = None, project: str = mimir_project
        ) -> mimir.Client:
            admin = clients.enter_context(mimir.Client(mimir_server.url, mimir_server.admin_key, project))
            if role is None:
                return admin
            key = admin.key_create(name or role, role)
            return clients.enter_context(mimir.Client(mimir_server.url, key.secret, project))

        yield connect


@pytest.fixture
def mimir_environment(mimir_server: "Server", mimir_project: str) -> dict[str, str]:
    """The variables with which a command, such as `mimir work`, reaches the test's project as its admin."""
    return {
        "MIMIR_URL": mimir_server.url,
        "MIMIR_KEY": mimir_server.admin_key,
        "MIMIR_PROJECT": mimir_project,
    }


def _client_of(role: str | None) -> object:
    def client(mimir_connect: Callable[..., "mimir.Client"]) -> "mimir.Client":
        return mimir_connect(role)

    client.__doc__ = f"A client of the test's project, with the role {role or 'admin'}."
    return pytest.fixture(client)


mimir_admin, mimir_pm, mimir_worker, mimir_qc = map(_client_of, (None, "pm", "worker", "qc"))

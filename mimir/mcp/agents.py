"""The agent at the other end: its role, its key, and what keeps its leases alive."""

import asyncio
import logging
import time
from contextlib import suppress

from mimir.client.access.agent_key import AgentKey
from mimir.client.access.repositories import check_repository
from mimir.client.clients import AsyncClient, Client
from mimir.client.code.indexer import Indexer
from mimir.client.code.local_files import local_files
from mimir.client.history.blame import commit_of
from mimir.client.work.lease_renewal import keep_renewing
from mimir.core.access.keys import Key
from mimir.core.access.roles import PLANNERS, AgentType, Role
from mimir.core.base.errors import Code, MimirError, Refused
from mimir.core.base.settings import Settings
from mimir.core.briefings.read_request import LocalFiles, ReadRequest
from mimir.core.history.commits import Commit
from mimir.core.work.workflow import Lease

_KEY_SPARE_SECONDS = 600  # for the call that is under way when the key is due for renewal
_RETRY_SECONDS = 20
_GOODBYE_SECONDS = 5

log = logging.getLogger(__name__)


class Agent:
    """An agent that reaches /mcp with its own key. Nothing shows that it is alive, so its leases are long."""

    lease_seconds = 1800

    def __init__(self, role: AgentType, client: AsyncClient) -> None:
        self.role = role
        self.client = client

    async def prepare(self) -> None:
        """Called before each tool."""

    async def refresh(self) -> None:
        """Called before code is shown."""

    async def commit_of(self, path: str, line: int) -> Commit | None:
        raise Refused(
            "The server has no checkout: run `git blame` yourself, and give its commit.", field="path"
        )

    async def local_files(self, request: ReadRequest) -> LocalFiles | None:
        return None

    async def changes(self) -> str:
        """What the PM has changed in the agent's tasks since it was last told, if anything."""
        if self.role is AgentType.PM:
            return ""
        return "\n\n".join(map(str, await self.client.task_catch_up()))

    def hold(self, lease: Lease) -> str:
        """Take note of a new lease, and say what the agent must do to keep it."""
        return f"It lasts {self.lease_seconds // 60} minutes: call `renew` if you need longer."


class LocalAgent(Agent):
    """An agent that started this process. Its leases last while it runs, and are given back when it ends."""

    def __init__(
        self, role: AgentType, settings: Settings, name: str, lease_seconds: int, idle_seconds: float
    ) -> None:
        super().__init__(role, AsyncClient(settings=settings, retry_seconds=_RETRY_SECONDS))
        self.lease_seconds = lease_seconds
        self._owner = self.client
        self._blocking = Client(settings=settings, retry_seconds=_RETRY_SECONDS)
        self._indexer = Indexer(Client(settings=settings))
        self._key = AgentKey(self._owner, name, Role(role))
        self._given: Key | None = None
        self._idle_seconds = idle_seconds
        self._last_call = 0.0
        self._signing_in = asyncio.Lock()
        self._held: dict[asyncio.Task[None], Lease] = {}

    async def prepare(self) -> None:
        self._last_call = time.monotonic()
        await self._sign_in()

    async def refresh(self) -> None:
        try:
            await asyncio.to_thread(self._indexer.refresh)
        except MimirError as error:  # code that is a little old is better than no briefing
            log.warning("The index was not refreshed: %s", error)

    async def commit_of(self, path: str, line: int) -> Commit | None:
        return await asyncio.to_thread(commit_of, path, line)

    async def local_files(self, request: ReadRequest) -> LocalFiles | None:
        return await asyncio.to_thread(local_files, request)

    def hold(self, lease: Lease) -> str:
        keeping = asyncio.create_task(self._keep(lease))
        self._held[keeping] = lease
        keeping.add_done_callback(self._held.pop)
        return "It is renewed for you while you work."

    async def leave(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(_GOODBYE_SECONDS):
                for keeping, lease in list(self._held.items()):
                    keeping.cancel()
                    with suppress(MimirError):  # it may have ended since its last renewal
                        await self.client.task_release(lease.task_id, lease.token, "The MCP session ended.")
                await self._key.revoke()

    async def _sign_in(self) -> None:
        """Swap a planner's key for one of the agent's own, and that for a new one well before it expires."""
        async with self._signing_in:
            if self._given is None:
                await asyncio.to_thread(check_repository, self._blocking)
                self._given = await self._owner.me()
            role, given = Role(self.role), self._given
            if given.role in PLANNERS:
                self.client = await self._key.client(_KEY_SPARE_SECONDS)
            elif given.role is not role:
                message = (
                    f"MIMIR_KEY is a {given.role} key: start this server as `mimir mcp --role {given.role}`."
                )
                raise Refused(message, Code.FORBIDDEN)

    async def _keep(self, lease: Lease) -> None:
        """Renew a lease until it ends. That of an agent which has gone quiet is left to run out."""

        async def renew() -> None:
            if time.monotonic() - self._last_call <= self._idle_seconds:
                await self._sign_in()
                await self.client.task_heartbeat(lease.task_id, lease.token)

        with suppress(Refused):
            await keep_renewing(renew, self.lease_seconds)

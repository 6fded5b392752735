"""The agent at the other end: its role, its key, and what keeps its leases alive."""

import asyncio
import logging
import os
import time
from collections.abc import Sequence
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
from mimir.core.work.workflow import Lease, Standing
from mimir.runner import by_hand

_KEY_SPARE_SECONDS = 600  # for the call that is under way when the key is due for renewal
_RETRY_SECONDS = 20
_GOODBYE_SECONDS = 5

log = logging.getLogger(__name__)


class Agent:
    """An agent that reaches /mcp with its own key. Nothing shows that it is alive, so its leases are long."""

    lease_seconds = 1800
    under_runner = False  # whether `mimir work` started it, for one task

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

    async def hold(self, lease: Lease, worktree: bool | None) -> str:
        """Take note of a new lease, and say what the agent must do to keep it."""
        remote = " You get no worktree, since the server has no checkout." if worktree else ""
        return f"It lasts {self.lease_seconds // 60} minutes: call `renew` if you need longer.{remote}"

    async def submit(
        self, task_id: str, token: str, output: str, decisions: Sequence[str], commit: str | None
    ) -> Standing:
        if commit:
            advice = f"run `mimir task submit {task_id} --token {token} --commit COMMIT` in the repository"
            raise Refused(f"The server has no checkout: {advice}.", field="commit")
        return await self.client.task_submit(task_id, token, output, decisions=decisions)

    async def let_go(self, task_id: str) -> None:
        """Called when a lease has been ended."""


class LocalAgent(Agent):
    """An agent that started this process. Its leases last while it runs, and are given back when it ends."""

    def __init__(
        self, role: AgentType, settings: Settings, name: str, lease_seconds: int, idle_seconds: float
    ) -> None:
        super().__init__(role, AsyncClient(settings=settings, retry_seconds=_RETRY_SECONDS))
        self.lease_seconds = lease_seconds
        self.under_runner = "MIMIR_TASK_ID" in os.environ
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

    async def hold(self, lease: Lease, worktree: bool | None) -> str:
        keeping = asyncio.create_task(self._keep(lease))
        self._held[keeping] = lease
        keeping.add_done_callback(self._held.pop)
        _, advice = await by_hand.take_up(self.client, lease, worktree)
        return f"It is renewed for you while you work.\n{advice}".rstrip()

    async def submit(
        self, task_id: str, token: str, output: str, decisions: Sequence[str], commit: str | None
    ) -> Standing:
        return await by_hand.hand_in(self.client, task_id, token, output, decisions, commit)

    async def let_go(self, task_id: str) -> None:
        await by_hand.put_down(self.client, task_id)

    async def leave(self) -> None:
        """All at once, since Claude Code kills a server half a second after it asks it to end."""
        for keeping in self._held:
            keeping.cancel()
        releases = (
            self._owner.task_release(it.task_id, it.token, "The MCP session ended.")
            for it in self._held.values()
        )
        with suppress(TimeoutError):
            async with asyncio.timeout(_GOODBYE_SECONDS):
                # A lease may have ended since its last renewal.
                await asyncio.gather(self._key.revoke(), *releases, return_exceptions=True)

    async def _sign_in(self) -> None:
        """Swap a planner's key for one of the agent's own, and that for a new one well before it expires."""
        async with self._signing_in:
            if self._given is None:
                if not self.under_runner:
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

"""Keeps the code that briefings show up to date: the project's root, or with worktrees the target branch."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from mimir.client.clients import Client
from mimir.client.code.indexer import Indexer
from mimir.core.base.errors import MimirError, Refused, Unavailable
from mimir.core.base.settings import Settings
from mimir.runner.git.target import Target
from mimir.runner.git.worktrees import Worktree, Worktrees
from mimir.runner.waiting import locked, run_shielded


class Index:
    def __init__(self, connection: Settings) -> None:
        self._client = Client(settings=connection)
        self._indexer = Indexer(self._client)

    @asynccontextmanager
    async def current(self) -> AsyncIterator[None]:
        """The index is up to date inside this block."""
        while True:
            with suppress(Unavailable):
                await run_shielded(self._refresh)
                break
            await asyncio.sleep(1)
        yield

    async def aclose(self) -> None:
        self._client.close()

    def _refresh(self) -> None:
        self._indexer.refresh()


class BranchIndex(Index):
    """Scans a checkout of the target that no agent works in, and which this machine's runs share."""

    def __init__(
        self, connection: Settings, worktrees: Worktrees, target: Target, warn: Callable[[str], None]
    ) -> None:
        super().__init__(connection)
        self._checkout = Worktree(worktrees, "index")
        self._target = target
        self._warn = warn
        self._following = True

    @asynccontextmanager
    async def current(self) -> AsyncIterator[None]:
        async with locked(self._checkout.lock), super().current():
            yield

    async def aclose(self) -> None:
        """The index goes back to the user's own checkout."""
        async with locked(self._checkout.lock):
            if self._checkout.path.exists():
                await run_shielded(self._checkout.clear)
                with suppress(MimirError):  # the next scan finds the checkout gone, and does the same
                    await run_shielded(self._indexer.follow, None)
        await super().aclose()

    def _refresh(self) -> None:
        if not self._following:
            return
        try:
            if self._client.whitelist().root:
                self._check_out(self._target.tip())
                if self._indexer.follow(self._checkout.path):
                    return
            reason = "`mimir index .` has not been run here."
        except Refused as refusal:
            reason = str(refusal)
        self._following = False
        self._warn(f"Briefings will not show the code on {self._target.name}: {reason}")

    def _check_out(self, commit: str) -> None:
        checkout = self._checkout
        if checkout.git.attempt("reset", "--quiet", "--hard", commit) is None:
            checkout.clear()
            checkout.add(commit)

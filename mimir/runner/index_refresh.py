"""Keeps the code that briefings show up to date: the project's root, or with worktrees the target branch."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from mimir.client.clients import Client
from mimir.client.code.indexer import Indexer
from mimir.client.code.scan import ScanReport
from mimir.core.base.errors import MimirError, Refused, Unavailable
from mimir.core.base.settings import Settings
from mimir.runner.git.target import Target
from mimir.runner.git.worktrees import Worktree, Worktrees
from mimir.runner.waiting import locked, run_shielded

T = TypeVar("T")

_TRIES = 5


class Index:
    def __init__(self, connection: Settings) -> None:
        self._client = Client(settings=connection)
        self._indexer = Indexer(self._client)

    async def read(self, reader: Callable[[], Awaitable[T]]) -> T:
        """Bring the index up to date, and read from it."""
        await _patiently(self._indexer.refresh)
        return await reader()

    async def answer_request(self) -> None:
        """Scan if somebody has asked for that. A run with a worker's or a reviewer's key cannot."""
        with suppress(MimirError):
            await run_shielded(self._indexer.answer_request)

    async def aclose(self) -> None:
        self._client.close()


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

    async def read(self, reader: Callable[[], Awaitable[T]]) -> T:
        """A scan from elsewhere may come between. The index then holds another commit, and this starts again."""
        async with locked(self._checkout.lock):
            for tries in range(1, _TRIES + 1):
                scan = await _patiently(self._scan)
                result = await reader()
                if scan is None or await _patiently(partial(self._still_holds, scan)):
                    return result
                await asyncio.sleep(random.uniform(0, tries))
        self._warn(
            f"Another program keeps scanning the index, so a briefing may not show {self._target.name}."
        )
        return result

    async def answer_request(self) -> None:
        async with locked(self._checkout.lock):
            await super().answer_request()

    async def aclose(self) -> None:
        """The index goes back to the user's own checkout."""
        async with locked(self._checkout.lock):
            if self._checkout.path.exists():
                await run_shielded(self._checkout.clear)
                with suppress(MimirError):  # the next scan finds the checkout gone, and does the same
                    await run_shielded(self._indexer.follow, None)
        await super().aclose()

    def _still_holds(self, scan: ScanReport) -> bool:
        now = self._client.whitelist()
        return now.indexed_at == scan.indexed_at and now.commit == self._checkout.git.commit("HEAD")

    def _scan(self) -> ScanReport | None:
        if not self._following:
            return None
        try:
            if self._client.whitelist().root:
                self._check_out(self._target.tip())
                if scan := self._indexer.follow(self._checkout.path):
                    return scan
            reason = "`mimir index .` has not been run here."
        except Refused as refusal:
            reason = str(refusal)
        self._following = False
        self._warn(f"Briefings will not show the code on {self._target.name}: {reason}")
        return None

    def _check_out(self, commit: str) -> None:
        checkout = self._checkout
        if checkout.git.attempt("reset", "--quiet", "--hard", commit) is None:
            checkout.clear()
            checkout.add(commit)


async def _patiently(call: Callable[[], T]) -> T:
    """Wait for a server that is away."""
    while True:
        with suppress(Unavailable):
            return await run_shielded(call)
        await asyncio.sleep(1)

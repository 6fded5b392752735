"""Hands tasks to free agents whenever something happens, until nothing is left to wait for."""

import asyncio
import signal
import time
from collections.abc import Sequence
from contextlib import suppress

from mimir.client.clients import AsyncClient
from mimir.core.base.errors import Refused, ServerError, Unavailable
from mimir.core.work.tasks import Task
from mimir.core.work.workflow import PlanState, Progress
from mimir.runner.agent_pool import AgentPool
from mimir.runner.agents.recording import Recording
from mimir.runner.executor import Executor
from mimir.runner.journal import Journal
from mimir.runner.notifier import Notifier
from mimir.runner.old_logs import prune_logs
from mimir.runner.reports import Observer, Summary
from mimir.runner.waiting import best_effort, until

_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_PRUNING_SECONDS = 3600
_IDLE_SECONDS = 15
_WAITING = "Waiting for answers (`mimir task retry ID --answer TEXT`) and new tasks. Ctrl-C ends the run."
_MOST_ERRORS = 10  # of the server's in a row, before a run with nothing in hand gives up


class Dispatcher:
    def __init__(
        self,
        owner: AsyncClient,
        pools: Sequence[AgentPool],
        executor: Executor,
        journal: Journal,
        observer: Observer,
    ) -> None:
        self._notifier = Notifier(executor.commands.notify, observer.notice)
        self._telling: asyncio.Future[None] | None = None
        self._is_idle = False  # and staying only because it was told to wait
        self._owner = owner
        self._pools = pools
        self._executor = executor
        self._journal = journal
        self._observer = observer
        self._wake = asyncio.Event()
        self._next_pruning = 0.0
        self._tasks: set[asyncio.Future[None]] = set()

    async def run(self) -> Summary:
        """The first Ctrl-C stops the agents and gives their tasks back. A second ends the process."""
        self._progress = await self._owner.progress()
        dispatching = asyncio.ensure_future(self._dispatch())
        loop = asyncio.get_running_loop()
        for number in _SIGNALS:
            if signal.getsignal(number) is not signal.SIG_IGN or number is signal.SIGINT:  # respects nohup
                loop.add_signal_handler(number, dispatching.cancel)
        self._start(asyncio.ensure_future(self._watch(self._progress.cursor)))
        try:
            await asyncio.wait([dispatching])
        finally:
            for number in _SIGNALS:
                if loop.remove_signal_handler(number):
                    signal.signal(number, signal.SIG_DFL)
            await self._stop()
        if dispatching.cancelled() and self._is_idle and (summary := self._conclusion(self._progress)):
            return summary
        if dispatching.cancelled():
            return Summary(stopped="interrupted", progress=self._progress)
        return dispatching.result()

    async def _dispatch(self) -> Summary:
        errors = 0
        while True:
            self._wake.clear()
            for done in [task for task in self._tasks if task.done()]:
                self._tasks.remove(done)
                done.result()
            try:
                busy, errors = await self._hand_out(), 0
            except ServerError as error:
                errors += 1
                if errors >= _MOST_ERRORS and not any(pool.jobs for pool in self._pools):
                    raise
                self._observer.notice(f"{error} Trying again.")
                await asyncio.sleep(min(errors, _IDLE_SECONDS))
                continue
            summary = None if busy else self._conclusion(self._progress)
            may_go_on = all(it.claims_left and not it.caps.is_reached for it in self._pools)
            if summary and not (self._executor.settings.wait and may_go_on):
                await asyncio.gather(*filter(None, [self._telling]))
                return summary
            if summary and not self._is_idle:
                self._observer.notice(f"The plan is {summary.stopped}. {_WAITING}")
            self._is_idle = summary is not None
            pauses = (pool.breaker.seconds_left for pool in self._pools)
            await until(self._wake, min([_IDLE_SECONDS, *filter(None, pauses)]))

    async def _hand_out(self) -> bool:
        """Give each free agent a task, and say whether any agent is busy."""
        busy = any(pool.jobs for pool in self._pools)  # before tidying and claiming: one may end meanwhile
        await self._recover()
        await self._prune_logs()  # after recovering, which reads some
        await self._executor.catch_up(self._owner)
        for pool in self._pools:
            while job := await pool.next_job():
                self._start(asyncio.ensure_future(pool.run_job(job)))
                busy = True
        self._progress = await self._owner.progress()
        self._observer.counted(self._progress)
        if news := await self._notifier.news(self._owner, self._progress):
            self._telling = asyncio.ensure_future(self._tell(news, self._telling))
            self._start(self._telling)
        return busy

    async def _tell(self, news: list[Task], earlier: asyncio.Future[None] | None) -> None:
        await asyncio.gather(*filter(None, [earlier]))
        await self._notifier.tell(news, self._owner.settings.project or "")

    def _conclusion(self, progress: Progress) -> Summary | None:
        if progress.state is not PlanState.WORKING and not progress.awaiting_approval:
            return Summary(stopped=progress.state.value, progress=progress)
        if not all(pool.claims_left for pool in self._pools):
            return Summary(stopped="limit", progress=progress)
        if any(pool.caps.is_reached for pool in self._pools):
            return Summary(stopped="cost", progress=progress)
        return None

    def _start(self, task: asyncio.Future[None]) -> None:
        self._tasks.add(task)
        task.add_done_callback(lambda _: self._wake.set())

    async def _recover(self) -> None:
        await self._executor.tidy(self._owner)
        for lease in self._journal.orphans():
            events = self._pools[0].paths.events(lease.task_id, lease.attempt)
            with suppress(Refused):  # the task has been deleted
                await (await asyncio.to_thread(Recording.replayed, events)).send(self._owner, lease)
            with suppress(Refused):  # it has ended since
                await self._owner.task_release(lease.task_id, lease.token, "Its runner was killed.")
                self._observer.notice(f"Took back the {lease.stage} of {lease.task_id} from an earlier run.")

    async def _prune_logs(self) -> None:
        if time.monotonic() >= self._next_pruning:
            self._next_pruning = time.monotonic() + _PRUNING_SECONDS
            await asyncio.to_thread(prune_logs, self._pools[0].paths.logs)

    async def _watch(self, cursor: int) -> None:
        """Wake the loop on each event, and tell the user when the server goes away or comes back."""
        away = False
        async with AsyncClient(settings=self._owner.settings) as client:
            while True:
                try:
                    feed = await client.events(cursor, wait_seconds=0 if away else 30)
                except (Unavailable, ServerError):
                    if not away:
                        self._observer.notice("The server is away. Agents carry on, and results wait for it.")
                    away = True
                    continue
                if away:
                    self._observer.notice("The server is back.")
                away, cursor = False, feed.cursor
                changed = {event.task_id for event in feed.items if not event.kind.endswith("claimed")}
                for job in (job for pool in self._pools for job in pool.jobs.values()):
                    if job.lease.task_id in changed:
                        job.check_lease.set()
                if any(event.kind == "scan_requested" for event in feed.items):
                    self._start(asyncio.ensure_future(self._executor.index.answer_request()))
                if feed.items:
                    self._wake.set()

    async def _stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        async with best_effort():
            await self._executor.tidy(self._owner)
        async with best_effort():
            await asyncio.gather(*(agent.sign_out() for pool in self._pools for agent in pool.agents))
            self._progress = await self._owner.progress()
